"""Find whom a description stands for, where no sentence says so."""

from collections.abc import Iterator
from itertools import combinations

from kg.reading.cast import lexicon
from kg.reading.cast.company import NameNeighbours
from kg.reading.cast.person import CoOccurrence, Doubt, Person

_MIN_SIGHTINGS = 8
_MIN_SHARED_SCENES = 2
_MAX_CONTRAST = 0.5
# Shares of a description's sightings: those near the name, and those set against it.
_NEARLY_ALL, _HARDLY_ANY = 0.9, 0.05


def synonyms(people: list[Person], company: NameNeighbours) -> Iterator[Doubt]:
    """ "The monster" and "the fiend" are one if they share scenes and never meet."""
    beings = [
        person
        for person in people
        if person.described and all(name.words in lexicon.MONSTERS for name in person.forms)
    ]
    for one, other in combinations(sorted(beings, key=lambda person: len(person.sightings)), 2):
        shared = {s.scene for s in one.sightings} & {s.scene for s in other.sightings}
        if (
            len(shared) >= _MIN_SHARED_SCENES
            and CoOccurrence.of(one, other, company).contrast < _MAX_CONTRAST
        ):
            yield Doubt(one, other, 0.9, "the descriptions mean the same")


def shadows(people: list[Person], company: NameNeighbours) -> Iterator[Doubt]:
    """ "The elf" turns up only where Ash does, yet the two never do anything to each other."""
    often = [person for person in people if len(person.sightings) >= _MIN_SIGHTINGS]
    for person in (person for person in often if person.described and not person.titles):
        options = [
            other
            for other in often
            if not other.described and person.admits(other) and _is_shadow(person, other, company)
        ]
        if len(options) == 1:
            yield Doubt(person, options[0], 0.75, "the description is used only where the name is")


def _is_shadow(person: Person, other: Person, company: NameNeighbours) -> bool:
    evidence = CoOccurrence.of(person, other, company)
    count = len(person.sightings)
    return evidence.overlap >= _NEARLY_ALL * count and evidence.contrasts <= _HARDLY_ANY * count
