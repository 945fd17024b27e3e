"""One revision's entities and names. They are loaded once and shared by all its views."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from kg.canon.base.routes import Routes
from kg.canon.views.bounds import Bounds
from kg.canon.views.id_masks import names_in_id, words_in_id
from kg.graph.store import Record
from kg.model.moments import BACKGROUND, end_of, key_of
from kg.model.text import name_key, name_pattern, without_article, words


@dataclass(frozen=True, slots=True)
class StoredName:
    name: str
    uses: int
    told: int


@dataclass(frozen=True, slots=True)
class StoredEntity:
    """One stored entity, as far as a view has seen it. Merged ones are several members."""

    id: str
    type: str
    origin: str
    when: int | None
    names: list[StoredName]
    mentions: int
    scenes: int
    present: bool
    synopsis: str | None
    properties: str | None


class NameIndex:
    """All of a revision's entities, names and mentions, from which each view takes those it may show."""

    def __init__(self, cast: Record) -> None:
        self.entities: dict[str, Record] = {entity["id"]: entity for entity in cast["entities"]}
        self._names: dict[str, list[tuple[str, int, list[int]]]] = defaultdict(list)
        self._mentions: dict[str, list[tuple[int, int, int, bool]]] = defaultdict(list)
        # Each name's key, with the entities that have that name anywhere in the story.
        self.bearers: dict[str, dict[str, None]] = {}
        for entity, name, uses, told in cast["names"]:
            self._names[entity].append((name, uses, told))
            self.bearers.setdefault(name_key(name), {})[entity] = None
        for entity, told, when, count, present in cast["mentions"]:
            self._mentions[entity].append((told, when, count, present))
        merged = (entity for entity in cast["entities"] if entity["same_as_told"] is not None)
        self._reveals = sorted(
            at for one in merged for at in (one["same_as_told"], *(one["same_as_retold"] or ()))
        )

    def last_reveal(self, hindsight: int) -> int | None:
        """Views with the same last reveal know of the same merges."""
        index = bisect_right(self._reveals, hindsight)
        return self._reveals[index - 1] if index else None

    def keys_with(self, words: set[str]) -> list[str]:
        """The keys of the names that have all these words."""
        fewest = min((self.keys_by_word.get(word, []) for word in words), key=len, default=[])
        return [key for key in fewest if words.issubset(key.split())]

    def member(self, key: str, bounds: Bounds) -> StoredEntity | None:
        """None if the view has no name for it. The author may ask by a name that is told later."""
        names = [
            StoredName(name, uses, known[0])
            for name, uses, told in self._names.get(key, ())
            if (known := [at for at in told if bounds.has_hindsight_of(at)])
        ]
        if not names or key not in self.entities:
            return None
        seen = [
            (count, present)
            for told, when, count, present in self._mentions.get(key, ())
            if when <= bounds.when and bounds.has_told(told)
        ]
        entity = self.entities[key]
        entered = (
            entity["told"] is not None and bounds.since <= entity["told"] and bounds.has_told(entity["told"])
        )
        return StoredEntity(
            key,
            entity["type"],
            entity["origin"],
            entity["when"],
            names,
            mentions=sum(count for count, _ in seen),
            scenes=len(seen),
            present=any(present for _, present in seen),
            synopsis=entity["synopsis"] if entered else None,
            properties=entity["properties"] if entered else None,
        )

    def names_in(self, label: str) -> set[str]:
        """The words of proper names that an id, a title or a file's name spells."""
        return names_in_id(label, self._proper_names) if words_in_id(label) else set()

    def spells_hidden_name(self, label: str, orders: Sequence[int], routes: Routes) -> bool:
        """Whether it has a name that is told after the first of these scenes, or of someone not in them."""
        end = end_of(orders[0])

        def is_shown(entity: str, told: list[int]) -> bool:
            is_mentioned = any(key_of(at) in orders for at, *_ in self._mentions.get(entity, ()))
            return is_mentioned and any(BACKGROUND <= at <= end and routes.leads(at, end) for at in told)

        return not all(
            any(is_shown(*one) for one in self._proper_names[word]) for word in self.names_in(label)
        )

    @cached_property
    def _proper_names(self) -> dict[str, list[tuple[str, list[int]]]]:
        """Each capitalised word of a name, with the entities that bear it and where that name is told."""
        found = defaultdict(list)
        for entity, names in self._names.items():
            for name, _, told in names:
                for word in words(
                    " ".join(one for one in without_article(name).split() if not one.islower())
                ):
                    found[word].append((entity, told))
        return found

    @cached_property
    def replaced(self) -> dict[str, str]:
        """Each name that the author has replaced by another, with its entity's id."""
        return {
            without_article(name): key
            for key, entity in self.entities.items()
            for name in entity["replaced_names"] or ()
        }

    @cached_property
    def replaced_pattern(self) -> re.Pattern[str]:
        """It also matches longer names that contain one, so that a relative's name is left whole."""
        inner = name_pattern(self.replaced)
        longer = (name for names in self._names.values() for name, _, _ in names if inner.search(name))
        return name_pattern({*self.replaced, *longer})

    @cached_property
    def worded_ids(self) -> list[str]:
        """The entities' ids that the author chose, and that have a word in them."""
        return [key for key in self.entities if words_in_id(key)]

    @cached_property
    def keys_by_word(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for key in self.bearers:
            for word in set(key.split()):
                found[word].append(key)
        return found
