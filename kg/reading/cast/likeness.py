"""Weigh whether two people whose names share no word are one: pet names, married names, descriptions."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator

from rapidfuzz.distance import Levenshtein

from kg.reading.cast import lexicon
from kg.reading.cast.company import Company, Pairs, between
from kg.reading.cast.lexicon import FEMALE, MALE
from kg.reading.cast.people import Doubt
from kg.reading.cast.sighting import Name
from kg.reading.cast.person import WIFELY_TITLES, Evidence, Person, is_clipped, is_listed_pet_name

# From here up the two are joined. Below it the author is asked.
_SURE = 0.9
_WORTH_KEEPING = 0.4
_SEAMLESS_OVERLAP = 8
_MIN_MISSPELT_LENGTH = 5
_MIN_STAND_IN_SIGHTINGS = 3


def settle_likenesses(people: list[Person], company: Company) -> list[Doubt]:
    """Join the pairs that are surely one, and return the pairs that may be."""
    doubts = []
    for search in (_pet_names, _glosses, _wives, _married_names, _misspellings, _stand_ins):
        living = [person for person in people if person.forms]
        for doubt in sorted(search(living, company), key=lambda doubt: -doubt[2]):
            one, other, score, _ = doubt
            if not (one.forms and other.forms and one.admits(other)):
                continue
            if score >= _SURE:
                other.absorb(one)
            elif score >= _WORTH_KEEPING:
                doubts.append(doubt)
    return doubts


def _pet_names(people: list[Person], company: Company) -> Iterator[Doubt]:
    by_opening: dict[str, list[tuple[str, Person]]] = defaultdict(list)
    for person in people:
        for word in sorted(person.given):
            by_opening[word[:2]].append((word, person))
    for person in people:
        for short in sorted(person.given) if person.sightings and not person.described else ():
            openings = sorted({word[:2] for word in (short, *lexicon.FULL_NAMES.get(short, ()))})
            options = [
                (_pet_name_score(person, other, company, listed=listed), full, other)
                for opening in openings
                for full, other in by_opening[opening]
                if ((listed := is_listed_pet_name(short, full)) or is_clipped(short, full))
                and _may_share_surname(person, other)
            ]
            options.sort(key=lambda option: -option[0])
            if options:
                score, full, other = options[0]
                if len(options) > 1 and options[1][0] >= score:
                    score = min(score, 0.6)
                yield person, other, score, f"{short.title()} may be short for {full.title()}"


def _may_share_surname(one: Person, other: Person) -> bool:
    differ = one.surnames and other.surnames and one.surnames.isdisjoint(other.surnames)
    return one.admits(other) and not differ and not other.described


def _pet_name_score(person: Person, other: Person, company: Company, *, listed: bool) -> float:
    evidence = Evidence.of(person, other, company)
    if evidence.contrast >= 1:
        return 0.0
    rarer = min(len(person.sightings), len(other.sightings))
    if not evidence.overlap:
        return 0.6 if listed else 0.4
    closeness = evidence.overlap / rarer
    mostly_spoken = 2 * sum(sighting.spoken for sighting in person.sightings) > len(person.sightings)
    score = (0.72 if listed else 0.65) + 0.25 * closeness + 0.1 * mostly_spoken + 0.1 * bool(evidence.replies)
    return min(score + evidence.overlap / 1000, 1.1)


def _partners(person: Person, pairs: Pairs, owners: dict[Name, Person]) -> Counter[Person]:
    found: Counter[Person] = Counter()
    for name in person.forms:
        for other, count in pairs[name].items():
            if other in owners and owners[other] is not person:
                found[owners[other]] += count
    return found


def _owners(people: list[Person]) -> dict[Name, Person]:
    return {name: person for person in people for name in person.forms}


def _glosses(people: list[Person], company: Company) -> Iterator[Doubt]:
    owners = _owners(people)
    for person in people:
        partners = _partners(person, company.glosses, owners) if person.described else Counter()
        for other in partners:
            if not other.described and Evidence.of(person, other, company).contrast < 1:
                yield person, other, 0.9 if len(partners) == 1 else 0.6, "one is used to describe the other"


def _by_surname(people: list[Person], gender: str) -> dict[str, list[Person]]:
    found = defaultdict(list)
    for person in people:
        for surname in person.surnames if person.gender in (gender, None) and person.sightings else ():
            found[surname].append(person)
    return defaultdict(list, found)


def _wives(people: list[Person], company: Company) -> Iterator[Doubt]:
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
            if (evidence := Evidence.of(wife, woman, company)).contrast < 1
        ]
        if options:
            evidence, woman = max(options, key=lambda option: option[0].support)
            rarer = min(len(wife.sightings), len(woman.sightings))
            share = evidence.overlap / max(rarer, min(len(wife.sightings) / 4, 10))
            score = 0.6 + 0.6 * min(share, 0.7) + 0.1 * bool(evidence.replies) - 0.3 * evidence.contrast
            yield wife, woman, score - 0.1 * (woman.gender is None and rarer < 3), "they have one surname"


def _is_maiden_name(surname: str, woman: Person, wife: Person) -> bool:
    as_miss = sum(s.name.title == "miss" and surname in s.name.words for s in woman.sightings)
    return as_miss >= min(2, len(wife.sightings) / 10)


def _married_names(people: list[Person], company: Company) -> Iterator[Doubt]:
    owners = _owners(people)
    men = _by_surname(people, MALE)
    for wife in people:
        if wife.gender != FEMALE or not wife.sightings or not (wife.given or wife.titles & WIFELY_TITLES):
            continue
        brides: Counter[Person] = Counter()
        for surname in sorted(wife.surnames):
            for husband in men[surname]:
                brides.update(_partners(husband, company.weddings, owners))
        options = [
            (count, evidence, bride)
            for bride, count in brides.items()
            if _may_become(bride, wife) and (evidence := Evidence.of(wife, bride, company)).contrast < 1
        ]
        if options:
            count, evidence, bride = max(options, key=_bridal_rank)
            is_seamless = evidence.overlap >= _SEAMLESS_OVERLAP and not evidence.contrasts
            score = 0.5 + 0.1 * min(count, 3) + 0.12 * is_seamless + 0.2 * bool(wife.given)
            yield wife, bride, score if evidence.overlap else min(score, 0.6), "it may be her married name"


def _bridal_rank(option: tuple[int, Evidence, Person]) -> float:
    # A heroine is named in every talk of marriage, so the count is weighed against her fame.
    count, evidence, bride = option
    return count * (1 - evidence.contrast) / math.sqrt(len(bride.sightings))


def _may_become(bride: Person, wife: Person) -> bool:
    if bride.gender != FEMALE or not bride.given or not bride.sightings or bride.surnames & wife.surnames:
        return False
    if wife.given:
        return not wife.given.isdisjoint(bride.given) and len(bride.sightings) >= len(wife.sightings)
    return "mrs" not in bride.titles and bride.debut < wife.debut


def _misspellings(people: list[Person], company: Company) -> Iterator[Doubt]:
    by_opening: dict[tuple[str, str], list[tuple[str, Person]]] = defaultdict(list)
    for person in people:
        for name in person.forms if person.sightings else ():
            spelling = " ".join(name.words)
            if len(spelling) < _MIN_MISSPELT_LENGTH:
                continue
            alike = by_opening[name.title, spelling[:2]]
            for earlier, other in alike:
                if Levenshtein.distance(spelling, earlier, score_cutoff=1) == 1:
                    evidence = Evidence.of(person, other, company)
                    if not evidence.contrasts:
                        yield (
                            person,
                            other,
                            0.8 if evidence.overlap else 0.6,
                            "the names differ by one letter",
                        )
            alike.append((spelling, person))


def _stand_ins(people: list[Person], company: Company) -> Iterator[Doubt]:
    """When "Tom" is addressed it is Mr. Ash who answers; "the stranger" speaks in Mr. Ash's turn."""
    owners = _owners(people)
    for person in people:
        if len(person.sightings) < _MIN_STAND_IN_SIGHTINGS:
            continue
        partners = _partners(person, company.replies, owners)
        if person.described and _is_nameless(person):
            partners += _partners(person, company.seats, owners)
        options = [
            (count, other)
            for other, count in partners.most_common()
            if _may_stand_in(person, other) and between(company.contrasts, person.forms, other.forms) <= count
        ]
        if not options:
            continue
        count, other = options[0]
        score = 0.45 + 0.1 * min(count, 4)
        if _is_only_spoken(person) and 3 * company.overlap(person.forms, other.forms) > 2 * len(
            person.sightings
        ):
            score += 0.2
        if 2 * count <= sum(count for count, _ in options):
            score -= 0.15
        yield person, other, min(score, 0.85), "one takes the other's part in conversation"


def _is_nameless(person: Person) -> bool:
    """ "The stranger" may have a name elsewhere. "The Hare" is not likely to."""
    return any(name.words and name.words[-1] in lexicon.UNNAMED for name in person.forms)


def _may_stand_in(one: Person, other: Person) -> bool:
    both_named = (one.given and other.given) or (one.surnames and other.surnames)
    return one.admits(other) and (one.described or _is_nameless(other) or not (both_named or other.described))


def _is_only_spoken(person: Person) -> bool:
    return (
        not person.described
        and any(s.before() == "," for s in person.sightings)
        and 10 * sum(s.spoken for s in person.sightings) >= 7 * len(person.sightings)
    )
