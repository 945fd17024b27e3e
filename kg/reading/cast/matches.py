"""Score pairs of people who may be the same, although their names alone did not join them."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from kg.model.names import FULL_NAMES, GIVEN_NAMES, is_clipped, is_listed_pet_name, is_misspelt
from kg.reading.cast import lexicon
from kg.reading.cast.cooccurrence import NameNeighbours, between
from kg.reading.cast.cues import is_vocative
from kg.reading.cast.descriptions import (
    descriptions_near_one_name,
    linked_descriptions,
    synonymous_descriptions,
)
from kg.reading.cast.marriage import brides, wives
from kg.reading.cast.person import CoOccurrence, Person, PossibleMatch, owners_of, partners_of
from kg.reading.cast.spelling import sound_of

# A pair that scores this or more is joined. A lower score is proposed to the author.
_JOIN_SCORE = 0.9
_WEAK_SCORE = 0.6
_MIN_SCORE = 0.4
_MIN_OCCURRENCES = 3
_MAIN_CHARACTER_OCCURRENCES = 30
_MIN_COMPANION_COUNT = 12
_MOSTLY = 0.7


def match_people(people: list[Person], neighbours: NameNeighbours) -> list[PossibleMatch]:
    """Join the pairs that are surely one person, and return the pairs that may be."""
    possible_matches = []
    for search in (
        _pet_names,
        _appositions,
        linked_descriptions,
        _other_names,
        wives,
        brides,
        _misspellings,
        _mispronunciations,
        synonymous_descriptions,
        _same_role_in_dialogue,
        descriptions_near_one_name,
    ):
        remaining = [person for person in people if person.forms]
        for match in sorted(search(remaining, neighbours), key=lambda match: -match.score):
            if not (match.one.forms and match.other.forms and match.one.is_compatible(match.other)):
                continue
            if round(match.score, 2) >= _JOIN_SCORE:
                match.other.absorb(match.one)
            elif match.score >= _MIN_SCORE:
                possible_matches.append(match)
    return possible_matches


def _pet_names(people: list[Person], neighbours: NameNeighbours) -> Iterator[PossibleMatch]:
    named = [(word, person) for person in people if not person.described for word in sorted(person.given)]
    by_opening: dict[str, list[tuple[str, Person]]] = defaultdict(list)
    companions = _companions(people, neighbours)
    for word, person in named:
        by_opening[word[:2]].append((word, person))
    for short, person in named:
        openings = sorted({word[:2] for word in (short, *FULL_NAMES.get(short, ()))})
        options = [
            (_pet_name_score(person, other, neighbours, companions, listed=listed), full, other)
            for opening in (openings if person.occurrences else ())
            for full, other in by_opening[opening]
            if (listed := is_listed_pet_name(short, full)) or is_clipped(short, full)
            if person.is_compatible(other) and not _surnames_differ(person, other)
        ]
        if options:
            score, full, other = max(options, key=lambda option: option[0])
            is_tied = sum(option[0] == score for option in options) > 1
            reason = f"{short.title()} may be short for {full.title()}"
            yield PossibleMatch(person, other, min(score, _WEAK_SCORE) if is_tied else score, reason)


def _companions(people: list[Person], neighbours: NameNeighbours) -> dict[Person, Person]:
    """Each person's usual companion. The main character is left out, since they appear with everyone."""
    owners = owners_of(people)
    lead = max(people, key=lambda person: len(person.occurrences), default=None)
    found = {}
    for person in people:
        partners = partners_of(person, neighbours.contrasts, owners)
        for partner, count in partners.most_common(1):
            if partner is not lead and count >= max(_MIN_COMPANION_COUNT, partners.total() / 5):
                found[person] = partner
    return found


def _surnames_differ(one: Person, other: Person) -> bool:
    return bool(one.surnames and other.surnames and one.surnames.isdisjoint(other.surnames))


def _pet_name_score(
    person: Person,
    other: Person,
    neighbours: NameNeighbours,
    companions: dict[Person, Person],
    *,
    listed: bool,
) -> float:
    evidence = CoOccurrence.of(person, other, neighbours)
    if evidence.contrast >= 1 or (other.is_noble and not evidence.replies and not person.titles):
        return 0.0
    if listed and not evidence.contrasts and companions.get(person, person) is companions.get(other):
        return _JOIN_SCORE if evidence.overlap else 0.8
    if not evidence.overlap or not other.occurrences:
        return _WEAK_SCORE if listed else _MIN_SCORE
    # A main character is near every rare name, so nearness is no evidence here.
    is_rare = (
        len(person.occurrences) < _MIN_OCCURRENCES and len(other.occurrences) > _MAIN_CHARACTER_OCCURRENCES
    )
    if is_rare and not any(map(is_vocative, person.occurrences)):
        return _WEAK_SCORE
    closeness = evidence.overlap / max(len(person.occurrences), 1)
    signs = (person.spoken_share > 0.5) + bool(evidence.replies)
    return (0.72 if listed else 0.65) + 0.25 * closeness + 0.1 * signs


