"""Join names of one person that are spelt differently, such as "Dad", "Tom" and "Sergeant Ash"."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations, product
from operator import itemgetter

from rapidfuzz.distance import LCSseq, Prefix

from kg.model.names import FEMALE, GIVEN_NAMES, is_listed_pet_name, is_misspelt
from kg.reading.book import BookScene
from kg.reading.cast import lexicon
from kg.reading.cast.cooccurrence import NameNeighbours, between
from kg.reading.cast.cues import is_vocative, speaks
from kg.reading.cast.gender import female_chance
from kg.reading.cast.occurrence import NameOccurrence
from kg.reading.cast.person import MARRIED_TITLES, CoOccurrence, Person, PossibleMatch
from kg.reading.encoder.linear import Features, LinearModel, log
from kg.reading.encoder.scheme import ChangeKind

# The least chance at which a pair is proposed to the author, a rare name is joined, and any name is.
_MIN_CHANCE_TO_PROPOSE, _MIN_CHANCE_TO_JOIN_RARE, _MIN_CHANCE_TO_JOIN = 0.6, 0.65, 0.9
_MAX_RARE_OCCURRENCES = 10
_PROPOSAL_SCORE = 0.75
_LIKELY = 0.5
_NEAR_TOKENS = 120  # tokens
_NEIGHBOURS = 2
_FEW = 3
_SMALL_CAST = 14
_REASON = "the text uses one name where it has just used the other"

Pair = tuple[Person, Person]


@dataclass(frozen=True, slots=True)
class AliasCandidate:
    """Two people who may be the same, with the features that the alias model scores."""

    # `one` has no more occurrences than `other`.
    one: Person
    other: Person
    features: Features


def join_aliases(
    people: list[Person], neighbours: NameNeighbours, possible_matches: list[PossibleMatch]
) -> Iterator[PossibleMatch]:
    """Join the pairs that score high enough, best first, and yield the weaker ones as possible matches."""
    scored = [
        (LinearModel.ALIAS.chance(pair.features), pair)
        for pair in alias_candidates(people, neighbours, possible_matches)
    ]
    merged_into: dict[Person, Person] = {}
    for chance, pair in sorted(scored, key=lambda item: -item[0]):
        one, other = pair.one, pair.other
        while other in merged_into:
            other = merged_into[other]
        if chance < _MIN_CHANCE_TO_PROPOSE or one in merged_into or not _may_be_one(one, other, neighbours):
            continue
        is_likely = chance >= (
            _MIN_CHANCE_TO_JOIN_RARE if len(one.occurrences) <= _MAX_RARE_OCCURRENCES else _MIN_CHANCE_TO_JOIN
        )
        if is_likely and not (_may_be_disguise(pair) or _may_be_namesakes(pair)):
            other.absorb(one)
            merged_into[one] = other
        else:
            yield PossibleMatch(one, other, _PROPOSAL_SCORE, _REASON)


def _may_be_one(one: Person, other: Person, neighbours: NameNeighbours) -> bool:
    surnames_differ = one.surnames and other.surnames and one.surnames.isdisjoint(other.surnames)
    # "Ann Vale" and "Tom Vale", but not "Tom Vale" and "Thomas Vale".
    are_kin = all(p.given and p.surnames for p in (one, other)) and not _sound_alike(one.given, other.given)
    return (
        one.is_compatible(other)
        and not (surnames_differ or are_kin or _are_a_couple(one, other) or _are_a_couple(other, one))
        and CoOccurrence.of(one, other, neighbours).contrast < 1
    )


def _are_a_couple(wife: Person, other: Person) -> bool:
    """ "Mrs. Vale" and "Captain Vale", unless the captain is shown to be a woman."""
    is_wife = wife.titles & MARRIED_TITLES and not wife.given
    return bool(is_wife and wife.surnames & other.surnames) and other.gender != FEMALE


def _sound_alike(these: set[str], those: set[str]) -> bool:
    pairs = product(these, those)
    return any(a[0] == b[0] or is_listed_pet_name(a, b) or is_listed_pet_name(b, a) for a, b in pairs)


def _may_be_namesakes(pair: AliasCandidate) -> bool:
    """Whether spelling is the only evidence: "Marian" and "Marion", or two "Ann"s never near each other."""
    features = pair.features
    if features["same given name"]:
        return bool(features["doubted"]) and not features["overlap"]
    spelt_alike = any(is_misspelt(a, b) for a, b in product(pair.one.given, pair.other.given))
    return spelt_alike and not features["pet name"] and features["mean link"] < _LIKELY


def _may_be_disguise(pair: AliasCandidate) -> bool:
    """Whether one name may be a secret identity. Joining it would spoil the book, so the author decides."""
    one, features = pair.one, pair.features
    is_alike = (
        features["pet name"]
        or features["same word"]
        or features["same surname"]
        or features["same start"] >= _LIKELY
    )
    is_narrated_often = len(one.occurrences) > _FEW and one.spoken_share < _LIKELY and not one.titles
    return bool(one.described and not one.titles) or (
        bool(features["revealed"] or is_narrated_often) and not is_alike
    )


def alias_candidates(
    people: list[Person], neighbours: NameNeighbours, possible_matches: list[PossibleMatch]
) -> Iterator[AliasCandidate]:
    named = [person for person in people if person.occurrences]
    pair_features = _PairFeatures(named, neighbours, possible_matches)
    order = {person: (len(person.occurrences), n) for n, person in enumerate(named)}
    pairs = combinations(named, 2) if len(named) <= _SMALL_CAST else pair_features.pairs()
    found = [
        AliasCandidate(one, other, pair_features.features(one, other))
        for one, other in dict.fromkeys(tuple(sorted(pair, key=order.__getitem__)) for pair in pairs)
        if _may_be_one(one, other, neighbours)
    ]
    _compare_with_rivals(found)
    return iter(found)


def _compare_with_rivals(candidates: list[AliasCandidate]) -> None:
    """Add each pair's share of a feature among all the pairs that include either name."""
    for feature in ("same start", "same surname", "mean link", "beside", "gender fit"):
        totals: dict[Person, float] = defaultdict(float)
        for pair in candidates:
            for person in (pair.one, pair.other):
                totals[person] += pair.features[feature] ** 2
        for pair in candidates:
            own = pair.features[feature] ** 2
            pair.features[f"only {feature}"] = own / (totals[pair.one] + totals[pair.other] - own + 0.1)


