"""Join the names that the spelling does not show to be one person's: "Dad", "Tom" and "Sergeant Ash"."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations, product

from rapidfuzz.distance import LCSseq, Prefix

from kg.model.names import FEMALE, GIVEN_NAMES, is_listed_pet_name, is_misspelt
from kg.reading.book import BookScene
from kg.reading.cast import lexicon
from kg.reading.cast.company import NameNeighbours, between
from kg.reading.cast.cues import is_vocative, speaks
from kg.reading.cast.gender import female_chance
from kg.reading.cast.person import CoOccurrence, Doubt, Person
from kg.reading.cast.sighting import NameOccurrence
from kg.reading.encoder.linear import Features, Linear, log
from kg.reading.encoder.scheme import ChangeKind

# The chance at which the author is asked, at which a rare name is joined, and at which any is.
_WORTH_ASKING, _ENOUGH_IF_RARE, _SURE = 0.6, 0.65, 0.9
_RARE = 10
_ASKED = 0.75
_LIKELY = 0.5
_NEAR = 120  # tokens
_NEIGHBOURS = 2
_FEW = 3
_SMALL_CAST = 14
_REASON = "the text uses one name where it has just used the other"

Pair = tuple[Person, Person]


@dataclass(frozen=True, slots=True)
class AliasCandidate:
    # The less named comes first.
    one: Person
    other: Person
    features: Features


def join_aliases(people: list[Person], company: NameNeighbours, doubts: list[Doubt]) -> Iterator[Doubt]:
    """Join the pairs that are surely one, the surest first, and yield those that may be."""
    weighed = [
        (Linear.ALIAS.chance(pair.features), pair) for pair in alias_candidates(people, company, doubts)
    ]
    heirs: dict[Person, Person] = {}
    for chance, pair in sorted(weighed, key=lambda item: -item[0]):
        one, other = pair.one, pair.other
        while other in heirs:
            other = heirs[other]
        if chance < _WORTH_ASKING or one in heirs or not _may_be_one(one, other, company):
            continue
        is_likely = chance >= (_ENOUGH_IF_RARE if len(one.sightings) <= _RARE else _SURE)
        if is_likely and not (_may_be_disguise(pair) or _may_be_namesakes(pair)):
            other.absorb(one)
            heirs[one] = other
        else:
            yield Doubt(one, other, _ASKED, _REASON)


def _may_be_one(one: Person, other: Person, company: NameNeighbours) -> bool:
    surnames_differ = one.surnames and other.surnames and one.surnames.isdisjoint(other.surnames)
    # "Ann Vale" and "Tom Vale", but not "Tom Vale" and "Thomas Vale".
    are_kin = all(p.given and p.surnames for p in (one, other)) and not _sound_alike(one.given, other.given)
    return (
        one.admits(other)
        and not (surnames_differ or are_kin)
        and CoOccurrence.of(one, other, company).contrast < 1
    )


def _sound_alike(these: set[str], those: set[str]) -> bool:
    pairs = product(these, those)
    return any(a[0] == b[0] or is_listed_pet_name(a, b) or is_listed_pet_name(b, a) for a, b in pairs)


def _may_be_namesakes(pair: AliasCandidate) -> bool:
    """Only their spelling joins them: "Marian" and "Marion", or two "Ann"s who are never near each other."""
    signs = pair.features
    if signs["same given name"]:
        return bool(signs["doubted"]) and not signs["overlap"]
    spelt_alike = any(is_misspelt(a, b) for a, b in product(pair.one.given, pair.other.given))
    return spelt_alike and not signs["pet name"] and signs["mean link"] < _LIKELY


def _may_be_disguise(pair: AliasCandidate) -> bool:
    """The author must be the one to lift it, since the reader is not meant to know at first."""
    one, signs = pair.one, pair.features
    is_alike = (
        signs["pet name"] or signs["same word"] or signs["same surname"] or signs["same start"] >= _LIKELY
    )
    has_own_life = len(one.sightings) > _FEW and one.spoken_share < _LIKELY and not one.titles
    return bool(one.described and not one.titles) or (
        bool(signs["revealed"] or has_own_life) and not is_alike
    )


def alias_candidates(
    people: list[Person], company: NameNeighbours, doubts: list[Doubt]
) -> Iterator[AliasCandidate]:
    named = [person for person in people if person.sightings]
    signs = _Signs(named, company, doubts)
    order = {person: (len(person.sightings), n) for n, person in enumerate(named)}
    pairs = combinations(named, 2) if len(named) <= _SMALL_CAST else signs.pairs()
    found = [
        AliasCandidate(one, other, signs.features(one, other))
        for one, other in dict.fromkeys(tuple(sorted(pair, key=order.__getitem__)) for pair in pairs)
        if _may_be_one(one, other, company)
    ]
    _compare_with_rivals(found)
    return iter(found)


def _compare_with_rivals(candidates: list[AliasCandidate]) -> None:
    """A sign counts for more where neither name has it with anyone else."""
    for sign in ("same start", "same surname", "mean link", "beside", "gender fit"):
        totals: dict[Person, float] = defaultdict(float)
        for pair in candidates:
            for person in (pair.one, pair.other):
                totals[person] += pair.features[sign] ** 2
        for pair in candidates:
            own = pair.features[sign] ** 2
            pair.features[f"only {sign}"] = own / (totals[pair.one] + totals[pair.other] - own + 0.1)


class _Signs:
    def __init__(self, people: list[Person], company: NameNeighbours, doubts: list[Doubt]) -> None:
        self._company, self._count = company, len(people)
        self._doubts = {
            pair: doubt
            for doubt in sorted(doubts, key=lambda doubt: doubt.score)
            if doubt.one.sightings and doubt.other.sightings
            for pair in ((doubt.one, doubt.other), (doubt.other, doubt.one))
        }
        self._bearers = {
            (s.scene, i): person for person in people for s in person.sightings for i in s.indexes
        }
        # The network's chances that the first's name is the second's, and that they are spoken to by it.
        self._linked: dict[Pair, list[float]] = defaultdict(list)
        self._spoken_to: dict[Pair, float] = defaultdict(float)
        # How often the second is the one whom the narration names next to the first.
        self._beside: Counter[Pair] = Counter()
        # Those of whom some sentence says that they have another name.
        self._revealed: set[Person] = set()
        self._narrator = {p: [s.scene.narrator_chance(s.last.index) for s in p.sightings] for p in people}
        for person in people:
            for sighting in person.sightings:
                self._read(person, sighting)
        self._read_neighbours(people)
        self._female = {
            p: float(p.gender == FEMALE) if p.gender else female_chance(p.sightings) for p in people
        }
        self._own = {person: _own_features(person) for person in people}
        for scene in dict.fromkeys(scene for scene, _ in self._bearers):
            self._read_reveals(scene)

    def _read_reveals(self, scene: BookScene) -> None:
        for mark in scene.marks.statements:
            if mark.change is ChangeKind.SAME and mark.chance >= _LIKELY:
                ends = (self._pointed_at(scene, choices) for choices in (mark.subject, mark.other))
                self._revealed.update(who for end in ends for who in end if end[who] >= _LIKELY)

    def _read(self, person: Person, sighting: NameOccurrence) -> None:
        marks = sighting.scene.marks
        for other, chance in self._pointed_at(
            sighting.scene, marks.aliases.get(sighting.last.index, ())
        ).items():
            if other is not person:
                self._linked[person, other].append(chance)
        if is_vocative(sighting):
            speech_at, first = sighting.scene.speech_at, sighting.first.index
            while speech_at.get(first - 1) == speech_at[first]:
                first -= 1
            for other, chance in self._pointed_at(sighting.scene, marks.listeners.get(first, ())).items():
                self._spoken_to[person, other] += chance * (other is not person)

    def _pointed_at(self, scene: BookScene, choices: Iterable[tuple[int, float]]) -> dict[Person, float]:
        found: dict[Person, float] = defaultdict(float)
        for index, chance in choices:
            for target, share in ((index, 1.0), *scene.marks.antecedents.get(index, ())):
                if person := self._bearers.get((scene, target)):
                    found[person] += chance * share
        return found

    def _read_neighbours(self, people: list[Person]) -> None:
        ordered = sorted(((s, p) for p in people for s in p.sightings), key=lambda item: item[0].position)
        for at, (sighting, person) in enumerate(ordered):
            around = ordered[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS + 1]
            self._beside.update(
                {
                    (person, other): 1
                    for near, other in around
                    if other is not person
                    and near.scene is sighting.scene
                    and not near.spoken
                    and abs(near.first.index - sighting.first.index) < _NEAR
                }
            )

    def pairs(self) -> Iterator[Pair]:
        narrators = [person for person, chances in self._narrator.items() if max(chances) >= _LIKELY]
        yield from (*self._linked, *self._doubts, *combinations(narrators, 2))
        yield from (pair for pair, count in self._beside.items() if count > _LIKELY * len(pair[0].sightings))

    def features(self, one: Person, other: Person) -> Features:
        count, evidence = len(one.sightings), CoOccurrence.of(one, other, self._company)
        links = self._linked.get((one, other), []) + self._linked.get((other, one), [])
        doubt = self._doubts.get((one, other))
        narrator = min(sum(self._narrator[person]) / len(person.sightings) for person in (one, other))
        female = [self._female[person] for person in (one, other)]
        fit = female[0] * female[1] + (1 - female[0]) * (1 - female[1])
        is_renamed = between(self._company.other_names, one.forms, other.forms)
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
            "beside": self._beside[one, other] / count,
            "overlap": evidence.overlap / count,
            "contrast": evidence.contrast,
            "any contrast": evidence.contrasts > 0,
            "replies": math.log1p(evidence.replies),
            "gender fit": fit,
            "log gender fit": log(fit),
            "both speak": min(self._own[one]["speaks"], self._own[other]["speaks"]),
            "revealed": bool(is_renamed) or not self._revealed.isdisjoint((one, other)),
            "doubted": doubt is not None,
            "doubt": doubt.score - _LIKELY if doubt else 0,
        }


def _own_features(person: Person) -> Features:
    sightings, words = person.sightings, {word for name in person.forms for word in name.words}
    return {
        "log count": math.log(len(sightings)),
        "spoken": person.spoken_share,
        "called": sum(map(is_vocative, sightings)) / len(sightings),
        "speaks": any(speaks(s.head) and not s.spoken for s in sightings),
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
        "same title": not one.titles.isdisjoint(other.titles),
        "two common given names": any(a != b and a in GIVEN_NAMES and b in GIVEN_NAMES for a, b in given),
        f"given, surname, title: {' and '.join(shapes)}": 1,
    }
