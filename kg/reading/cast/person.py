"""A character while their names are being gathered, and the evidence that two are one."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from kg.reading.cast.company import NameNeighbours, Pairs, between
from kg.reading.cast.sighting import FoldedName, Group

# Two names of one person seldom stand side by side: less often than this, for each time that they are near.
_MAX_CONTRAST = 0.24
_NEARLY_ALWAYS = 0.8
_NOBLE_TITLES = frozenset(["lady", "lord", "sir", "dame"])
WIFELY_TITLES = frozenset(["mrs", "lady", "widow"])


@dataclass(slots=True, eq=False)
class Person(Group):
    forms: list[FoldedName] = field(default_factory=list)
    given: set[str] = field(default_factory=set)
    surnames: set[str] = field(default_factory=set)
    # Known by a description, such as "the Miller".
    described: bool = False

    @property
    def titles(self) -> set[str]:
        return {name.title for name in self.forms if name.title}

    @property
    def is_noble(self) -> bool:
        """Nearly always "Lady", "Lord" or "Sir"."""
        styled = sum(sighting.name.title in _NOBLE_TITLES for sighting in self.sightings)
        return styled > _NEARLY_ALWAYS * len(self.sightings)

    @property
    def debut(self) -> tuple[int, int]:
        return min(sighting.position for sighting in self.sightings)

    @property
    def spoken_share(self) -> float:
        return sum(sighting.spoken for sighting in self.sightings) / max(len(self.sightings), 1)

    def admits(self, other: Person) -> bool:
        """Nothing rules out that the two are one."""
        return (
            self is not other
            and len({self.gender, other.gender} - {None}) < 2
            and len({self.known, other.known} - {None}) < 2
        )

    def absorb(self, other: Person) -> None:
        self.described = max(self, other, key=lambda person: len(person.sightings)).described and (
            self.described == other.described or not (self.titles or other.titles)
        )
        self.sightings += other.sightings
        self.forms += other.forms
        self.given |= other.given
        self.surnames |= other.surnames
        self.gender = self.gender or other.gender
        if self.known is None:
            self.known = other.known
        other.sightings, other.forms, other.given, other.surnames = [], [], set(), set()


@dataclass(frozen=True, slots=True)
class CoOccurrence:
    overlap: int
    contrasts: int
    replies: int

    @classmethod
    def of(cls, one: Person, other: Person, company: NameNeighbours) -> CoOccurrence:
        return cls(
            company.overlap(one.forms, other.forms),
            between(company.contrasts, one.forms, other.forms),
            between(company.replies, one.forms, other.forms),
        )

    @property
    def contrast(self) -> float:
        """1 or more means two people."""
        return self.contrasts / (_MAX_CONTRAST * (self.overlap + 2 * self.replies + 5))

    @property
    def support(self) -> float:
        return (self.overlap + 5 * self.replies + 0.5) / (1 + 3 * self.contrast**2)


class Doubt(NamedTuple):
    one: Person
    other: Person
    score: float
    reason: str


def owners_of(people: list[Person]) -> dict[FoldedName, Person]:
    return {name: person for person in people for name in person.forms}


def partners_of(person: Person, pairs: Pairs, owners: dict[FoldedName, Person]) -> Counter[Person]:
    found: Counter[Person] = Counter()
    for name in person.forms:
        for other, count in pairs[name].items():
            if owners.get(other, person) is not person:
                found[owners[other]] += count
    return found
