"""One matter that is given two numbers, dates, names or places."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress

from kg.canon.derive.slips.detailed_story import DetailedStory
from kg.canon.derive.slips.details import SOMEONE, Detail
from kg.canon.derive.slips.found import FoundSlip
from kg.canon.derive.slips.suspects import (
    Answers,
    DetailPair,
    Features,
    may_share_an_owner,
    own_words,
    pairs_by_key,
)
from kg.judges.probes import Alike, Entails, Near, Probe, Prober
from kg.model.details import Aspect, Cue, ReadDetail
from kg.model.text import words
from kg.reading.discourse.words import PLAIN_NOUNS, RELATION_NOUNS
from kg.runtime.memo import Uncompared, memoize_each

# A word that the book uses more often than this is no sign that two passages are about one matter.
_RARE_WORD_USES, _RARE_WORD_SHARE = 25, 1 / 4_000
_LEAST_ORIGIN, _LIKELY_ORIGIN = 0.02, 0.08
_ORIGIN = ("born", "hometown", "childhood", "raise", "grow", "native", "home")
_TRAVEL = ("arrive", "go", "come", "travel", "leave", "return", "walk", "ride", "drive", "sail", "stay")
_LEAST_TRAVEL = 0.8
# A person may have several of any other relative or friend.
_ONLY_ONE = ("mother", "father", "wife", "husband")
_PEOPLE = RELATION_NOUNS | PLAIN_NOUNS
_MOST_RANKS = 3
_UNITS = frozenset(
    "second minute hour day night week month year time mile foot yard inch pound dollar".split()
)


def clashing_values(story: DetailedStory) -> Iterator[DetailPair]:
    uses = story.words.uses
    most = max(_RARE_WORD_USES, story.words.total * _RARE_WORD_SHARE)

    origins = _origins(story)

    def keys(detail: Detail) -> Iterator[Hashable]:
        read = detail.read
        if read.aspect is Aspect.PLACE:
            yield from [detail.owner] * (detail in origins)
        elif detail.owner and read.aspect is not Aspect.DATE:
            yield read.noun, detail.owner
        if read.noun and read.noun not in _UNITS and uses.get(read.noun, 0) <= most:
            yield read.noun
        yield from ((read.noun, term) for term in read.terms if uses.get(term, 0) <= most)

    for aspect in (Aspect.COUNT, Aspect.RANK, Aspect.DATE, Aspect.NAME, Aspect.PLACE):
        for a, b in pairs_by_key(_comparable(story, aspect), keys):
            if aspect is Aspect.PLACE:
                if a.owner == b.owner and _are_two_names(a, b):
                    is_origin = a in origins and b in origins
                    yield _Origins(story, "origin", a, b) if is_origin else _Places(story, "place", a, b)
            elif may_share_an_owner(a, b) and (aspect is not Aspect.NAME or _are_two_names(a, b)):
                pair = _Values(story, aspect.value, a, b)
                # Years and miles are counted of many things, so only their context makes them one matter.
                if a.read.noun not in _UNITS or pair.shared_terms:
                    yield pair


def _comparable(story: DetailedStory, aspect: Aspect) -> list[Detail]:
    own = story.of(aspect)
    if aspect is Aspect.COUNT:
        own = [
            one
            for one in own
            if not one.has(Cue.RELATIVE) and one.value != "0" and one.read.noun != "o'clock"
        ]
    elif aspect is Aspect.PLACE:
        own = [one for one in own if one.owner]
    elif aspect is Aspect.RANK:
        # A book with many numbered rooms or levels means them to differ.
        values = Counter(noun for noun, _ in {(one.read.noun, one.value) for one in own})
        own = [one for one in own if values[one.read.noun] <= _MOST_RANKS and one.read.noun not in _UNITS]
    elif aspect is Aspect.NAME:
        own = [one for one in own if one.read.noun in _ONLY_ONE or one.read.noun not in _PEOPLE]
    return own


def _origins(story: DetailedStory) -> set[Detail]:
    """The places that someone may be from, for those of whom the trained reader finds one."""
    origins: set[Detail] = set()
    for owner, places in story.by_owner(Aspect.PLACE).items():
        if any(one.read.weight >= _LIKELY_ORIGIN for one in places):
            reads = [one.read for one in places]
            origins.update(compress(places, _are_origins(owner, reads, Uncompared(story.prober))))
    return origins


@memoize_each
def _are_origins(_owner: str, places: Sequence[ReadDetail], prober: Uncompared[Prober]) -> list[bool]:
    probes = {one: Near(" ".join(one.terms), _ORIGIN) for one in places if one.weight < _LEAST_ORIGIN}
    nearness = prober.value.answer(list(probes.values()))
    return [one not in probes or nearness[probes[one]] == 1 for one in places]


def _are_two_names(a: Detail, b: Detail) -> bool:
    return (a.thing is None or a.thing != b.thing) and set(words(a.value)).isdisjoint(words(b.value))


def _with_value_of(detail: Detail, other: Detail) -> str:
    """The detail's clause as it would be if it agreed with the other."""
    return detail.clause_text().replace(_written(detail), _written(other), 1)


