"""How names keep company in the text, which tells one person under two names from two people."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from kg.reading.cast.cues import is_byname, is_vocative, speaks
from kg.reading.cast.sighting import FoldedName, NameOccurrence

_PASSAGE_TOKENS = 800
# A sentence with more names than this is a list, and only neighbours in it are compared.
_REACH = 6
# What a plain sign of two people weighs, beside the mere sharing of a sentence.
_PLAINLY = 4
_NAMING = frozenset("call name know style dub christen nickname alias".split())
_MARRIAGE = frozenset("marry marriage wed wedding wife bride husband".split())
_ALSO_CALLED = re.compile(
    r"(?:[,(] )?(?:alias|aka|n[ée]e|(?:(?:who (?:is|was) )?(?:also |otherwise |better |commonly )?"
    r"(?:known as|nicknamed))|(?:also|otherwise|commonly) called)(?: \")?(?: the)?"
)

Pairs = dict[FoldedName, Counter[FoldedName]]


class NameNeighbours:
    def __init__(self, forms: Mapping[FoldedName, Sequence[NameOccurrence]]) -> None:
        # They stand side by side in a sentence, or talk to each other.
        self.contrasts: Pairs = defaultdict(Counter)
        # One is addressed and the other replies.
        self.replies: Pairs = defaultdict(Counter)
        # They take the same side of a conversation.
        self.seats: Pairs = defaultdict(Counter)
        # One is set beside the other to explain it: "Mr. Ash, the vicar".
        self.glosses: Pairs = defaultdict(Counter)
        # One is given as another name for the other: "Ash, alias Birch".
        self.other_names: Pairs = defaultdict(Counter)
        # They share a sentence that speaks of marriage.
        self.weddings: Pairs = defaultdict(Counter)
        self._passages = {name: Counter(map(_passage, sightings)) for name, sightings in forms.items()}
        ordered = sorted((s for sightings in forms.values() for s in sightings), key=lambda s: s.position)
        for _, sentence in groupby(ordered, key=lambda sighting: sighting.first.sentence):
            self._read_sentence(list(sentence))
        self._read_turns(ordered)

    def overlap(self, these: Iterable[FoldedName], those: Iterable[FoldedName]) -> int:
        """How many sightings of the one can be paired with a sighting of the other close by."""
        few, many = sorted(([self._passages[name] for name in names] for names in (these, those)), key=_size)
        merged: Counter[tuple[int, int]] = Counter()
        for passages in few:
            merged.update(passages)
        return sum(min(count, sum(other[passage] for other in many)) for passage, count in merged.items())

    def _read_sentence(self, sightings: list[NameOccurrence]) -> None:
        if len(sightings) < 2:
            return
        lemmas = {token.lemma for token in sightings[0].first.sentence.tokens}
        for at, one in enumerate(sightings):
            for other in sightings[at + 1 : at + _REACH]:
                if other is sightings[at + 1] and not lemmas.isdisjoint(_MARRIAGE):
                    _count(self.weddings, one, other)
                if _is_other_name(one, other, sightings):
                    _count(self.other_names, one, other)
                elif _is_gloss(one, other):
                    _count(self.glosses, one, other)
                elif one.spoken == other.spoken and lemmas.isdisjoint(_NAMING):
                    _count(self.contrasts, one, other, _PLAINLY if _are_opposed(one, other) else 1)

    def _read_turns(self, ordered: list[NameOccurrence]) -> None:
        speakers: dict[tuple[int, int], NameOccurrence] = {}
        addressed: dict[tuple[int, int], NameOccurrence] = {}
        for place, found in groupby(ordered, key=lambda s: (s.scene.index, s.first.sentence.paragraph)):
            sightings = list(found)
            previous, before_that = ((place[0], place[1] - steps) for steps in (1, 2))
            speaker = next((s for s in sightings if not s.spoken and speaks(s.head)), None)
            called = next(filter(is_vocative, reversed(sightings)), None)
            _count(self.contrasts, speaker, called, _PLAINLY)
            _count(self.contrasts, speaker, speakers.get(previous), _PLAINLY // 2)
            _count(self.replies, speaker, addressed.get(previous))
            _count(self.replies, called, speakers.get(previous))
            _count(self.replies, speaker, next(filter(_is_introduced, sightings), None), 2)
            _count(self.seats, speaker, speakers.get(before_that))
            if speaker:
                speakers[place] = speaker
            if called:
                addressed[place] = called


def between(pairs: Pairs, these: Iterable[FoldedName], those: Sequence[FoldedName]) -> int:
    return sum(pairs[one][other] for one in these for other in those)


def _count(pairs: Pairs, one: NameOccurrence | None, other: NameOccurrence | None, weight: int = 1) -> None:
    # "Young Tom" may not be the book's usual Tom.
    if one and other and one.name != other.name and "young" not in (one.before(), other.before()):
        pairs[one.name][other.name] += weight
        pairs[other.name][one.name] += weight


def _are_opposed(one: NameOccurrence, other: NameOccurrence) -> bool:
    """ "A and B", or "A met B"."""
    first, second = one.head, other.head
    if second.dep == "conj":
        return second.head is first and other.before() in ("and", ",")
    governor = second.head.head if second.dep == "pobj" else second.head
    is_object = second.dep in ("dobj", "dative", "pobj")
    return first.dep == "nsubj" and is_object and governor is first.head and governor.lemma != "be"


def _is_introduced(sighting: NameOccurrence) -> bool:
    lead_in = (sighting.before(2), sighting.before())
    return (
        sighting.spoken and sighting.after() != "'s" and lead_in in (("i", "am"), ("i", "'m"), ("name", "is"))
    )


def _gap(one: NameOccurrence, other: NameOccurrence) -> list[str]:
    return [token.lower for token in one.scene.parsed.tokens[one.last.index + 1 : other.first.index]]


def _is_other_name(one: NameOccurrence, other: NameOccurrence, sentence: Sequence[NameOccurrence]) -> bool:
    gap = " ".join(_gap(one, other))
    if gap == ", or":
        # Set off by commas and not the end of a list: "Ash, or Birch, had gone".
        return other.after() == "," and one is sentence[0] and one.head.dep == "nsubj" and not one.spoken
    return _ALSO_CALLED.fullmatch(gap) is not None and other.after() != "'s"


def _is_gloss(one: NameOccurrence, other: NameOccurrence) -> bool:
    gap = _gap(one, other)
    if other.text.startswith("the "):
        gap.append("the")
    if gap == ["the"]:
        return is_byname(other)
    if gap == [",", "the"]:
        return other.head.dep == "appos" and other.after() != "'s"
    return gap == [","] and other.head.dep == "appos" and "the" in (one.before(), one.first.lower)


def _passage(sighting: NameOccurrence) -> tuple[int, int]:
    return sighting.scene.index, sighting.first.index // _PASSAGE_TOKENS


def _size(passages: list[Counter[tuple[int, int]]]) -> int:
    return sum(map(len, passages))
