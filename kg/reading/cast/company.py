"""How names keep company in the text, which tells one person under two names from two people."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from kg.reading.cast.cues import is_vocative, speaks
from kg.reading.cast.sighting import Name, Sighting

_PASSAGE_TOKENS = 800
# A sentence with more names than this is a list, and only neighbours in it are compared.
_REACH = 6
_NAMING = frozenset("call name know style dub christen nickname alias".split())
_MARRIAGE = frozenset("marry marriage wed wedding wife bride husband".split())

Pairs = dict[Name, Counter[Name]]


class Company:
    def __init__(self, forms: Mapping[Name, Sequence[Sighting]]) -> None:
        # They stand side by side in a sentence, or talk to each other.
        self.contrasts: Pairs = defaultdict(Counter)
        # One is addressed and the other replies.
        self.replies: Pairs = defaultdict(Counter)
        # One is set beside the other to explain it: "Mr. Ash, the vicar".
        self.glosses: Pairs = defaultdict(Counter)
        # They share a sentence that speaks of marriage.
        self.weddings: Pairs = defaultdict(Counter)
        self._passages = {name: Counter(map(_passage, sightings)) for name, sightings in forms.items()}
        ordered = sorted((s for sightings in forms.values() for s in sightings), key=lambda s: s.position)
        for _, sentence in groupby(ordered, key=lambda sighting: sighting.first.sentence):
            self._read_sentence(list(sentence))
        self._read_turns(ordered)

    def overlap(self, these: Iterable[Name], those: Iterable[Name]) -> int:
        """How many sightings of the one can be paired with a sighting of the other close by."""
        few, many = sorted(([self._passages[name] for name in names] for names in (these, those)), key=_size)
        merged: Counter[tuple[int, int]] = Counter()
        for passages in few:
            merged.update(passages)
        return sum(min(count, sum(other[passage] for other in many)) for passage, count in merged.items())

    def _read_sentence(self, sightings: list[Sighting]) -> None:
        if len(sightings) < 2:
            return
        lemmas = {token.lemma for token in sightings[0].first.sentence.tokens}
        for at, one in enumerate(sightings):
            for other in sightings[at + 1 : at + _REACH]:
                if not lemmas.isdisjoint(_MARRIAGE):
                    _count(self.weddings, one, other)
                if _is_gloss(one, other):
                    _count(self.glosses, one, other)
                elif one.spoken == other.spoken and lemmas.isdisjoint(_NAMING):
                    _count(self.contrasts, one, other, 3 if other.head.dep == "conj" else 1)

    def _read_turns(self, ordered: list[Sighting]) -> None:
        last_place, last_speaker, last_called = (-1, -1), None, None
        for place, found in groupby(ordered, key=lambda s: (s.scene.index, s.first.sentence.paragraph)):
            sightings = list(found)
            narrated = [sighting for sighting in sightings if not sighting.spoken]
            speaker = next((sighting for sighting in narrated if speaks(sighting.head)), None)
            called = next(filter(is_vocative, reversed(sightings)), None)
            if speaker and called:
                _count(self.contrasts, speaker, called)
            if place == (last_place[0], last_place[1] + 1):
                if speaker and last_speaker:
                    _count(self.contrasts, speaker, last_speaker)
                if speaker and last_called:
                    _count(self.replies, speaker, last_called)
                if called and last_speaker:
                    _count(self.replies, called, last_speaker)
            last_place, last_speaker, last_called = place, speaker, called


def between(pairs: Pairs, these: Iterable[Name], those: Sequence[Name]) -> int:
    return sum(pairs[one][other] for one in these for other in those)


def _count(pairs: Pairs, one: Sighting, other: Sighting, weight: int = 1) -> None:
    if one.name != other.name:
        pairs[one.name][other.name] += weight
        pairs[other.name][one.name] += weight


def _is_gloss(one: Sighting, other: Sighting) -> bool:
    gap = [token.lower for token in one.scene.parsed.tokens[one.last.index + 1 : other.first.index]]
    if other.text.startswith("the "):
        gap.append("the")
    if gap == [",", "the"]:
        return other.head.dep == "appos" and other.after() != "'s"
    return gap == [","] and other.head.dep == "appos" and "the" in (one.before(), one.first.lower)


def _passage(sighting: Sighting) -> tuple[int, int]:
    return sighting.scene.index, sighting.first.index // _PASSAGE_TOKENS


def _size(passages: list[Counter[tuple[int, int]]]) -> int:
    return sum(map(len, passages))