def _written(detail: Detail) -> str:
    start, end = detail.read.word
    return detail.scene.scene.text[start:end]


@dataclass(eq=False)
class _Values(DetailPair):
    def features(self) -> Features:
        a, b = self.earlier, self.later
        numbers = [int(one.value) for one in self.both if one.value.isdecimal()]
        return (
            super().features()
            | (self.noun_features() if self.check not in ("date", "place", "origin") else {})
            | {
                "same verb": a.read.verb == b.read.verb and a.read.verb != "be",
                "same doer": a.doer is not None and a.doer == b.doer,
                "other doer": bool(a.doer and b.doer and a.doer != b.doer),
                "unit": a.read.noun in _UNITS,
                "of years": a.read.noun == "year",
                "far apart in size": bool(numbers[1:]) and max(numbers) > 4 * min(numbers),
                "small numbers": bool(numbers[1:]) and max(numbers) <= 3,
                "has only one": a.read.noun in _ONLY_ONE,
            }
        )

    def probes(self) -> dict[str, Probe]:
        a, b = self.both
        return {
            "earlier implies later": Entails(a.sentence_text(), _with_value_of(b, a)),
            "later implies earlier": Entails(b.sentence_text(), _with_value_of(a, b)),
            "alike": Alike(a.clause_text(), _with_value_of(b, a)),
        }

    def answered(self, answers: Answers) -> Features:
        implied = max(answers["earlier implies later"], answers["later implies earlier"])
        return {"implied": implied, "alike": 2 * answers["alike"] - 1}

    def slip(self, answers: Answers, confidence: float) -> FoundSlip:
        a, b, noun = self.earlier, self.later, self.earlier.read.noun
        matter = {
            "count": f"number of {noun}s",
            "rank": f"{noun} number",
            "name": f"{noun}'s name",
            "place": "place",
        }.get(self.check, noun)
        is_owned = self.owner is not None and self.check in ("count", "rank", "name")
        if self.shared_terms and not is_owned and (noun in _UNITS or self.check in ("date", "place")):
            matter += f" ({self.shared_terms[0]})"
        entity = self.owner if is_owned else a.doer if a.doer == b.doer else None
        return self.differing(entity, matter, map(own_words, self.both), confidence)


@dataclass(eq=False)
class _Places(_Values):
    def probes(self) -> dict[str, Probe]:
        return super().probes() | {
            f"{n} travels": Near(one.read.verb, _TRAVEL) for n, one in enumerate(self.both)
        }

    def is_ruled_out(self, answers: Answers) -> bool:
        """A journey that the narration shows as it happens is a new one, not an earlier one told again."""
        return all(
            one.is_happening and answers[f"{n} travels"] >= _LEAST_TRAVEL for n, one in enumerate(self.both)
        )


@dataclass(eq=False)
class _Origins(_Values):
    def features(self) -> Features:
        was_born = [one.read.verb == "bear" for one in self.both]
        return super().features() | {"only one is a birth": was_born[0] != was_born[1]}

    def probes(self) -> dict[str, Probe]:
        return {
            **{
                f"{n} from": Entails(one.sentence_text(), f"{SOMEONE} is from {one.value}.")
                for n, one in enumerate(self.both)
            },
            **{
                f"{n} origin": Near(one.sentence_text(), (*_ORIGIN, "from"))
                for n, one in enumerate(self.both)
            },
        }

    def answered(self, answers: Answers) -> Features:
        return {
            "both say so": min(answers["0 from"], answers["1 from"]),
            "both of origin": min(answers["0 origin"], answers["1 origin"]),
        }

    def slip(self, answers: Answers, confidence: float) -> FoundSlip:
        sides = (f"{self.story.name(self.owner)} is from {one.value}" for one in self.both)
        return self.differing(self.owner, "birthplace", sides, confidence)
