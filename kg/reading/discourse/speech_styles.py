"""How each character talks, learned afresh from the lines that this book's own tags give them."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import repeat

from kg.reading.discourse.phrases import is_entity
from kg.reading.discourse.quoted_lines import QuotedLine
from kg.runtime.memo import memoize_last

# Everyone is taken to have said this many words in the book's common style, besides their own.
_COMMON_WORDS = 1000
# However much they have said, this share of their words is taken to be common to all.
_COMMON_SHARE = 0.4
# Words are far from independent, so their evidence is discounted, the more so in a long speech.
_DISCOUNT = 0.7
_MAX_LOG_ODDS = 8
_SURE_OF_TAG = 0.85
# Counts are rounded to powers of these, and the log odds to whole numbers. An edit of dialogue then leaves
# the odds in most scenes as they were, so those scenes are not read again.
_WORD_COUNT_STEP, _TOTAL_STEP = 2, 1.1

# For each speaker: in how many lines they use each word.
SpokenWords = dict[str, Counter[str]]


class SpeechStyles:
    """A word-frequency model of each character's speech, for guessing who speaks an untagged line."""

    def __init__(self, scenes: Iterable[SpokenWords]) -> None:
        own: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for spoken in scenes:
            for who, said in spoken.items():
                own[who].update(said)
        common: Counter[str] = Counter()
        for said in own.values():
            common.update(said)
        self._known = frozenset(common)
        total = _rounded(common.total(), _TOTAL_STEP)
        # The log odds of a word from this speaker against the common style are its lift plus the base.
        self._base: dict[str, float] = {}
        self._lift: dict[str, dict[str, float]] = {}
        for who, said in own.items():
            size = _rounded(said.total(), _TOTAL_STEP)
            padding = _COMMON_WORDS + size * _COMMON_SHARE / (1 - _COMMON_SHARE)
            self._base[who] = -math.log1p(size / padding)
            self._lift[who] = {
                word: math.log1p(_rounded(count) * total / (padding * _rounded(common[word])))
                for word, count in said.items()
            }
        self.likeness = cache(self._likeness)

    def _likeness(self, words: tuple[str, ...], candidates: tuple[str, ...]) -> dict[str, int]:
        """The log odds that a line with these words is in each one's voice."""
        said = [word for word in words if word in self._known]
        scale = _DISCOUNT / (1 + len(said)) ** 0.25
        return {
            who: _coarse(scale * (len(said) * self._base[who] + sum(map(lift.get, said, repeat(0.0)))))
            for who in candidates
            if (lift := self._lift.get(who))
        }


@memoize_last
def speech_styles(scenes: list[SpokenWords]) -> SpeechStyles:
    return SpeechStyles(scenes)


def spoken_words(lines: list[QuotedLine]) -> SpokenWords:
    """Of the lines whose tags surely give their speakers."""
    spoken: SpokenWords = defaultdict(Counter)
    speaker = None
    for line in lines:
        speaker = _tagged(line) if line.tag or not line.joined else speaker
        if speaker:
            spoken[speaker].update(words_of(line))
    return dict(spoken)


def words_of(line: QuotedLine) -> tuple[str, ...]:
    return tuple(dict.fromkeys([token.lower for token in line.tokens if token.text not in ",."]))


@lru_cache(maxsize=4096)
def _rounded(count: int, step: float = _WORD_COUNT_STEP) -> float:
    return count and math.pow(step, round(math.log(count, step)))


def _coarse(odds: float) -> int:
    return max(-_MAX_LOG_ODDS, min(round(odds), _MAX_LOG_ODDS))


def _tagged(line: QuotedLine) -> str | None:
    subject = line.tag.subject if line.tag else None
    if (
        subject
        and subject.who
        and is_entity(subject.who)
        and subject.chances.get(subject.who, 1) > _SURE_OF_TAG
    ):
        return subject.who
    return None
