"""A lorebook as a story file: an entity for each entry, its plain facts, and the entries as written."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePath

from kg.formats.inputs import Input, Parsed
from kg.formats.lore.book import Lorebook, LoreEntry
from kg.formats.lore.entity_types import described_type, guessed_type, named_type
from kg.formats.lore.naming import Naming, keys_in_name, naming_of
from kg.formats.lore.stated_facts import stated_facts
from kg.formats.story_file import FileEntity, FileFact, StoryFile
from kg.model.ids import IdSeries
from kg.model.lore import LoreRecord, LoreSettings
from kg.model.text import counted, name_key
from kg.model.vocabulary import EntityType

_LONGEST_BOOK_NAME = 200


def as_entries(read: Callable[[Input], Lorebook]) -> Callable[[Input], Parsed]:
    """Wrap a lorebook reader as a reader for `detect.FORMATS`."""

    def parse(given: Input) -> Parsed:
        book = read(given)
        file = to_story_file(PurePath(given.name).stem.strip()[:_LONGEST_BOOK_NAME] or "lore", book)
        notices = list(book.notices)
        if not book.entries:
            notices.append(f"{given.name}: it has no entries.")
        elif others := len(book.entries) - len(file.entities):
            count = counted(others, "entry names", "entries name")
            notices.append(f"{given.name}: {count} nothing in the story, and so made no entity.")
        return Parsed(story_file=file, notices=tuple(notices))

    return parse


def to_story_file(name: str, book: Lorebook) -> StoryFile:
    ids = IdSeries("e")
    entities: list[FileEntity] = []
    facts: list[FileFact] = []
    kept: list[LoreRecord | LoreSettings] = (
        [LoreSettings(book=name, fields=book.settings)] if book.settings else []
    )
    for written in book.entries:
        # The rules look for plain spaces. The synopsis stays as it was written.
        entry = replace(written, text=written.text.replace("\N{NO-BREAK SPACE}", " "))
        key = kind = None
        if naming := naming_of(entry):
            key, kind = ids.next(name, name_key(naming.name)), _stated_type(entry, naming)
            entity = _entity(key, kind or guessed_type(naming.name), written, naming)
            entities.append(entity)
            if entity.type is EntityType.CHARACTER and not entry.disabled:
                stated = stated_facts((entity.name, *entity.aliases), entry.text, entry.properties)
                facts += (FileFact(entity=key, text=text) for text in stated)
        if entry.fields is not None:
            kept.append(
                LoreRecord(book=name, entity=key, type_guessed=bool(key and not kind), fields=entry.fields)
            )
    return StoryFile(entities=tuple(entities), facts=tuple(facts), decisions=tuple(kept))


def _stated_type(entry: LoreEntry, naming: Naming) -> EntityType | None:
    return (
        named_type(naming.label)
        or named_type(entry.category)
        or described_type(naming.name, entry.text, entry.keys)
    )


def _entity(key: str, kind: EntityType, entry: LoreEntry, naming: Naming) -> FileEntity:
    from_keys = keys_in_name(naming.name, entry) if kind is EntityType.CHARACTER else ()
    return FileEntity(
        id=key,
        name=naming.name,
        type=kind,
        aliases=tuple(dict.fromkeys((*naming.aliases, *from_keys))),
        synopsis=entry.text.strip() or None,
        properties=dict(entry.properties),
    )
