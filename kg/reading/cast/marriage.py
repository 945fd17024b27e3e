"""Find the women who are also called by a husband's name."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator

from kg.model.names import FEMALE, MALE
from kg.reading.cast.cooccurrence import NameNeighbours
from kg.reading.cast.person import MARRIED_TITLES, CoOccurrence, Person, PossibleMatch, owners_of, partners_of

_MIN_STRONG_OVERLAP = 8
# Added to a woman's occurrence count, so that a minor character does not win by one remark.
_OCCURRENCE_SMOOTHING = 50


def wives(people: list[Person], neighbours: NameNeighbours) -> Iterator[PossibleMatch]:
    """Mary Ash is Mrs. Ash, and not her daughter, if the two names are used in the same places."""
    women = _by_surname(people, FEMALE)
    for wife in people:
        if wife.given or not wife.titles & MARRIED_TITLES or not wife.occurrences:
            continue
        options = [
            (evidence, woman)
            for surname in sorted(wife.surnames)
            for woman in women[surname]
            if woman.given and not _is_maiden_name(surname, woman, wife)
            if (evidence := CoOccurrence.of(wife, woman, neighbours)).contrast < 1
        ]
        if options:
            evidence, woman = max(options, key=lambda option: option[0].support)
            # A woman named only once or twice has too little overlap to be matched to a frequently named
            # wife.
            rarer = min(len(wife.occurrences), max(len(woman.occurrences), len(wife.occurrences) / 4), 40)
            closeness = min(evidence.overlap / rarer, 0.7)
            score = 0.6 + 0.6 * closeness + 0.1 * bool(evidence.replies) - 0.3 * evidence.contrast
            yield PossibleMatch(wife, woman, score, "they have one surname")


def brides(people: list[Person], neighbours: NameNeighbours) -> Iterator[PossibleMatch]:
    """Mary Birch becomes Mrs. Ash if the talk of marriage names her with Mr. Ash."""
    owners = owners_of(people)
    men = _by_surname(people, MALE)
    for wife in people:
        if wife.gender != FEMALE or not wife.occurrences or not (wife.given or wife.titles & MARRIED_TITLES):
            continue
        matches: Counter[Person] = Counter()
        for husband in (man for surname in sorted(wife.surnames) for man in men[surname]):
            matches += partners_of(husband, neighbours.marriage_sentences, owners)
        options = [
            (count, evidence, bride)
            for bride, count in matches.items()
            if _may_become(bride, wife)
            and (evidence := CoOccurrence.of(wife, bride, neighbours)).contrast < 1
        ]
        if options:
            count, evidence, bride = max(options, key=_rank)
            overlaps_strongly = evidence.overlap >= _MIN_STRONG_OVERLAP and not evidence.contrasts
            score = 0.5 + 0.1 * min(count, 3) + 0.12 * overlaps_strongly + 0.2 * bool(wife.given)
            # A rare "Mrs. Ash" is often a joke or a wish, and not a real married name.
            is_in_use = evidence.overlap and (wife.given or len(wife.occurrences) > 2)
            yield PossibleMatch(
                wife, bride, score if is_in_use else min(score, 0.6), "it may be her married name"
            )


def _by_surname(people: list[Person], gender: str) -> dict[str, list[Person]]:
    found = defaultdict(list)
    for person in people:
        if person.occurrences and (person.gender == gender or not (person.gender or person.titles)):
            for surname in person.surnames:
                found[surname].append(person)
    return found


def _is_maiden_name(surname: str, woman: Person, wife: Person) -> bool:
    as_miss = sum(s.name.title == "miss" and surname in s.name.words for s in woman.occurrences)
    return as_miss >= min(2, len(wife.occurrences) / 10)


def _may_become(bride: Person, wife: Person) -> bool:
    if bride.gender != FEMALE or not bride.given or not bride.occurrences or bride.surnames & wife.surnames:
        return False
    if wife.given:
        return not wife.given.isdisjoint(bride.given) and len(bride.occurrences) >= len(wife.occurrences)
    return "mrs" not in bride.titles and bride.first_position < wife.first_position


def _rank(option: tuple[int, CoOccurrence, Person]) -> float:
    """The count of marriage sentences, discounted for a bride who is named often everywhere."""
    count, evidence, bride = option
    return count * (1 - evidence.contrast / 2) / math.sqrt(len(bride.occurrences) + _OCCURRENCE_SMOOTHING)
