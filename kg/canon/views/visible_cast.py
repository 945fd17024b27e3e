"""The entities that a view may show, under the names that it may use."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

from rapidfuzz import fuzz, process

from kg.canon.base.outline import Outline
from kg.canon.views.bounds import Bounds
from kg.canon.views.id_masks import entity_mask, item_mask
from kg.canon.views.name_index import NameIndex, StoredEntity, StoredName
from kg.graph.store import Record
from kg.model.bible import Entity, Named
from kg.model.entries import EntityRef
from kg.model.errors import AmbiguousError, NotFoundError
from kg.model.moments import BACKGROUND
from kg.model.text import listed, name_key, without_article, words
from kg.model.vocabulary import EntityType, Origin

_SUGGESTION_SCORE = 70
_MOST_CHOICES = 6
_LONGEST_NAME_WORDS = 6
# A name that several share means the one who has this many times the mentions of the next.
_CLEAR_LEAD = 20


@dataclass(frozen=True, slots=True)
class NameInText:
    # In words of the text, end exclusive.
    start: int
    end: int
    name: str


@dataclass(frozen=True, slots=True)
class RevealedMerge:
    """A merge that the reader learns of at some point of the story."""

    entity: str
    into: str
    # In a branching story there may be several places.
    told: tuple[int, ...]
    by_author: bool


# Given a stored entity's id and one of its names.
NameTest = Callable[[str, StoredName], bool]


class Merges:
    """Each merged or masked entity's id to the id that is shown for it, and back."""

    def __init__(self, survivors: dict[str, str], masks: dict[str, str] | None = None) -> None:
        self.survivors, self.masks = survivors, masks or {}
        self.same = self.masks | {key: self.masks.get(into, into) for key, into in survivors.items()}
        self.members: dict[str, list[str]] = {mask: [key] for key, mask in self.masks.items()}
        for merged in survivors:
            self.members.setdefault(self.same[merged], [self.same[merged]]).append(merged)


class _Entities(Mapping[str, Entity]):
    """By id, the most mentioned first. Each is made when it is first wanted."""

    def __init__(self, stored: Iterable[str], make: Callable[[str], Entity | None]) -> None:
        self._stored = stored
        self._get = cache(make)

    def __getitem__(self, key: str) -> Entity:
        if found := self._get(key):
            return found
        raise KeyError(key)

    def __iter__(self) -> Iterator[str]:
        return (entity.id for entity in self._ranked)

    def __len__(self) -> int:
        return len(self._ranked)

    @cached_property
    def _ranked(self) -> list[Entity]:
        return sorted(filter(None, map(self._get, self._stored)), key=_rank)