def _appositions(people: list[Person], neighbours: NameNeighbours) -> Iterator[PossibleMatch]:
    owners = owners_of(people)
    for person in people:
        partners = partners_of(person, neighbours.appositions, owners) if person.described else Counter()
        for other in partners:
            if not other.described and CoOccurrence.of(person, other, neighbours).contrast < 1:
                scenes = {occurrence.scene for occurrence in other.occurrences}
                shared = sum(occurrence.scene in scenes for occurrence in person.occurrences)
                is_only_bearer = len(partners) == 1 and shared >= _MOSTLY * len(person.occurrences)
                score = _JOIN_SCORE if is_only_bearer else _WEAK_SCORE
                yield PossibleMatch(person, other, score, "one is used to describe the other")


def _other_names(people: list[Person], neighbours: NameNeighbours) -> Iterator[PossibleMatch]:
    """Pairs such as "Ash, alias Birch". They are only proposed, since the second name may be a secret."""
    owners = owners_of(people)
    for person in people:
        for other in partners_of(person, neighbours.other_names, owners):
            if CoOccurrence.of(person, other, neighbours).contrast < 1:
                yield PossibleMatch(person, other, 0.85, "one is given as another name for the other")


def _misspellings(people: list[Person], neighbours: NameNeighbours) -> Iterator[PossibleMatch]:
    by_opening: dict[tuple[str, str], list[tuple[str, Person]]] = defaultdict(list)
    for person in people:
        for name in person.forms if person.occurrences and not person.described else ():
            spelling = " ".join(name.words)
            alike = by_opening[name.title, spelling[:1]]
            for other in (other for earlier, other in alike if is_misspelt(spelling, earlier)):
                evidence = CoOccurrence.of(person, other, neighbours)
                if not evidence.contrasts:
                    score = 0.8 if evidence.overlap else _WEAK_SCORE
                    yield PossibleMatch(person, other, score, "the names differ by one letter")
            alike.append((spelling, person))


def _mispronunciations(people: list[Person], neighbours: NameNeighbours) -> Iterator[PossibleMatch]:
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
            if meant != word
            and person.is_compatible(other)
            and CoOccurrence.of(person, other, neighbours).contrast < 1
        ]
        if options:
            other, meant = max(options, key=lambda option: len(option[0].occurrences))
            yield PossibleMatch(person, other, 0.8, f"{word.title()} may be how someone says {meant.title()}")


def _same_role_in_dialogue(people: list[Person], neighbours: NameNeighbours) -> Iterator[PossibleMatch]:
    """Pairs that share a role in dialogue: "Tom" is addressed and Mr. Ash answers."""
    owners = owners_of(people)
    for person in people:
        if len(person.occurrences) < _MIN_OCCURRENCES:
            continue
        partners = partners_of(person, neighbours.replies, owners)
        if _is_nameless(person):
            partners += partners_of(person, neighbours.same_turns, owners)
        options = [
            (count, other)
            for other, count in partners.most_common()
            if _may_be_same(person, other)
            and between(neighbours.contrasts, person.forms, other.forms) <= count
        ]
        if not options:
            continue
        count, other = options[0]
        is_contested = 2 * count <= sum(count for count, _ in options)
        score = (
            0.45 + 0.1 * min(count, 4) + 0.2 * _is_address(person, other, neighbours) - 0.15 * is_contested
        )
        # A description may be a secret identity, so it is only proposed and never joined.
        is_sure = count > 4 and not (is_contested or person.described or other.described)
        score = _JOIN_SCORE if is_sure else min(score, 0.85)
        yield PossibleMatch(person, other, score, "one takes the other's part in conversation")


def _is_nameless(person: Person) -> bool:
    """Whether it is a description such as "the stranger", whose bearer may be named elsewhere in the book."""
    return person.described and any(not lexicon.UNNAMED.isdisjoint(name.words[-1:]) for name in person.forms)


def _may_be_same(one: Person, other: Person) -> bool:
    both_named = (one.given and other.given) or (one.surnames and other.surnames)
    return one.is_compatible(other) and (
        one.described or _is_nameless(other) or not (both_named or other.described)
    )


def _is_address(person: Person, other: Person, neighbours: NameNeighbours) -> bool:
    """Whether the name is mostly used to address someone, and mostly near `other`."""
    is_called = any(occurrence.before() == "," for occurrence in person.occurrences) and not person.described
    is_near = neighbours.overlap(person.forms, other.forms) >= _MOSTLY * len(person.occurrences)
    return is_called and is_near and person.spoken_share >= _MOSTLY
