"""Notes as entities, and the wikilinks between them as facts."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from kg.formats.layout import LONGEST_NAME
from kg.formats.lore.entity_types import described_type, guessed_type, named_type
from kg.formats.obsidian.notes import Note, flatten, shown
from kg.formats.story_file import FileEntity, FileFact, StoryFile
from kg.formats.trees import printable
from kg.model.decisions import Rejection
from kg.model.ids import content_id
from kg.model.text import name_key
from kg.model.vocabulary import Category, EntityType

MAX_NAMESAKES = 20
TYPE_KEYS = ("type", "category", "kind", "fileclass")
ALIAS_KEYS = ("aliases", "alias")
_OBSIDIAN_FIELDS = frozenset((*ALIAS_KEYS, "tags", "tag", "cssclass", "cssclasses", "publish", "permalink"))


def declared_type(note: Note) -> EntityType | None:
    return next(filter(None, map(named_type, [*note.values(*TYPE_KEYS), *note.tags])), None)


def to_story_file(notes: Sequence[Note]) -> StoryFile:
    # By name where that is enough, so that a note keeps its id when it moves to another folder.
    names = Counter(note.name for note in notes)
    keys = {n.file: content_id("e", n.name if names[n.name] == 1 else printable(n.file)) for n in notes}
    entities = [_entity(note, keys[note.file]) for note in notes]
    targets = {alias.casefold(): entity for entity in entities for alias in entity.aliases}
    # Of two notes with one name, a bare link means the one nearer the root.
    for note, entity in sorted(zip(notes, entities, strict=True), key=lambda pair: -len(pair[0].folders)):
        path = [*note.folders, note.name]
        targets |= {"/".join(path[start:]).casefold(): entity for start in range(len(path))}
    facts = (fact for note in notes for fact in _facts(note, keys[note.file], targets))
    return StoryFile(entities=tuple(entities), facts=tuple(facts), decisions=tuple(_namesakes(entities)))


def _namesakes(entities: Sequence[FileEntity]) -> Iterator[Rejection]:
    """Two notes are two things, even if their names differ only in folder or punctuation."""
    alike = defaultdict(list)
    for entity in entities:
        alike[name_key(entity.name)].append(entity.id or entity.name)
    for keys in alike.values():
        for one, other in combinations(keys[:MAX_NAMESAKES], 2):
            yield Rejection(entity=one, other=other, reason="They are separate notes.")


def _entity(note: Note, key: str) -> FileEntity:
    name, prose = note.name[:LONGEST_NAME] or "Untitled", note.prose
    by_folder = next(filter(None, map(named_type, reversed(note.folders))), None)
    aliases = (shown(alias)[:LONGEST_NAME] for alias in note.values(*ALIAS_KEYS))
    properties = {
        label[:LONGEST_NAME]: text
        for label, value in note.properties.items()
        if label and label not in _OBSIDIAN_FIELDS
        if (text := ", ".join(dict.fromkeys(filter(None, (shown(item) for item, _ in flatten(value))))))
    }
    return FileEntity(
        id=key,
        name=name,
        type=declared_type(note) or by_folder or described_type(name, prose, ()) or guessed_type(name),
        aliases=tuple(dict.fromkeys(alias for alias in aliases if alias and alias != name)),
        synopsis=prose or None,
        properties=properties,
    )


def _facts(note: Note, key: str, targets: dict[str, FileEntity]) -> Iterator[FileFact]:
    """A link to a note that does not exist makes nothing."""
    labels: dict[str | None, tuple[FileEntity, dict[str, None]]] = {}
    for label, target in note.links():
        path = target.strip().casefold().removesuffix(".md").split("/")
        found = (targets.get("/".join(path[start:])) for start in range(len(path)))
        if (other := next(filter(None, found), None)) and other.id != key:
            labels.setdefault(other.id, (other, {}))[1].update({label: None} if label else {})
    for other, named in labels.values():
        text = f"is linked to {other.name}" + (f" ({', '.join(named)})" if named else "")
        yield FileFact(entity=key, text=text, other=other.id, category=Category.RELATIONSHIP)