class VisibleCast:
    """Looks up the entities of one view by id or by name. Merged entities appear as one."""

    def __init__(
        self,
        name_index: NameIndex,
        merges: Merges,
        outline: Outline,
        bounds: Bounds,
        is_known: NameTest | None = None,
    ) -> None:
        self._merges, self._outline, self._bounds = merges, outline, bounds
        self.same, self.members = merges.same, merges.members
        self._index = name_index
        self._visible = cache(lambda key: name_index.member(key, bounds))
        self.entities: Mapping[str, Entity] = _Entities(
            [*name_index.entities, *merges.masks.values()] if merges.masks else name_index.entities,
            lambda key: (
                None
                if key in self.same
                else _entity(key, _known(self._group(key), is_known), outline, bounds)
            ),
        )

    def shown(self, entity: str) -> str:
        return self.same.get(entity, entity)

    def ids(self, entities: Iterable[str]) -> list[str]:
        """All the stored ids behind these entities."""
        shown = dict.fromkeys(map(self.shown, entities))
        return [member for key in shown for member in self.members.get(key, (key,))]

    def named(self, entity: str | None) -> Named | None:
        found = self.entities.get(self.shown(entity or ""))
        return Named(found.id, found.name) if found else None

    def all_named(self, entities: Iterable[str]) -> tuple[Named, ...]:
        return tuple(dict.fromkeys(filter(None, map(self.named, entities))))

    def with_chosen_names(self, text: str, subject: str | None = None) -> str:
        """Put in the names that the author chose, if the view has them; but not for the `subject` itself."""
        index = self._index

        def chosen(found: re.Match[str]) -> str:
            key = index.replaced.get(without_article(found[0]))
            member = self._visible(key) if key and key != subject else None
            is_known = member and member.names[0].name == index.entities[member.id]["name"]
            return member.names[0].name if member and is_known else found[0]

        return index.replaced_pattern.sub(chosen, text) if index.replaced else text

    def has(self, entity: str) -> bool:
        return self._visible(entity) is not None

    def has_appeared(self, entity: str) -> bool:
        return any(member.present for member in self._group(entity))

    def stored_names(self, entity: str) -> list[str]:
        """Those of one stored entity, without those that a merge adds."""
        member = self._visible(entity)
        return [one.name for one in member.names] if member else []

    def stored_synopsis(self, entity: str) -> str | None:
        """That of one stored entity, without those that a merge adds."""
        member = self._visible(entity)
        return member.synopsis if member else None

    @cached_property
    def reveals(self) -> list[RevealedMerge]:
        merged = (self._index.entities[key] for key in self._merges.survivors)
        return [
            RevealedMerge(
                one["id"],
                one["same_as"],
                (one["same_as_told"], *(one["same_as_retold"] or ())),
                by_author=one["same_as_decision"] is not None,
            )
            for one in merged
            if (one["same_as_told"] or BACKGROUND) != BACKGROUND
        ]

    def without(self, reveals: Iterable[RevealedMerge]) -> "VisibleCast":
        """As it would be if these had not been revealed."""
        parted = {reveal.entity for reveal in reveals}
        links = {
            key: self._index.entities[key]["same_as"] for key in self._merges.survivors if key not in parted
        }

        def survivor(key: str) -> str:
            return survivor(links[key]) if links.get(key) else key

        same = {key: survivor(key) for key, into in links.items() if into}
        return VisibleCast(self._index, Merges(same), self._outline, self._bounds).masked()

    def masked(self) -> "VisibleCast":
        """In a spoiler-safe view, with a mask for each of the author's ids that spells a hidden name."""
        chosen = map(self.entities.get, self._index.worded_ids if self._bounds.since == BACKGROUND else ())
        masks = {
            one.id: mask
            for one in filter(None, chosen)
            if (mask := entity_mask(one.id, (one.name, *one.aliases), self._index.keys_by_word))
        }
        merges = Merges(self._merges.survivors, masks)
        return VisibleCast(self._index, merges, self._outline, self._bounds) if masks else self

    def item_masks(self, items: Iterable[Record]) -> dict[str, str]:
        """For the rows of `view/chosen_ids`."""
        masks = {}
        for item in items:
            entities = filter(None, (self.entities.get(self.shown(key)) for key in item["entities"]))
            names = " ".join(name for entity in entities for name in (entity.name, *entity.aliases))
            masks[item["id"]] = item_mask(item["id"], names, self._index.keys_by_word)
        return {key: mask for key, mask in masks.items() if mask}

    def with_names(self, is_known: NameTest) -> "VisibleCast":
        """With only the names that pass the test. An entity that has none keeps the one first told."""
        return VisibleCast(self._index, self._merges, self._outline, self._bounds, is_known)

    def find(self, name: str) -> Entity:
        """By id, by any name or alias, or by part of a name that only one entity has."""
        key = self.shown(self._member(name).id)
        if key not in self.entities:
            raise NotFoundError(f'"{name}" has not come into the story by then.')
        return self.entities[key]

    def ref(self, name: str) -> EntityRef:
        """For a decision. Of merged entities, it is the one that was named."""
        found = self._member(name)
        return EntityRef(
            id=found.id, type=EntityType(found.type), names=tuple(one.name for one in found.names)
        )

    def matching(self, name: str) -> list[Entity]:
        """Those with exactly this name or alias."""
        keys = dict.fromkeys(self.shown(member.id) for member in self._called(name_key(name)))
        return [self.entities[key] for key in keys if key in self.entities]

    def with_words(self, text: str) -> list[Entity]:
        """Those with a name that has every word of the text, the most mentioned first."""
        wanted = set(name_key(text).split())
        found = (self.entities.get(self.shown(member.id)) for member in self._partly_called(wanted))
        return [
            entity
            for entity in sorted({one.id: one for one in found if one}.values(), key=_rank)
            if any(wanted.issubset(name_key(name).split()) for name in (entity.name, *entity.aliases))
        ]

    def names_in(self, text: str) -> Iterator[NameInText]:
        """The longest names in a text, left to right."""
        said = words(text)
        start = 0
        while start < len(said):
            ends = range(min(len(said), start + _LONGEST_NAME_WORDS), start, -1)
            end = next((end for end in ends if self.matching(" ".join(said[start:end]))), None)
            if end:
                yield NameInText(start, end, " ".join(said[start:end]))
            start = end or start + 1

    def _group(self, key: str) -> list[StoredEntity]:
        return [member for member in map(self._visible, self.ids([key])) if member]

    def _called(self, key: str) -> list[StoredEntity]:
        members = filter(None, map(self._visible, self._index.bearers.get(key, ())))
        return [member for member in members if any(name_key(one.name) == key for one in member.names)]

    def _partly_called(self, wanted: set[str]) -> list[StoredEntity]:
        return [member for key in self._index.keys_with(wanted) for member in self._called(key)]

    def _member(self, name: str) -> StoredEntity:
        # A masked id that is also a name must not show whose name it is.
        is_hidden = name in self._merges.masks and name_key(name) in self._index.bearers
        if not is_hidden and (by_id := self._visible(name)):
            return by_id
        if name in self.members and (group := self._group(name)):
            return group[0]
        if not name.strip():
            raise NotFoundError("The name is empty. Give a name or an id.")
        key = name_key(name)
        found = self._called(key) or self._partly_called(set(key.split()))
        if not found:
            raise NotFoundError(f'Nothing is called "{name}".{self.suggestion(name)}')
        in_view = [member for member in found if self.shown(member.id) in self.entities] or found[:1]
        choices = list({self.shown(member.id): member for member in reversed(in_view)}.values())
        choices.sort(key=lambda member: -member.mentions)
        first, *others = (member.mentions for member in choices)
        if others and first <= _CLEAR_LEAD * max(others[0], 1):
            raise AmbiguousError(f'"{name}" could be {self._choices(choices)}. Give the full name or the id.')
        return choices[0]

    def _choices(self, members: Sequence[StoredEntity]) -> str:
        entities = [self.entities[self.shown(member.id)] for member in members[:_MOST_CHOICES]]
        return listed((f"{entity.name} ({entity.type}, {entity.id})" for entity in entities), "or")

    def suggestion(self, name: str) -> str:
        """A sentence to add to a message, if any name is close."""
        keys = list(self._index.bearers)
        close = process.extract(
            name_key(name), keys, scorer=fuzz.ratio, score_cutoff=_SUGGESTION_SCORE, limit=None
        )
        names = list(dict.fromkeys(entity.name for known, _, _ in close for entity in self.matching(known)))
        return f" Did you mean {listed(names[:3], 'or')}?" if names else ""