class _PairFeatures:
    """Collects evidence from the whole book, and computes the alias model's features for a pair."""

    def __init__(
        self, people: list[Person], neighbours: NameNeighbours, possible_matches: list[PossibleMatch]
    ) -> None:
        self._neighbours, self._count = neighbours, len(people)
        self._possible_matches = {
            pair: match
            for match in sorted(possible_matches, key=lambda match: match.score)
            if match.one.occurrences and match.other.occurrences
            for pair in ((match.one, match.other), (match.other, match.one))
        }
        self._person_at = {
            (s.scene, i): person for person in people for s in person.occurrences for i in s.indexes
        }
        # For each (first, second): the network's chances that the first name is an alias of the second
        # person, and that the second is addressed by it.
        self._linked: dict[Pair, list[float]] = defaultdict(list)
        self._spoken_to: dict[Pair, float] = defaultdict(float)
        # How often the narration names the second next to the first.
        self._adjacent: Counter[Pair] = Counter()
        # The people who are said in some sentence to have another name.
        self._revealed: set[Person] = set()
        self._narrator = {p: [s.scene.narrator_chance(s.last.index) for s in p.occurrences] for p in people}
        for person in people:
            for occurrence in person.occurrences:
                self._read(person, occurrence)
        self._read_neighbours(people)
        self._female = {
            p: float(p.gender == FEMALE) if p.gender else female_chance(p.occurrences) for p in people
        }
        self._own = {person: _own_features(person) for person in people}
        for scene in dict.fromkeys(scene for scene, _ in self._person_at):
            self._read_reveals(scene)

    def _read_reveals(self, scene: BookScene) -> None:
        for mark in scene.marks.statements:
            if mark.change is ChangeKind.SAME and mark.chance >= _LIKELY:
                ends = (self._pointed_at(scene, choices) for choices in (mark.subject, mark.other))
                self._revealed.update(who for end in ends for who in end if end[who] >= _LIKELY)

    def _read(self, person: Person, occurrence: NameOccurrence) -> None:
        marks = occurrence.scene.marks
        for other, chance in self._pointed_at(
            occurrence.scene, marks.aliases.get(occurrence.last.index, ())
        ).items():
            if other is not person:
                self._linked[person, other].append(chance)
        if is_vocative(occurrence):
            speech_at, first = occurrence.scene.speech_at, occurrence.first.index
            while speech_at.get(first - 1) == speech_at[first]:
                first -= 1
            for other, chance in self._pointed_at(occurrence.scene, marks.listeners.get(first, ())).items():
                self._spoken_to[person, other] += chance * (other is not person)

    def _pointed_at(self, scene: BookScene, choices: Iterable[tuple[int, float]]) -> dict[Person, float]:
        found: dict[Person, float] = defaultdict(float)
        for index, chance in choices:
            for target, share in ((index, 1.0), *scene.marks.antecedents.get(index, ())):
                if person := self._person_at.get((scene, target)):
                    found[person] += chance * share
        return found

    def _read_neighbours(self, people: list[Person]) -> None:
        by_scene = defaultdict(list)
        for person in people:
            for occurrence in person.occurrences:
                by_scene[occurrence.scene].append((occurrence.first.index, occurrence.spoken, person))
        for scene in sorted(by_scene, key=lambda scene: scene.index):
            ordered = sorted(by_scene[scene], key=itemgetter(0))
            for at, (index, _, person) in enumerate(ordered):
                counted = [person]
                for near, spoken, other in ordered[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS + 1]:
                    if not spoken and other not in counted and abs(near - index) < _NEAR_TOKENS:
                        counted.append(other)
                        self._adjacent[person, other] += 1

    def pairs(self) -> Iterator[Pair]:
        narrators = [person for person, chances in self._narrator.items() if max(chances) >= _LIKELY]
        yield from (*self._linked, *self._possible_matches, *combinations(narrators, 2))
        yield from (
            pair for pair, count in self._adjacent.items() if count > _LIKELY * len(pair[0].occurrences)
        )

    def features(self, one: Person, other: Person) -> Features:
        count, evidence = len(one.occurrences), CoOccurrence.of(one, other, self._neighbours)
        links = self._linked.get((one, other), []) + self._linked.get((other, one), [])
        match = self._possible_matches.get((one, other))
        narrator = min(sum(self._narrator[person]) / len(person.occurrences) for person in (one, other))
        female = [self._female[person] for person in (one, other)]
        fit = female[0] * female[1] + (1 - female[0]) * (1 - female[1])
        is_renamed = between(self._neighbours.other_names, one.forms, other.forms)
        return {
            **{f"one {name}": value for name, value in self._own[one].items()},
            **{f"other {name}": value for name, value in self._own[other].items()},
            **_spelling_features(one, other),
            "log cast": math.log(self._count),
            "log best link": log(max(links, default=0)),
            "log mean link": log(min(sum(links) / count, 1)),
            "links": math.log1p(sum(links)),
            "mean link": min(sum(links) / count, 1),
            "spoken to": min(self._spoken_to.get((one, other), 0) / count, 1),
            "narrator": math.sqrt(narrator),
            "beside": self._adjacent[one, other] / count,
            "overlap": evidence.overlap / count,
            "contrast": evidence.contrast,
            "any contrast": evidence.contrasts > 0,
            "replies": math.log1p(evidence.replies),
            "gender fit": fit,
            "log gender fit": log(fit),
            "both speak": min(self._own[one]["speaks"], self._own[other]["speaks"]),
            "revealed": bool(is_renamed) or not self._revealed.isdisjoint((one, other)),
            "doubted": match is not None,
            "doubt": match.score - _LIKELY if match else 0,
        }


