"""Count how names occur together, as evidence of whether two names belong to one person or to two."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from kg.reading.cast.cues import is_trade_after_name, is_vocative, speaks
from kg.reading.cast.occurrence import FoldedName, NameOccurrence

_PASSAGE_TOKENS = 800
# A sentence with more names than this is a list, and only neighbours in it are compared.
_MAX_NAMES_APART = 6
# The weight of clear evidence of two people. Merely sharing a sentence weighs 1.
_STRONG_CONTRAST_WEIGHT = 4
_NAMING_VERBS = frozenset("call name know style dub christen nickname alias".split())
_MARRIAGE_WORDS = frozenset("marry marriage wed wedding wife bride husband".split())
_ALSO_CALLED = re.compile(
    r"(?:[,(] )?(?:alias|aka|n[ée]e|(?:(?:who (?:is|was) )?(?:also |otherwise |better |commonly )?"
    r"(?:known as|nicknamed))|(?:also|otherwise|commonly) called)(?: \")?(?: the)?"
)

PairCounts = dict[FoldedName, Counter[FoldedName]]


class NameNeighbours:
    """For each pair of names, how often they occur together in each of several ways."""

    def __init__(self, forms: Mapping[FoldedName, Sequence[NameOccurrence]]) -> None:
        # Evidence of two people: they share a sentence, or talk to each other.
        self.contrasts: PairCounts = defaultdict(Counter)
        # One is addressed and the other replies.
        self.replies: PairCounts = defaultdict(Counter)
        # They speak alternate turns (the first and the third) of a conversation.
        self.same_turns: PairCounts = defaultdict(Counter)
        # One is in apposition to the other: "Mr. Ash, the vicar".
        self.appositions: PairCounts = defaultdict(Counter)
        # One is given as another name for the other: "Ash, alias Birch".
        self.other_names: PairCounts = defaultdict(Counter)
        # They share a sentence that speaks of marriage.
        self.marriage_sentences: PairCounts = defaultdict(Counter)
        self._passages = {name: Counter(map(_passage, occurrences)) for name, occurrences in forms.items()}
        ordered = sorted((s for occurrences in forms.values() for s in occurrences), key=lambda s: s.position)
        for _, sentence in groupby(ordered, key=lambda occurrence: occurrence.first.sentence):
            self._read_sentence(list(sentence))
        self._read_turns(ordered)

    def overlap(self, these: Iterable[FoldedName], those: Iterable[FoldedName]) -> int:
        """How many occurrences of `these` can be paired with an occurrence of `those` in the same passage."""
        few, many = sorted(([self._passages[name] for name in names] for names in (these, those)), key=_size)
        merged: Counter[tuple[int, int]] = Counter()
        for passages in few:
            merged.update(passages)
        return sum(min(count, sum(other[passage] for other in many)) for passage, count in merged.items())

    def _read_sentence(self, occurrences: list[NameOccurrence]) -> None:
        if len(occurrences) < 2:
            return
        lemmas = {token.lemma for token in occurrences[0].first.sentence.tokens}
        for at, one in enumerate(occurrences):
            for other in occurrences[at + 1 : at + _MAX_NAMES_APART]:
                if other is occurrences[at + 1] and not lemmas.isdisjoint(_MARRIAGE_WORDS):
                    _count(self.marriage_sentences, one, other)
                if _is_other_name(one, other, occurrences):
                    _count(self.other_names, one, other)
                elif _is_apposition(one, other):
                    _count(self.appositions, one, other)
                elif one.spoken == other.spoken and lemmas.isdisjoint(_NAMING_VERBS):
                    _count(
                        self.contrasts,
                        one,
                        other,
                        _STRONG_CONTRAST_WEIGHT if _are_distinct_in_clause(one, other) else 1,
                    )

    def _read_turns(self, ordered: list[NameOccurrence]) -> None:
        speakers: dict[tuple[int, int], NameOccurrence] = {}
        addressed: dict[tuple[int, int], NameOccurrence] = {}
        for place, found in groupby(ordered, key=lambda s: (s.scene.index, s.first.sentence.paragraph)):
            occurrences = list(found)
            previous, before_that = ((place[0], place[1] - steps) for steps in (1, 2))
            speaker = next((s for s in occurrences if not s.spoken and speaks(s.head)), None)
            called = next(filter(is_vocative, reversed(occurrences)), None)
            _count(self.contrasts, speaker, called, _STRONG_CONTRAST_WEIGHT)
            _count(self.contrasts, speaker, speakers.get(previous), _STRONG_CONTRAST_WEIGHT // 2)
            _count(self.replies, speaker, addressed.get(previous))
            _count(self.replies, called, speakers.get(previous))
            _count(self.replies, speaker, next(filter(_is_self_introduction, occurrences), None), 2)
            _count(self.same_turns, speaker, speakers.get(before_that))
            if speaker:
                speakers[place] = speaker
            if called:
                addressed[place] = called


def between(pairs: PairCounts, these: Iterable[FoldedName], those: Sequence[FoldedName]) -> int:
    """The total count for all pairs of one name from each list."""
    return sum(pairs[one][other] for one in these for other in those)


def _count(
    pairs: PairCounts, one: NameOccurrence | None, other: NameOccurrence | None, weight: int = 1
) -> None:
    # "Young Tom" may not be the book's usual Tom.
    if one and other and one.name != other.name and "young" not in (one.before(), other.before()):
        pairs[one.name][other.name] += weight
        pairs[other.name][one.name] += weight


def _are_distinct_in_clause(one: NameOccurrence, other: NameOccurrence) -> bool:
    """Whether the grammar shows two people: "A and B", or "A met B"."""
    first, second = one.head, other.head
    if second.dep == "conj":
        return second.head is first and other.before() in ("and", ",")
    governor = second.head.head if second.dep == "pobj" else second.head
    is_object = second.dep in ("dobj", "dative", "pobj")
    return first.dep == "nsubj" and is_object and governor is first.head and governor.lemma != "be"


def _is_self_introduction(occurrence: NameOccurrence) -> bool:
    lead_in = (occurrence.before(2), occurrence.before())
    return (
        occurrence.spoken
        and occurrence.after() != "'s"
        and lead_in in (("i", "am"), ("i", "'m"), ("name", "is"))
    )


def _gap(one: NameOccurrence, other: NameOccurrence) -> list[str]:
    return [token.lower for token in one.scene.parsed.tokens[one.last.index + 1 : other.first.index]]


def _is_other_name(one: NameOccurrence, other: NameOccurrence, sentence: Sequence[NameOccurrence]) -> bool:
    gap = " ".join(_gap(one, other))
    if gap == ", or":
        # Set off by commas and not the end of a list: "Ash, or Birch, had gone".
        return other.after() == "," and one is sentence[0] and one.head.dep == "nsubj" and not one.spoken
    return _ALSO_CALLED.fullmatch(gap) is not None and other.after() != "'s"


def _is_apposition(one: NameOccurrence, other: NameOccurrence) -> bool:
    gap = _gap(one, other)
    if other.text.startswith("the "):
        gap.append("the")
    if gap == ["the"]:
        return is_trade_after_name(other)
    if gap == [",", "the"]:
        return other.head.dep == "appos" and other.after() != "'s"
    return gap == [","] and other.head.dep == "appos" and "the" in (one.before(), one.first.lower)


def _passage(occurrence: NameOccurrence) -> tuple[int, int]:
    return occurrence.scene.index, occurrence.first.index // _PASSAGE_TOKENS


def _size(passages: list[Counter[tuple[int, int]]]) -> int:
    return sum(map(len, passages))
