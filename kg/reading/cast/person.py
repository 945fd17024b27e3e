"""A character while their names are being gathered, and the evidence that two are one."""

from __future__ import annotations

from dataclasses import dataclass, field

from kg.reading.cast import lexicon
from kg.reading.cast.company import Company, between
from kg.reading.cast.sighting import Group, Name

# Two names of one person seldom stand side by side: less often than this, for each time that they are near.
_MAX_CONTRAST = 0.24
_PET_ENDINGS = ("ie", "ey", "y", "i", "s", "")
_MIN_STEM = 3
WIFELY_TITLES = frozenset(["mrs", "lady", "widow"])


@dataclass(slots=True, eq=False)
class Person(Group):
    forms: list[Name] = field(default_factory=list)
    given: set[str] = field(default_factory=set)
    surnames: set[str] = field(default_factory=set)
    # Known by a description, such as "the Miller".
    described: bool = False

    @property
    def titles(self) -> set[str]:
        return {name.title for name in self.forms if name.title}

    @property
    def debut(self) -> tuple[int, int]:
        return min(sighting.position for sighting in self.sightings)

    def admits(self, other: Person) -> bool:
        """Nothing rules out that the two are one."""
        return (
            self is not other
            and len({self.gender, other.gender} - {None}) < 2
            and len({self.known, other.known} - {None}) < 2
        )

    def absorb(self, other: Person) -> None:
        self.sightings += other.sightings
        self.forms += other.forms
        self.given |= other.given
        self.surnames |= other.surnames
        self.gender = self.gender or other.gender
        self.described = self.described and other.described
        if self.known is None:
            self.known = other.known
        other.sightings, other.forms, other.given, other.surnames = [], [], set(), set()


@dataclass(frozen=True, slots=True)
class Evidence:
    overlap: int
    contrasts: int
    replies: int

    @classmethod
    def of(cls, one: Person, other: Person, company: Company) -> Evidence:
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


def core(name: Name) -> list[str]:
    """The words that tell one person from another: no initials or particles."""
    if "of" in name.words:
        return list(name.words[: name.words.index("of")]) or [" ".join(name.words)]
    words = [word for word in name.words if len(word) > 1 and word not in ("the", "st", "saint")]
    return [word for word in words if word not in lexicon.PARTICLES or word in ("al", "ben")] or list(
        name.words
    )


def is_listed_pet_name(short: str, full: str) -> bool:
    return full in lexicon.FULL_NAMES.get(short, ())


def is_clipped(short: str, full: str) -> bool:
    """As "Jav" or "Javvy" is from "Javlyn"."""
    if (
        short == full
        or len(short) > len(full)
        or (short in lexicon.GIVEN_NAMES and short not in lexicon.FULL_NAMES)
    ):
        return False
    stems = [short.removesuffix(ending) for ending in _PET_ENDINGS if short.endswith(ending)]
    stems += [stem[:-1] for stem in stems if stem[-2:-1] == stem[-1:]]
    return any(
        len(stem) >= _MIN_STEM and full.startswith(stem) and len(full) > len(stem) + 1 for stem in stems
    )
