"""The author's decisions in a story file."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TypeVar

from kg.canon.base.drafts import Draft
from kg.canon.importing.file_places import PlaceChecker, anchors_in
from kg.canon.revisions.bases import WordedBible, lacking_bases
from kg.canon.revisions.binding import Binder
from kg.formats.story_file import FileBelief, FileDependency, FileEntity, FileFact, StoryFile
from kg.model.decisions import Body, Speaker, WorldTime
from kg.model.entries import (
    Anchor,
    BeliefEntry,
    DependencyEntry,
    EntityEntry,
    EntityRef,
    Entry,
    FactEntry,
    Who,
)
from kg.model.errors import BadInputError, LoregraphError
from kg.model.ids import IdSeries, content_id, is_generated
from kg.model.text import name_key
from kg.model.vocabulary import Origin

E = TypeVar("E", EntityEntry, FactEntry, BeliefEntry, DependencyEntry)

_LOOKS_LIKE_AN_ID = re.compile(r"[a-z]{0,6}[-_]?\d+|e-[0-9a-f]{12}")
_REFERENCES: dict[str, type] = {"fact": FactEntry, "belief": BeliefEntry, "supersedes": BeliefEntry}
_PREFIXES = {"entity": "e", "fact": "f", "belief": "b", "dependency": "d"}


class FileDecisions:
    """Extracts the entries and rulings of one story file, with ids that are unique in the story."""

    def __init__(
        self, name: str, file: StoryFile, source: str, taken: Collection[str], known: Collection[str]
    ) -> None:
        """`taken` are the ids of other sources' entries, and `known` those of the story's entities."""
        self._name = name
        self._file = file
        self._source = source
        self._known = known
        self._taken = taken
        self._items = list(self._author_items())
        # An export of format 1 has no bases, but lists the bible that its decisions were made on.
        if file.brought_by is not None and (uses := lacking_bases([body for _, body, _ in self._items])):
            bases = WordedBible.exported(file).bases(uses, in_force=True)
            self._items += (("decisions", basis, False) for basis in bases)
        ids = Counter(
            (type(body), body.id) for _, body, _ in self._items if isinstance(body, Entry) and body.id
        )
        if repeated := next((key for (_, key), count in ids.items() if count > 1), None):
            raise BadInputError(
                f'{name}: the id "{repeated}" is used twice. Give each item its own, or none.'
            )
        self._ids = set(ids)
        # Two books may each call their first entity "e1", and one file an entity and a fact "1".
        first_kind = {key: kind for kind, key in reversed(ids)}
        self._new_ids: dict[tuple[type, object], str] = {
            (kind, key): content_id("i", source, kind.__name__, key)
            for kind, key in ids
            if key in taken or first_kind[key] is not kind
        }
        self._entered = {key for kind, key in ids if kind is EntityEntry}
        self._listed = {entity.id: entity for entity in file.entities if entity.id}

    def bound(self, drafts: Mapping[str, Draft], scene_ids: Mapping[str, str]) -> Iterator[Body]:
        binder = Binder(drafts, self._who, scene_ids, self._own_chapters(drafts))
        places = PlaceChecker(drafts, self._scenes_with_world_time(binder))
        series = {kind: IdSeries(prefix) for kind, prefix in _PREFIXES.items()}
        for place, body, check_quotes in self._items:
            try:
                self._check_references(body)
                bodies = binder.bind(body, check_quotes=check_quotes)
                # An export may refer to text that a later draft has cut, so it is not checked.
                for bound in bodies if self._file.brought_by is None else ():
                    places.check(bound)
            except LoregraphError as error:
                raise BadInputError(" ".join(f"{self._name}, {place}: {error}".splitlines())) from None
            for bound in bodies:
                kinds = {"id": type(bound), **_REFERENCES}
                referred = ((field, (kinds[field], value)) for field, value in bound if field in kinds)
                changes = {field: self._new_ids[key] for field, key in referred if key in self._new_ids}
                if isinstance(bound, Entry) and not bound.id:
                    changes["id"] = series[bound.kind].next(self._source, _identity(bound))
                yield bound.model_copy(update=changes)

    def read_entities(self) -> dict[str, Counter[str]]:
        """The ids that read entities had when the file was exported, by name key, for them to keep."""
        uses: dict[str, Counter[str]] = {}
        for entity in self._file.entities:
            if entity.id and entity.origin is not Origin.AUTHOR:
                for name in (entity.name, *entity.aliases):
                    uses.setdefault(name_key(name), Counter())[entity.id] += 1
        return uses

    def _author_items(self) -> Iterator[tuple[str, Body, bool]]:
        """(its place in the file, the decision, whether its quotes must be in the text)"""
        is_export = self._file.brought_by is not None
        yield from _entries("entities", self._file.entities, EntityEntry, is_export)
        yield from _entries("facts", self._file.facts, FactEntry, is_export)
        yield from _entries("beliefs", self._file.beliefs, BeliefEntry, is_export)
        yield from _entries("dependencies", self._file.dependencies, DependencyEntry, is_export)
        said: Counter[tuple[str | None, str]] = Counter()
        for n, line in enumerate(self._file.speech):
            anchor = Anchor(scene=line.scene, quote=line.text, repeat=said[line.scene, line.text])
            said[line.scene, line.text] += 1
            if line.origin is Origin.AUTHOR and line.speaker:
                yield f"speech[{n}]", Speaker(line=anchor, character=line.speaker), True
        # An exported ruling may quote words that the draft no longer has.
        yield from ((f"decisions[{n}]", ruling, False) for n, ruling in enumerate(self._file.decisions))

    def _scenes_with_world_time(self, binder: Binder) -> set[str]:
        """The scenes that the file gives a world time. A faulty ruling is reported later, by `bound`."""
        moved: set[str] = set()
        for ruling in self._file.decisions:
            if isinstance(ruling, WorldTime):
                with suppress(LoregraphError):
                    moved.update(
                        a.scene or "" for one in binder.bind(ruling) for a in anchors_in(one, "scene")
                    )
        return moved

    def _check_references(self, body: Body) -> None:
        """An unknown id is a typo, except in an export, whose entry may have outlived its fact."""
        for field, key in body if self._file.brought_by is None else ():
            if field in _REFERENCES and key and (_REFERENCES[field], key) not in self._ids:
                listed = (item.id for item in (*self._file.facts, *self._file.beliefs))
                if key not in self._taken and key not in listed and not is_generated(key):
                    raise BadInputError(f'"{field}" is "{key}", which is no item\'s id. Correct it.')

    def _own_chapters(self, drafts: Mapping[str, Draft]) -> dict[int, list[str]]:
        """The scenes of each chapter that the file itself numbers."""
        draft = drafts.get(self._source, Draft())
        if len(draft.chapters) != len(self._file.chapters):
            return {}
        pairs = reversed(list(zip(self._file.chapters, draft.chapters, strict=True)))
        return {
            given.number: [scene.id or "" for scene in chapter.scenes]
            for given, chapter in pairs
            if given.number is not None and "number" in given.model_fields_set
        }

    def _who(self, name: str) -> Who:
        if name in self._entered:
            return self._new_ids.get((EntityEntry, name), name)
        if entity := self._listed.get(name):
            return EntityRef(id=name, type=entity.type, names=(entity.name, *entity.aliases))
        named = any(name == entity.name for entity in self._file.entities)
        if _LOOKS_LIKE_AN_ID.fullmatch(name) and not named and name not in self._known:
            raise BadInputError(f'no entity has the id "{name}". Add it to "entities", or give a name.')
        return name


def _entries(
    field: str,
    items: Sequence[FileEntity | FileFact | FileBelief | FileDependency],
    kind: type[E],
    is_export: bool,
) -> Iterator[tuple[str, E, bool]]:
    for n, item in enumerate(items):
        if (members := getattr(item, "members", None)) is not None:
            yield from ((f"{field}[{n}].members[{m}]", one, not is_export) for m, one in enumerate(members))
        elif item.origin is Origin.AUTHOR:
            fields = {name: getattr(item, name) for name in kind.model_fields}
            yield f"{field}[{n}]", kind.model_construct(**fields), True


def _identity(entry: Body) -> tuple[object, ...]:
    """What identifies an entry that has no id, so that it keeps one when the file's other lines change."""
    fields = ("name", "entity", "holder", "text", "assumption")
    return tuple(value for field, value in entry if field in fields)
