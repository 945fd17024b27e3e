"""The author's decisions in a story file."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TypeVar

from kg.canon.binding import Binder
from kg.canon.drafts import Draft
from kg.canon.outline import Outline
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
    Model,
    Who,
)
from kg.model.errors import BadInputError, LoregraphError
from kg.model.ids import IdSeries, content_id, is_generated
from kg.model.moments import moment
from kg.model.text import locate, name_key, shorten
from kg.model.vocabulary import Origin

E = TypeVar("E", EntityEntry, FactEntry, BeliefEntry, DependencyEntry)

_LOOKS_LIKE_AN_ID = re.compile(r"[a-z]{0,6}[-_]?\d+|e-[0-9a-f]{12}")
_REFERENCES: dict[str, type] = {"fact": FactEntry, "belief": BeliefEntry, "supersedes": BeliefEntry}
_PREFIXES = {"entity": "e", "fact": "f", "belief": "b", "dependency": "d"}


class FileDecisions:
    def __init__(
        self, name: str, file: StoryFile, source: str, taken: Collection[str], known: Collection[str]
    ) -> None:
        """Other sources' entries have the `taken` ids. `known` are the ids of the story's entities."""
        self._name = name
        self._file = file
        self._source = source
        self._known = known
        self._taken = taken
        self._items = list(self._author_items())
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
        places = _Places(drafts, self._moved(binder))
        series = {kind: IdSeries(prefix) for kind, prefix in _PREFIXES.items()}
        for place, body, check_quotes in self._items:
            try:
                self._check_references(body)
                bodies = binder.bind(body, check_quotes=check_quotes)
                # An export may hold what has lost its place in a later draft.
                for bound in bodies if self._file.brought_by is None else ():
                    places.check(bound)
            except LoregraphError as error:
                raise BadInputError(" ".join(f"{self._name}, {place}: {error}".splitlines())) from None
            for bound in bodies:
                kinds = {"id": type(bound), **_REFERENCES}
                meant = ((field, (kinds[field], value)) for field, value in bound if field in kinds)
                changes = {field: self._new_ids[key] for field, key in meant if key in self._new_ids}
                if isinstance(bound, Entry) and not bound.id:
                    changes["id"] = series[bound.kind].next(self._source, _gist(bound))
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
        # An exported ruling may be waiting for words that the draft has lost.
        yield from ((f"decisions[{n}]", ruling, False) for n, ruling in enumerate(self._file.decisions))

    def _moved(self, binder: Binder) -> set[str]:
        """The scenes that the file gives a world time. A faulty ruling is reported in its own turn."""
        moved: set[str] = set()
        for ruling in self._file.decisions:
            if isinstance(ruling, WorldTime):
                with suppress(LoregraphError):
                    moved.update(a.scene or "" for one in binder.bind(ruling) for a in _anchors(one, "scene"))
        return moved

    def _check_references(self, body: Body) -> None:
        """An export may hold an entry whose fact has since gone. A hand-written file has a typo."""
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


class _Places:
    """Refuses a bound decision that points nowhere, or that ends before it starts."""

    def __init__(self, drafts: Mapping[str, Draft], moved: Collection[str]) -> None:
        self._drafts = drafts
        self._moved = moved
        self._texts = {scene.id or "": scene.text for draft in drafts.values() for scene in draft.scenes()}

    @cached_property
    def _outline(self) -> Outline:
        return Outline.of_drafts(self._drafts)

    def check(self, body: Body) -> None:
        anchors = ((field, one) for field, _ in body for one in _anchors(body, field))
        found = {field: self._find(field, one) for field, one in anchors if not self._may_wait(field, one)}
        if isinstance(body, DependencyEntry) and body.quote and "scene" in found:
            self._find("scene", Anchor(scene=found["scene"][0], quote=body.quote))
        since, until = found.get("since"), found.get("until")
        if since and until and self._is_before(until, since):
            raise BadInputError(
                '"until" comes before "since", so it would never hold. Swap them, '
                'or give a flashback its "world_time" under "decisions".'
            )

    def _may_wait(self, field: str, anchor: Anchor) -> bool:
        """One copied from a story's history finds its words in another scene, or waits for them."""
        if anchor.opening:
            return not self._texts.get(anchor.scene or "", "").lstrip().startswith(anchor.opening)
        return field == "line" and is_generated(anchor.scene or "")

    def _find(self, field: str, anchor: Anchor) -> tuple[str, int]:
        """Its scene, and its offset there."""
        if anchor.scene and anchor.scene not in self._texts:
            raise BadInputError(
                f'"{field}" is in the scene "{anchor.scene}", which is no scene\'s id. Correct it, '
                "or give a chapter's number without the braces."
            )
        words = anchor.quote
        if anchor.scene and not words:
            return anchor.scene, 0
        if not words:
            raise BadInputError(f'"{field}" names no place. Give it a "scene" or a "quote".')
        for key in [anchor.scene] if anchor.scene else self._texts:
            if span := locate(self._texts[key], words):
                # A later repeat of the words may be anywhere after the first.
                return key, span[0] if field == "since" or not anchor.repeat else len(self._texts[key])
        where = f'"{anchor.scene}"' if anchor.scene else "the story"
        raise BadInputError(
            f'the quote "{shorten(words)}" of "{field}" is not in {where}. Copy it from the text exactly.'
        )

    def _is_before(self, one: tuple[str, int], other: tuple[str, int]) -> bool:
        if one[0] != other[0] and (one[0] in self._moved or other[0] in self._moved):
            return False
        first, second = (moment(self._outline.by_id[key].order, offset) for key, offset in (one, other))
        routes = self._outline.routes
        if routes.branches and one[0] != other[0]:
            return routes.leads(first, second) and not routes.leads(second, first)
        return first < second


def _anchors(body: Model, field: str) -> list[Anchor]:
    value = getattr(body, field)
    return [one for one in (value if isinstance(value, tuple) else [value]) if isinstance(one, Anchor)]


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


def _gist(entry: Body) -> tuple[object, ...]:
    """What identifies an entry that has no id, so that it keeps one when the file's other lines change."""
    fields = ("name", "entity", "holder", "text", "assumption")
    return tuple(value for field, value in entry if field in fields)