def _known(group: list[StoredEntity], is_known: NameTest | None) -> list[StoredEntity]:
    if is_known is None or not group:
        return group
    kept = [replace(one, names=[name for name in one.names if is_known(one.id, name)]) for one in group]
    if not any(one.names for one in kept):
        kept[0] = replace(kept[0], names=[min(group[0].names, key=lambda name: name.told)])
    return kept


def _rank(entity: Entity) -> tuple[int, str, str]:
    return -entity.mentions, entity.name, entity.id


def _entity(key: str, group: Sequence[StoredEntity], outline: Outline, bounds: Bounds) -> Entity | None:
    names = [name for member in group for name in member.names if name.told <= bounds.told]
    mentions = sum(member.mentions for member in group)
    # By world time, what the text has named may not have happened yet.
    entered = any(member.when is not None and member.when <= bounds.when for member in group)
    unplaced = all(member.when is None for member in group) and not any(name.uses for name in names)
    if not names or not (mentions or entered or unplaced):
        return None
    name, *aliases = dict.fromkeys(name.name for name in names)
    notes = dict.fromkeys(member.synopsis for member in group if member.synopsis)
    return Entity(
        key,
        EntityType(group[0].type),
        name,
        tuple(aliases),
        Origin(group[0].origin),
        mentions,
        sum(member.scenes for member in group),
        outline.told_at(min((name.told for name in names if name.told > 0), default=None)),
        "\n\n".join(notes) or None,
        _properties(group),
    )


def _properties(group: Sequence[StoredEntity]) -> dict[str, str]:
    """Where merged entities differ, both values stay."""
    values: dict[str, dict[str, None]] = defaultdict(dict)
    for properties in filter(None, (member.properties for member in group)):
        for name, value in json.loads(properties).items():
            values[name][value] = None
    return {name: " / ".join(found) for name, found in values.items()}
