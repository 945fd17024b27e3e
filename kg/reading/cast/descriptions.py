"""Match a description such as "the elf" to a character, where no sentence says that they are the same."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import combinations

from kg.reading.book import BookScene
from kg.reading.cast import lexicon
from kg.reading.cast.cooccurrence import NameNeighbours
from kg.reading.cast.person import CoOccurrence, Person, PossibleMatch

_MIN_OCCURRENCES = 8
_MIN_SHARED_SCENES = 2
_MAX_CONTRAST = 0.5
# Shares of a description's occurrences: those near the name, and those that contrast with it.
_MIN_OVERLAP_SHARE, _MAX_CONTRAST_SHARE = 0.9, 0.05
# The network's summed chances that a description means a named person: in all, and for each occurrence.
_MIN_LINKS, _MIN_LINK_SHARE = 2.5, 0.05
_MIN_LEAD_OVER_RIVAL = 2
# Links are followed through this many pronouns and other descriptions.
_MOST_STEPS = 4
_LEAST_STEP_CHANCE = 0.05
# A description that is used more than this before its first link may hide who it is.
_LINKED, _MAX_SHARE_BEFORE_LINK = 0.5, 0.25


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


def linked_descriptions(people: list[Person], neighbours: NameNeighbours) -> Iterator[PossibleMatch]:
    """Join "the minister" to Mr. Ash if the network links them from the start and the two never interact."""
    person_at = {(s.scene, i): person for person in people for s in person.occurrences for i in s.indexes}
    for person in filter(_is_role, people):
        occurrences = sorted(person.occurrences, key=lambda occurrence: occurrence.position)
        each = [_linked_people(s.scene, s.last.index, person_at, _MOST_STEPS) for s in occurrences]
        options = [
            (links, other)
            for other, links in sum(each, Counter[Person]()).most_common()
            if not other.described and person.is_compatible(other) and _never_meet(person, other, neighbours)
        ]
        if not options:
            continue
        (links, other), rival = options[0], max((links for links, _ in options[1:]), default=0)
        opening = each[: int(_MAX_SHARE_BEFORE_LINK * len(each)) + 1]
        if links >= max(_MIN_LINKS, _MIN_LINK_SHARE * len(each), _MIN_LEAD_OVER_RIVAL * rival):
            is_open = sum(own[other] for own in opening) >= _LINKED
            yield PossibleMatch(person, other, 0.9 if is_open else 0.85, "one is used to describe the other")


def _is_role(person: Person) -> bool:
    """ "The cook", but not "the Raven" or "the stranger", which a book may use to keep a secret."""
    is_plain = 2 * sum(occurrence.text.islower() for occurrence in person.occurrences) > len(
        person.occurrences
    )
    return person.described and is_plain and all(lexicon.UNNAMED.isdisjoint(n.words) for n in person.forms)


def _linked_people(
    scene: BookScene, index: int, person_at: Mapping[tuple[BookScene, int], Person], steps: int
) -> Counter[Person]:
    """The chance of each person whose name the network's links lead to from a word."""
    found: Counter[Person] = Counter()
    for target, chance in scene.marks.antecedents.get(index, ()):
        if person := person_at.get((scene, target)):
            found[person] += chance  # type: ignore[assignment]
        elif steps > 1 and chance > _LEAST_STEP_CHANCE:
            further = _linked_people(scene, target, person_at, steps - 1)
            found.update({person: chance * share for person, share in further.items()})
    return found


def _never_meet(person: Person, other: Person, neighbours: NameNeighbours) -> bool:
    evidence = CoOccurrence.of(person, other, neighbours)
    return evidence.contrasts <= _MAX_CONTRAST_SHARE * evidence.overlap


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