def _own_features(person: Person) -> Features:
    occurrences, words = person.occurrences, {word for name in person.forms for word in name.words}
    return {
        "log count": math.log(len(occurrences)),
        "spoken": person.spoken_share,
        "called": sum(map(is_vocative, occurrences)) / len(occurrences),
        "speaks": any(speaks(s.head) and not s.spoken for s in occurrences),
        "bare title": not words,
        "described": person.described,
        "everyday word": bool(words)
        and all(lexicon.in_dictionary(w) and w not in GIVEN_NAMES for w in words),
    }


def _spelling_features(one: Person, other: Person) -> Features:
    words = [sorted({word for name in person.forms for word in name.words}) for person in (one, other)]
    pairs = [sorted(pair, key=len) for pair in product(*words) if pair[0] != pair[1]]
    given = [sorted(pair, key=len) for pair in product(one.given, other.given)]
    shapes = sorted(f"{bool(p.given):d}{bool(p.surnames):d}{bool(p.titles):d}" for p in (one, other))
    return {
        "pet name": any(is_listed_pet_name(a, b) or is_listed_pet_name(b, a) for a, b in given),
        "same start": max((min(Prefix.similarity(*pair), 4) / 4 for pair in pairs), default=0),
        "shared letters": max((LCSseq.similarity(a, b) / len(a) for a, b in pairs if len(a) > 1), default=0)
        ** 2,
        "inside": any(len(a) > 2 and a[:3] in b[1:] for a, b in pairs),
        "same word": not set(words[0]).isdisjoint(words[1]),
        "same three letters": any(a[:3] == b[:3] for a, b in pairs),
        "same surname": not one.surnames.isdisjoint(other.surnames),
        "same given name": not one.given.isdisjoint(other.given),
        "other titles": bool(one.titles and other.titles) and one.titles.isdisjoint(other.titles),
        "only one is a wife": bool(one.titles & MARRIED_TITLES) != bool(other.titles & MARRIED_TITLES),
        "titled surname and given name": max(
            _given_name_share(b) if a.titles and not a.given and a.surnames & b.surnames else 0.0
            for a, b in ((one, other), (other, one))
        ),
        "same title": not one.titles.isdisjoint(other.titles),
        "two common given names": any(a != b and a in GIVEN_NAMES and b in GIVEN_NAMES for a, b in given),
        f"given, surname, title: {' and '.join(shapes)}": 1,
    }


def _given_name_share(person: Person) -> float:
    """The share of the narration's mentions that use the given name alone."""
    narrated = [one.name for one in person.occurrences if not one.spoken]
    return sum(len(name.words) == 1 and name.words[0] in person.given for name in narrated) / (
        len(narrated) + 1
    )
