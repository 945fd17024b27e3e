"""The entities that a view may show, under the names that it may use."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz, process

from kg.canon.outline import Outline
from kg.graph.store import Record
from kg.model.bible import Entity, Named
from kg.model.entries import EntityRef
from kg.model.errors import AmbiguousError, NotFoundError
from kg.model.text import listed, name_key, words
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


class Roster:
    def __init__(
        self, rows: Sequence[Record], same: Mapping[str, str], outline: Outline, told: int, when: int
    ) -> None:
        # Each merged entity's id to the id that is shown for it, and back.
        self.same = dict(same)
        self.members: dict[str, list[str]] = {}
        for merged, into in same.items():
            self.members.setdefault(into, [into]).append(merged)
        self._rows = {row["id"]: row for row in rows}
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for row in rows:
            for key in dict.fromkeys(name_key(name["name"]) for name in row["names"]):
                self._by_name[key].append(row["id"])
        groups = (self._group(key) for key in dict.fromkeys(self.shown(row["id"]) for row in rows))
        found = (_entity(key, group, outline, told, when) for key, group in groups)
        ranked = sorted(filter(None, found), key=lambda entity: (-entity.mentions, entity.name, entity.id))
        self.entities = {entity.id: entity for entity in ranked}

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

    def has(self, entity: str) -> bool:
        return entity in self._rows

    def has_appeared(self, entity: str) -> bool:
        return any(row["present"] for row in self._group(entity)[1])

    def find(self, name: str) -> Entity:
        """By id, by any name or alias, or by part of a name that only one entity has."""
        key = self.shown(self._member(name))
        if key not in self.entities:
            raise NotFoundError(f'"{name}" has not come into the story by then.')
        return self.entities[key]

    def ref(self, name: str) -> EntityRef:
        """For a decision. Of merged entities, it is the one that was named."""
        row = self._rows[self._member(name)]
        return EntityRef(id=row["id"], type=row["type"], names=tuple(name["name"] for name in row["names"]))

    def matching(self, name: str) -> list[Entity]:
        """Those with exactly this name or alias."""
        keys = dict.fromkeys(map(self.shown, self._by_name.get(name_key(name), ())))
        return [self.entities[key] for key in keys if key in self.entities]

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

    def _group(self, key: str) -> tuple[str, list[Record]]:
        return key, [self._rows[member] for member in self.ids([key]) if member in self._rows]

    def _member(self, name: str) -> str:
        if name in self._rows:
            return name
        if name in self.members and (rows := self._group(name)[1]):
            return str(rows[0]["id"])
        key = name_key(name)
        wanted = set(key.split())
        exact = self._by_name.get(key)
        found = exact or [
            m for known, ids in self._by_name.items() if wanted <= set(known.split()) for m in ids
        ]
        if not found or not wanted:
            raise NotFoundError(f'Nothing is called "{name}".{self.suggestion(name)}')
        in_view = [member for member in found if self.shown(member) in self.entities] or found[:1]
        choices = list({self.shown(member): member for member in reversed(in_view)}.values())
        choices.sort(key=lambda member: -self._rows[member]["mentions"])
        first, *others = (self._rows[member]["mentions"] for member in choices)
        if others and first <= _CLEAR_LEAD * max(others[0], 1):
            raise AmbiguousError(f'"{name}" could be {self._choices(choices)}. Give the full name or the id.')
        return choices[0]

    def _choices(self, members: Sequence[str]) -> str:
        entities = [self.entities[self.shown(member)] for member in members[:_MOST_CHOICES]]
        return listed((f"{entity.name} ({entity.type}, {entity.id})" for entity in entities), "or")

    def suggestion(self, name: str) -> str:
        """A sentence to add to a message, if any name is close."""
        key = name_key(name)
        close = process.extract(key, list(self._by_name), scorer=fuzz.ratio, score_cutoff=_SUGGESTION_SCORE)
        names = list(dict.fromkeys(entity.name for known, _, _ in close for entity in self.matching(known)))
        return f" Did you mean {listed(names[:3], 'or')}?" if names else ""


def _entity(key: str, group: Sequence[Record], outline: Outline, told: int, when: int) -> Entity | None:
    names = [name for row in group for name in row["names"] if name["told"] <= told]
    mentions = sum(row["mentions"] for row in group)
    # By world time, what the text has named may not have happened yet.
    entered = any(row["when"] is not None and row["when"] <= when for row in group)
    unplaced = all(row["when"] is None for row in group) and not any(name["uses"] for name in names)
    if not names or not (mentions or entered or unplaced):
        return None
    name, *aliases = dict.fromkeys(name["name"] for name in names)
    notes = dict.fromkeys(row["synopsis"] for row in group if row["synopsis"])
    return Entity(
        key,
        EntityType(group[0]["type"]),
        name,
        tuple(aliases),
        Origin(group[0]["origin"]),
        mentions,
        sum(row["scenes"] for row in group),
        outline.told_at(min((name["told"] for name in names if name["told"] > 0), default=None)),
        "\n\n".join(notes) or None,
        _properties(group),
    )


def _properties(group: Sequence[Record]) -> dict[str, str]:
    """Where merged entities differ, both values stay."""
    values: dict[str, dict[str, None]] = defaultdict(dict)
    for row in group:
        for name, value in json.loads(row["properties"] or "{}").items():
            values[name][value] = None
    return {name: " / ".join(found) for name, found in values.items()}
