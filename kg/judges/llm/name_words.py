"""Find the words of a story's names in a model's wording, whatever their case."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

from kg.model.names import NARRATOR, TITLES
from kg.model.text import name_key

_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True, slots=True)
class NameWords:
    """The capitalised words of some names, as name keys."""

    keys: frozenset[str] = frozenset()
    # Those that are a name only with a capital: titles, and words that the story mostly writes without one.
    ordinary: frozenset[str] = frozenset()

    @staticmethod
    def of(names: Iterable[str], texts: Iterable[str]) -> "NameWords":
        """Only the words that the texts have."""
        capitalised = (word for word in _WORD.findall(" ".join(names)) if word[0].isupper())
        keys = {name_key(word) for word in capitalised if word != NARRATOR}
        excess_capitals: Counter[str] = Counter()
        for word, count in Counter(_WORD.findall("\n".join(texts))).items():
            if (key := name_key(word)) in keys:
                excess_capitals[key] += count if word[0].isupper() else -count
        ordinary = (key for key, excess in excess_capitals.items() if excess <= 0 or key in TITLES)
        return NameWords(frozenset(excess_capitals), frozenset(ordinary))

    def not_in(self, told: Iterable[str]) -> "NameWords":
        """Without these words, which are given as `words` gives them."""
        return replace(self, keys=self.keys.difference(told))

    def used_by(self, wording: str) -> list[str]:
        """As the wording writes them."""
        return [
            word
            for word in _WORD.findall(wording)
            if name_key(word) in self.keys and (word[0].isupper() or name_key(word) not in self.ordinary)
        ]
