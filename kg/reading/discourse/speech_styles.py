"""How each character talks, learned afresh from the lines that this book's own tags give them."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable

from kg.reading.discourse.phrases import is_entity
from kg.reading.discourse.quoted_lines import QuotedLine

# Everyone is taken to have said this many words in the book's common style, besides their own.
_COMMON_WORDS = 1000
# However much they have said, this share of their words is taken to be common to all.
_COMMON_SHARE = 0.4
# Words are far from independent, so their evidence is discounted, the more so in a long speech.
_DISCOUNT = 0.7
_MAX_LOG_ODDS = 8.0
_SURE_OF_TAG = 0.85


class SpeechStyles:
    """A word-frequency model of each character's speech, for guessing who speaks an untagged line."""

    def __init__(self, dialogue: Iterable[list[QuotedLine]]) -> None:
        common: Counter[str] = Counter()
        own: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for lines in dialogue:
            speaker = None
            for line in lines:
                speaker = _tagged(line) if line.tag or not line.joined else speaker
                if speaker:
                    own[speaker].update(_words(line))
                    common.update(_words(line))
        total = common.total()
        self._known = frozenset(common)
        # The log odds of a word from this speaker against the common style are its lift plus the base.
        padding = {
            who: _COMMON_WORDS + said.total() * _COMMON_SHARE / (1 - _COMMON_SHARE)
            for who, said in own.items()
        }
        self._base = {who: -math.log1p(said.total() / padding[who]) for who, said in own.items()}
        self._lift = {
            who: {word: math.log1p(n * total / (padding[who] * common[word])) for word, n in said.items()}
            for who, said in own.items()
        }

    def likeness(self, line: QuotedLine, candidates: Iterable[str]) -> dict[str, float]:
        """The log odds that the line is in each one's voice."""
        said = [word for word in _words(line) if word in self._known]
        scale = _DISCOUNT / (1 + len(said)) ** 0.25
        return {
            who: _bounded(scale * (len(said) * self._base[who] + sum([lift.get(word, 0.0) for word in said])))
            for who in candidates
            if (lift := self._lift.get(who))
        }


def _bounded(odds: float) -> float:
    return max(-_MAX_LOG_ODDS, min(odds, _MAX_LOG_ODDS))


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


def _words(line: QuotedLine) -> list[str]:
    return list(dict.fromkeys([token.lower for token in line.tokens if token.text not in ",."]))
