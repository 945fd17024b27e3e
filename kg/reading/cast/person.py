"""A character whose names are being merged, and the evidence that two such characters are the same."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from kg.reading.cast.cooccurrence import NameNeighbours, PairCounts, between
from kg.reading.cast.occurrence import FoldedName, OccurrenceGroup

# Two names of one person have fewer contrasts than this for each time that they are near each other.
_MAX_CONTRAST = 0.24
_NEARLY_ALWAYS, _RARE_SHARE = 0.8, 0.25
_NOBLE_TITLES = frozenset(["lady", "lord", "sir", "dame"])
MARRIED_TITLES = frozenset(["mrs", "lady", "widow"])


@dataclass(slots=True, eq=False)
class Person(OccurrenceGroup):
    """A character during merging: the names joined so far, and all their occurrences."""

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
        styled = sum(occurrence.name.title in _NOBLE_TITLES for occurrence in self.occurrences)
        return styled > _NEARLY_ALWAYS * len(self.occurrences)

    @property
    def first_position(self) -> tuple[int, int]:
        return min(occurrence.position for occurrence in self.occurrences)

    @property
    def spoken_share(self) -> float:
        return sum(occurrence.spoken for occurrence in self.occurrences) / max(len(self.occurrences), 1)

    def is_compatible(self, other: Person) -> bool:
        """Whether the two could be one person, by their genders, the author's entries and their titles."""
        return (
            self is not other
            and len({self.gender, other.gender} - {None}) < 2
            and len({self.known, other.known} - {None}) < 2
            and not (self._is_miss_to_mrs(other) or other._is_miss_to_mrs(self))
        )

    def _is_miss_to_mrs(self, other: Person) -> bool:
        """Miss Ash is not Mrs. Ash, who has that name by marriage, unless the "Miss" is a rare slip."""
        return any(
            self._uses_of(mine) >= _RARE_SHARE * other._uses_of(theirs)
            for mine in self.forms
            for theirs in other.forms
            if mine.title == "miss" and theirs.title == "mrs" and mine.words and mine.words == theirs.words
        )

    def _uses_of(self, name: FoldedName) -> int:
        return sum(occurrence.name == name for occurrence in self.occurrences)

    def absorb(self, other: Person) -> None:
        """Move all of `other`'s names and occurrences to this person, leaving `other` empty."""
        self.described = max(self, other, key=lambda person: len(person.occurrences)).described and (
            self.described == other.described or not (self.titles or other.titles)
        )
        self.occurrences += other.occurrences
        self.forms += other.forms
        self.given |= other.given
        self.surnames |= other.surnames
        self.gender = self.gender or other.gender
        if self.known is None:
            self.known = other.known
        other.occurrences, other.forms, other.given, other.surnames = [], [], set(), set()


@dataclass(frozen=True, slots=True)
class CoOccurrence:
    """How often two people's names are near each other, contrast, and reply for each other."""

    overlap: int
    contrasts: int
    replies: int

    @classmethod
    def of(cls, one: Person, other: Person, neighbours: NameNeighbours) -> CoOccurrence:
        return cls(
            neighbours.overlap(one.forms, other.forms),
            between(neighbours.contrasts, one.forms, other.forms),
            between(neighbours.replies, one.forms, other.forms),
        )

    @property
    def contrast(self) -> float:
        """The normalised evidence that they are two people. 1 or more means that they are."""
        return self.contrasts / (_MAX_CONTRAST * (self.overlap + 2 * self.replies + 5))

    @property
    def support(self) -> float:
        """The evidence that they are one person, for ranking candidates."""
        return (self.overlap + 5 * self.replies + 0.5) / (1 + 3 * self.contrast**2)


class PossibleMatch(NamedTuple):
    """Two people who may be the same, with a score and a reason to show the author."""

    one: Person
    other: Person
    score: float
    reason: str


def owners_of(people: list[Person]) -> dict[FoldedName, Person]:
    return {name: person for person in people for name in person.forms}


def partners_of(person: Person, pairs: PairCounts, owners: dict[FoldedName, Person]) -> Counter[Person]:
    """The other people who are paired with this one in `pairs`, with their counts."""
    found: Counter[Person] = Counter()
    for name in person.forms:
        for other, count in pairs[name].items():
            if owners.get(other, person) is not person:
                found[owners[other]] += count
    return found
