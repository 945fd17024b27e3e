"""Find the women who are also called by a husband's name."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator

from kg.model.names import FEMALE, MALE
from kg.reading.cast.company import NameNeighbours
from kg.reading.cast.person import WIFELY_TITLES, CoOccurrence, Doubt, Person, owners_of, partners_of

_SEAMLESS_OVERLAP = 8
# Added to a woman's sightings, so that a walk-on does not win by one remark.
_FAME_FLOOR = 50


def wives(people: list[Person], company: NameNeighbours) -> Iterator[Doubt]:
    """Mary Ash is Mrs. Ash, and not her daughter, if the two names are used in the same places."""
    women = _by_surname(people, FEMALE)
    for wife in people:
        if wife.given or not wife.titles & WIFELY_TITLES or not wife.sightings:
            continue
        options = [
            (evidence, woman)
            for surname in sorted(wife.surnames)
            for woman in women[surname]
            if woman.given and not _is_maiden_name(surname, woman, wife)
            if (evidence := CoOccurrence.of(wife, woman, company)).contrast < 1
        ]
        if options:
            evidence, woman = max(options, key=lambda option: option[0].support)
            # A woman who is named only once or twice cannot show that she is a much named wife.
            rarer = min(len(wife.sightings), max(len(woman.sightings), len(wife.sightings) / 4), 40)
            closeness = min(evidence.overlap / rarer, 0.7)
            score = 0.6 + 0.6 * closeness + 0.1 * bool(evidence.replies) - 0.3 * evidence.contrast
            yield Doubt(wife, woman, score, "they have one surname")


def brides(people: list[Person], company: NameNeighbours) -> Iterator[Doubt]:
    """Mary Birch becomes Mrs. Ash if the talk of marriage names her with Mr. Ash."""
    owners = owners_of(people)
    men = _by_surname(people, MALE)
    for wife in people:
        if wife.gender != FEMALE or not wife.sightings or not (wife.given or wife.titles & WIFELY_TITLES):
            continue
        matches: Counter[Person] = Counter()
        for husband in (man for surname in sorted(wife.surnames) for man in men[surname]):
            matches += partners_of(husband, company.weddings, owners)
        options = [
            (count, evidence, bride)
            for bride, count in matches.items()
            if _may_become(bride, wife) and (evidence := CoOccurrence.of(wife, bride, company)).contrast < 1
        ]
        if options:
            count, evidence, bride = max(options, key=_rank)
            is_seamless = evidence.overlap >= _SEAMLESS_OVERLAP and not evidence.contrasts
            score = 0.5 + 0.1 * min(count, 3) + 0.12 * is_seamless + 0.2 * bool(wife.given)
            # One "Mrs. Ash" is as often a jest or a hope.
            is_in_use = evidence.overlap and (wife.given or len(wife.sightings) > 2)
            yield Doubt(wife, bride, score if is_in_use else min(score, 0.6), "it may be her married name")


def _by_surname(people: list[Person], gender: str) -> dict[str, list[Person]]:
    found = defaultdict(list)
    for person in people:
        if person.sightings and (person.gender == gender or not (person.gender or person.titles)):
            for surname in person.surnames:
                found[surname].append(person)
    return found


def _is_maiden_name(surname: str, woman: Person, wife: Person) -> bool:
    as_miss = sum(s.name.title == "miss" and surname in s.name.words for s in woman.sightings)
    return as_miss >= min(2, len(wife.sightings) / 10)


def _may_become(bride: Person, wife: Person) -> bool:
    if bride.gender != FEMALE or not bride.given or not bride.sightings or bride.surnames & wife.surnames:
        return False
    if wife.given:
        return not wife.given.isdisjoint(bride.given) and len(bride.sightings) >= len(wife.sightings)
    return "mrs" not in bride.titles and bride.debut < wife.debut


def _rank(option: tuple[int, CoOccurrence, Person]) -> float:
    """A heroine is named in every talk of marriage, so the count is weighed against her fame."""
    count, evidence, bride = option
    return count * (1 - evidence.contrast / 2) / math.sqrt(len(bride.sightings) + _FAME_FLOOR)
