"""Weigh whether two people whom their names alone do not join are one."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from kg.model.names import FULL_NAMES, GIVEN_NAMES, is_clipped, is_listed_pet_name, is_misspelt
from kg.reading.cast import lexicon
from kg.reading.cast.company import NameNeighbours, between
from kg.reading.cast.cues import is_vocative
from kg.reading.cast.epithets import shadows, synonyms
from kg.reading.cast.marriage import brides, wives
from kg.reading.cast.person import CoOccurrence, Doubt, Person, owners_of, partners_of
from kg.reading.cast.spelling import sound_of

# From here up the two are joined. Below it the author is asked.
_SURE = 0.9
_UNSURE = 0.6
_WORTH_KEEPING = 0.4
_MIN_STAND_IN_SIGHTINGS = 3
_MUCH_NAMED = 30
_INSEPARABLE = 12
_MOSTLY = 0.7


def settle_likenesses(people: list[Person], company: NameNeighbours) -> list[Doubt]:
    """Join the pairs that are surely one, and return the pairs that may be."""
    doubts = []
    for search in (
        _pet_names,
        _glosses,
        _other_names,
        wives,
        brides,
        _misspellings,
        _mispronunciations,
        synonyms,
        _stand_ins,
        shadows,
    ):
        remaining = [person for person in people if person.forms]
        for doubt in sorted(search(remaining, company), key=lambda doubt: -doubt.score):
            if not (doubt.one.forms and doubt.other.forms and doubt.one.admits(doubt.other)):
                continue
            if round(doubt.score, 2) >= _SURE:
                doubt.other.absorb(doubt.one)
            elif doubt.score >= _WORTH_KEEPING:
                doubts.append(doubt)
    return doubts


def _pet_names(people: list[Person], company: NameNeighbours) -> Iterator[Doubt]:
    named = [(word, person) for person in people if not person.described for word in sorted(person.given)]
    by_opening: dict[str, list[tuple[str, Person]]] = defaultdict(list)
    companions = _companions(people, company)
    for word, person in named:
        by_opening[word[:2]].append((word, person))
    for short, person in named:
        openings = sorted({word[:2] for word in (short, *FULL_NAMES.get(short, ()))})
        options = [
            (_pet_name_score(person, other, company, companions, listed=listed), full, other)
            for opening in (openings if person.sightings else ())
            for full, other in by_opening[opening]
            if (listed := is_listed_pet_name(short, full)) or is_clipped(short, full)
            if person.admits(other) and not _surnames_differ(person, other)
        ]
        if options:
            score, full, other = max(options, key=lambda option: option[0])
            is_tied = sum(option[0] == score for option in options) > 1
            reason = f"{short.title()} may be short for {full.title()}"
            yield Doubt(person, other, min(score, _UNSURE) if is_tied else score, reason)


def _companions(people: list[Person], company: NameNeighbours) -> dict[Person, Person]:
    """Whom each is mostly named beside, unless that is the main character, who is beside everyone."""
    owners = owners_of(people)
    lead = max(people, key=lambda person: len(person.sightings), default=None)
    found = {}
    for person in people:
        partners = partners_of(person, company.contrasts, owners)
        for partner, count in partners.most_common(1):
            if partner is not lead and count >= max(_INSEPARABLE, partners.total() / 5):
                found[person] = partner
    return found


def _surnames_differ(one: Person, other: Person) -> bool:
    return bool(one.surnames and other.surnames and one.surnames.isdisjoint(other.surnames))


def _pet_name_score(
    person: Person, other: Person, company: NameNeighbours, companions: dict[Person, Person], *, listed: bool
) -> float:
    evidence = CoOccurrence.of(person, other, company)
    if evidence.contrast >= 1 or (other.is_noble and not evidence.replies and not person.titles):
        return 0.0
    if listed and not evidence.contrasts and companions.get(person, person) is companions.get(other):
        return _SURE if evidence.overlap else 0.8
    if not evidence.overlap or not other.sightings:
        return _UNSURE if listed else _WORTH_KEEPING
    # A main character is near every passing name.
    is_passing = len(person.sightings) < _MIN_STAND_IN_SIGHTINGS and len(other.sightings) > _MUCH_NAMED
    if is_passing and not any(map(is_vocative, person.sightings)):
        return _UNSURE
    closeness = evidence.overlap / max(len(person.sightings), 1)
    signs = (person.spoken_share > 0.5) + bool(evidence.replies)
    return (0.72 if listed else 0.65) + 0.25 * closeness + 0.1 * signs


def _glosses(people: list[Person], company: NameNeighbours) -> Iterator[Doubt]:
    owners = owners_of(people)
    for person in people:
        partners = partners_of(person, company.glosses, owners) if person.described else Counter()
        for other in partners:
            if not other.described and CoOccurrence.of(person, other, company).contrast < 1:
                scenes = {sighting.scene for sighting in other.sightings}
                shared = sum(sighting.scene in scenes for sighting in person.sightings)
                is_only_bearer = len(partners) == 1 and shared >= _MOSTLY * len(person.sightings)
                score = _SURE if is_only_bearer else _UNSURE
                yield Doubt(person, other, score, "one is used to describe the other")


def _other_names(people: list[Person], company: NameNeighbours) -> Iterator[Doubt]:
    """Never sure: the second name may be a secret until this sentence."""
    owners = owners_of(people)
    for person in people:
        for other in partners_of(person, company.other_names, owners):
            if CoOccurrence.of(person, other, company).contrast < 1:
                yield Doubt(person, other, 0.85, "one is given as another name for the other")


def _misspellings(people: list[Person], company: NameNeighbours) -> Iterator[Doubt]:
    by_opening: dict[tuple[str, str], list[tuple[str, Person]]] = defaultdict(list)
    for person in people:
        for name in person.forms if person.sightings and not person.described else ():
            spelling = " ".join(name.words)
            alike = by_opening[name.title, spelling[:1]]
            for other in (other for earlier, other in alike if is_misspelt(spelling, earlier)):
                evidence = CoOccurrence.of(person, other, company)
                if not evidence.contrasts:
                    score = 0.8 if evidence.overlap else _UNSURE
                    yield Doubt(person, other, score, "the names differ by one letter")
            alike.append((spelling, person))


def _mispronunciations(people: list[Person], company: NameNeighbours) -> Iterator[Doubt]:
    """A name that is only ever spoken may be another as a lisp or an accent has it: "Thuthan", "Wobert"."""
    by_sound: dict[str, dict[Person, str]] = defaultdict(dict)
    for person in people:
        for word in sorted(person.given | person.surnames) if person.spoken_share < 1 else ():
            by_sound[sound_of(word)][person] = word
    for person in people:
        words = {word for name in person.forms for word in name.words}
        if person.spoken_share < 1 or len(words) != 1 or (word := words.pop()) in GIVEN_NAMES:
            continue
        options = [
            (other, meant)
            for other, meant in by_sound[sound_of(word)].items()
            if meant != word and person.admits(other) and CoOccurrence.of(person, other, company).contrast < 1
        ]
        if options:
            other, meant = max(options, key=lambda option: len(option[0].sightings))
            yield Doubt(person, other, 0.8, f"{word.title()} may be how someone says {meant.title()}")


def _stand_ins(people: list[Person], company: NameNeighbours) -> Iterator[Doubt]:
    """When "Tom" is addressed it is Mr. Ash who answers; "the stranger" speaks in Mr. Ash's turn."""
    owners = owners_of(people)
    for person in people:
        if len(person.sightings) < _MIN_STAND_IN_SIGHTINGS:
            continue
        partners = partners_of(person, company.replies, owners)
        if _is_nameless(person):
            partners += partners_of(person, company.seats, owners)
        options = [
            (count, other)
            for other, count in partners.most_common()
            if _may_stand_in(person, other) and between(company.contrasts, person.forms, other.forms) <= count
        ]
        if not options:
            continue
        count, other = options[0]
        is_contested = 2 * count <= sum(count for count, _ in options)
        score = 0.45 + 0.1 * min(count, 4) + 0.2 * _is_address(person, other, company) - 0.15 * is_contested
        # A description may be a disguise, which the author must be the one to lift.
        is_sure = count > 4 and not (is_contested or person.described or other.described)
        score = _SURE if is_sure else min(score, 0.85)
        yield Doubt(person, other, score, "one takes the other's part in conversation")


def _is_nameless(person: Person) -> bool:
    """A stranger may have a name elsewhere in the book. A talking hare is not likely to."""
    return person.described and any(not lexicon.UNNAMED.isdisjoint(name.words[-1:]) for name in person.forms)


def _may_stand_in(one: Person, other: Person) -> bool:
    both_named = (one.given and other.given) or (one.surnames and other.surnames)
    return one.admits(other) and (one.described or _is_nameless(other) or not (both_named or other.described))


def _is_address(person: Person, other: Person, company: NameNeighbours) -> bool:
    """The name is one that people call someone by, and only where `other` is about."""
    is_called = any(sighting.before() == "," for sighting in person.sightings) and not person.described
    is_near = company.overlap(person.forms, other.forms) >= _MOSTLY * len(person.sightings)
    return is_called and is_near and person.spoken_share >= _MOSTLY
