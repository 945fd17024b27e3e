"""Match a description such as "the elf" to a character, where no sentence says that they are the same."""

from collections.abc import Iterator
from itertools import combinations

from kg.reading.cast import lexicon
from kg.reading.cast.cooccurrence import NameNeighbours
from kg.reading.cast.person import CoOccurrence, Person, PossibleMatch

_MIN_OCCURRENCES = 8
_MIN_SHARED_SCENES = 2
_MAX_CONTRAST = 0.5
# Shares of a description's occurrences: those near the name, and those that contrast with it.
_MIN_OVERLAP_SHARE, _MAX_CONTRAST_SHARE = 0.9, 0.05


def synonymous_descriptions(people: list[Person], neighbours: NameNeighbours) -> Iterator[PossibleMatch]:
    """ "The monster" and "the fiend" are one if they share scenes and never meet."""
    beings = [
        person
        for person in people
        if person.described and all(name.words in lexicon.MONSTERS for name in person.forms)
    ]
    for one, other in combinations(sorted(beings, key=lambda person: len(person.occurrences)), 2):
        shared = {s.scene for s in one.occurrences} & {s.scene for s in other.occurrences}
        if (
            len(shared) >= _MIN_SHARED_SCENES
            and CoOccurrence.of(one, other, neighbours).contrast < _MAX_CONTRAST
        ):
            yield PossibleMatch(one, other, 0.9, "the descriptions mean the same")


def descriptions_near_one_name(people: list[Person], neighbours: NameNeighbours) -> Iterator[PossibleMatch]:
    """Match "the elf" to Ash if it occurs only near Ash's name and the two never interact."""
    often = [person for person in people if len(person.occurrences) >= _MIN_OCCURRENCES]
    for person in (person for person in often if person.described and not person.titles):
        options = [
            other
            for other in often
            if not other.described
            and person.is_compatible(other)
            and _occurs_only_near(person, other, neighbours)
        ]
        if len(options) == 1:
            yield PossibleMatch(person, options[0], 0.75, "the description is used only where the name is")


def _occurs_only_near(person: Person, other: Person, neighbours: NameNeighbours) -> bool:
    evidence = CoOccurrence.of(person, other, neighbours)
    count = len(person.occurrences)
    return (
        evidence.overlap >= _MIN_OVERLAP_SHARE * count and evidence.contrasts <= _MAX_CONTRAST_SHARE * count
    )
