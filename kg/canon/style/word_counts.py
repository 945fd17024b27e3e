"""Count a book's words, to find those that are written in two ways and those that are invented."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property

from kg.canon.concordance.patterns import phrase_pattern, spans_of
from kg.canon.concordance.prose import Occurrence, ProseScene
from kg.judges.numbers import CARDINALS, with_digits
from kg.model.style import VariantKind
from kg.model.text import words

_WORD = re.compile(r"[^\W_]+(?:(?:[-'’]|(?<=\d)[,.:](?=\d))[^\W_]+)*")
_PAIR = re.compile(r"(?<![\w'’-])(?=([^\W\d_]+ [^\W\d_]+)(?![\w'’-]))")
# After "the", a capital is the author's choice and not the start of a sentence or of a longer name.
_AFTER_ARTICLE = re.compile(r"\b[Tt]he ([^\W\d_]{3,})(?![\w-]| [A-Z])")
# The spelling list pairs each with a word that also means something else: a cheque and a check.
_NOT_ONLY_SPELLINGS = frozenset(
    """cheque cheques draught draughts kerb licence licences practise practises storey storeys tranquilly
    tyre tyres""".split()
)
# Shorter words are mostly fragments or foreign: "à" is no spelling of "a".
_SHORTEST_WORD = 4
# The spelling list lacks these pairs.
_WITHOUT_S = {f"{word}s": word for word in ("afterward", "backward", "downward", "toward", "upward")}

# A way of writing a word, how often it is used, and its first use.
Form = tuple[str, int, Occurrence]


class _Tally:
    """How often each form occurs, and the first scene that has it."""

    def __init__(self, *, match_case: bool = False) -> None:
        self.counts: Counter[str] = Counter()
        self._first: dict[str, ProseScene] = {}
        self._match_case = match_case

    def add(self, scene: ProseScene, forms: Sequence[str]) -> None:
        self.counts.update(forms)
        self._first |= dict.fromkeys(set(forms).difference(self._first), scene)

    def forms(self, wanted: Iterable[str]) -> Iterator[Form]:
        for form in wanted:
            if scene := self._first.get(form):
                pattern = phrase_pattern(form, match_case=self._match_case)
                if uses := [Occurrence(scene, *span) for span in spans_of(pattern, scene.text)]:
                    yield _as_written(form, uses), self.counts[form], uses[0]


def _as_written(form: str, uses: Sequence[Occurrence]) -> str:
    """In lower case, unless it has a capital in the middle of a sentence, as a name does."""
    inside = [one.words for one in uses if one.scene.text[max(one.start - 2, 0) : one.start][:1].islower()]
    return form if not inside or form in inside else inside[0]


class WordCounts:
    """The vocabulary of some scenes, in lower case."""

    def __init__(self, scenes: Sequence[ProseScene]) -> None:
        self._scenes = scenes
        self._words = _Tally()
        for scene in scenes:
            self._words.add(scene, _WORD.findall(scene.text.lower()))

    @cached_property
    def variants(self) -> list[tuple[VariantKind, list[Form]]]:
        groups = {
            VariantKind.SPELLING: self._spellings(),
            VariantKind.HYPHENS: self._hyphens(),
            VariantKind.CAPITALS: self._capitals(),
            VariantKind.NUMBERS: self._numbers(),
        }
        return [
            (kind, sorted(forms, key=lambda form: -form[1]))
            for kind, found in groups.items()
            for forms in found
            if len(forms) > 1
        ]

    @cached_property
    def unknown_words(self) -> list[Form]:
        """Those used more than once that the dictionary lacks."""
        recurring = (word for word, count in self._words.counts.items() if count > 1 and word.isalpha())
        known = _dictionary()
        unknown = (w for w in recurring if len(w) >= _SHORTEST_WORD and _american(w) not in known)
        return list(self._words.forms(sorted(word for word in unknown if word not in known)))

    def _spellings(self) -> Iterator[list[Form]]:
        groups = defaultdict(list)
        for word in (word for word in self._words.counts if word.isalpha() and len(word) >= _SHORTEST_WORD):
            key = word if word in _NOT_ONLY_SPELLINGS else _american(_WITHOUT_S.get(word, word))
            groups[key].append(word)
        yield from (list(self._words.forms(group)) for _, group in sorted(groups.items()) if group[1:])

    def _hyphens(self) -> Iterator[list[Form]]:
        hyphenated = sorted(word for word in self._words.counts if "-" in word and word[0].isalpha())
        spaced, pairs = {word.replace("-", " ") for word in hyphenated}, _Tally()
        for scene in self._scenes:
            found = _PAIR.findall(scene.text.lower())
            pairs.add(scene, [pair for pair in found if pair in spaced or self._is_also_one_word(pair)])
        for pair in sorted(pairs.counts.keys() - spaced):
            yield [*self._words.forms([pair.replace(" ", "")]), *pairs.forms([pair])]
        for word in hyphenated:
            if others := [
                *self._words.forms([word.replace("-", "")]),
                *pairs.forms([word.replace("-", " ")]),
            ]:
                yield [*self._words.forms([word]), *others]

    def _is_also_one_word(self, pair: str) -> bool:
        """Short parts mostly meet by chance, as in "may be" and "a way"."""
        return pair.replace(" ", "") in self._words.counts and min(map(len, pair.split())) >= _SHORTEST_WORD

    def _capitals(self) -> Iterator[list[Form]]:
        nouns = _Tally(match_case=True)
        for scene in self._scenes:
            nouns.add(scene, _AFTER_ARTICLE.findall(scene.text))
        for word in sorted(nouns.counts):
            if word.istitle() and word.lower() in nouns.counts:
                yield list(nouns.forms([word, word.lower()]))

    def _numbers(self) -> Iterator[list[Form]]:
        spelled = (word for word in self._words.counts if all(part in CARDINALS for part in word.split("-")))
        values = {int(digits): word for word in spelled if (digits := with_digits(word)).isdigit()}
        # "One" is mostly a pronoun.
        yield from (list(self._words.forms([word, str(n)])) for n, word in sorted(values.items()) if n > 1)


def _american(word: str) -> str:
    """Without accents, and in American spelling."""
    from breame.spelling import get_american_spelling

    return str(get_american_spelling("".join(words(word))))


@cache
def _dictionary() -> frozenset[str]:
    from spellchecker import SpellChecker

    return frozenset(SpellChecker().word_frequency.words())
