"""Find a story's names, and their words, in a model's wording, whatever their case."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from kg.model.names import NARRATOR, TITLES
from kg.model.text import name_key, without_article

_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True, slots=True)
class NameWords:
    """Some names and their capitalised words, as name keys. "Mara Voss" tells more than its two words do."""

    keys: frozenset[str] = frozenset()
    # Those that are a name only with a capital: titles, words that the story mostly writes without one, and
    # the names that have such a word.
    ordinary: frozenset[str] = frozenset()
    # Of those, the whole names. An earlier "hope" does not tell the name "Hope".
    told_by_capital: frozenset[str] = frozenset()
    # The numbers of words in the keys that begin with each word.
    lengths: Mapping[str, Sequence[int]] = field(default_factory=dict)

    @staticmethod
    def of(names: Iterable[str], texts: Sequence[str]) -> "NameWords":
        """Only those that the texts have."""
        split = [_WORD.findall(without_article(name)) for name in names if name != NARRATOR]
        single = {name_key(word) for name in split for word in name if word[0].isupper()}
        whole = {" ".join(map(name_key, name)) for name in split if name and _is_capitalised(name)}
        excess_capitals: Counter[str] = Counter()
        for word, count in Counter(_WORD.findall("\n".join(texts))).items():
            if (key := name_key(word)) in single:
                excess_capitals[key] += count if word[0].isupper() else -count
        ordinary = {key for key, excess in excess_capitals.items() if excess <= 0 or key in TITLES}
        ordinary |= {key for key in whole if not ordinary.isdisjoint(key.split())}
        lengths = defaultdict(set)
        for key in single | whole:
            lengths[key.partition(" ")[0]].add(key.count(" ") + 1)
        found = NameWords(
            frozenset(single | whole),
            frozenset(ordinary),
            frozenset(ordinary & whole - TITLES.keys()),
            {word: sorted(counts) for word, counts in lengths.items()},
        )
        return replace(found, keys=frozenset(key for text in texts for key in found.told_by(text)))

    def told_by(self, text: str) -> set[str]:
        """The keys of those that a reader of the text has met."""
        uses = self._uses(text)
        return {key for key, written in uses if _is_capitalised(written) or key not in self.told_by_capital}

    def without(self, keys: Iterable[str]) -> "NameWords":
        return replace(self, keys=self.keys.difference(keys))

    def used_by(self, wording: str) -> list[str]:
        """As the wording writes them."""
        uses = self._uses(wording)
        return [" ".join(used) for key, used in uses if _is_capitalised(used) or key not in self.ordinary]

    def _uses(self, text: str) -> Iterator[tuple[str, list[str]]]:
        written = _WORD.findall(text)
        keys = list(map(name_key, written))
        for at, first in enumerate(keys):
            for length in self.lengths.get(first, ()):
                if at + length <= len(keys) and (key := " ".join(keys[at : at + length])) in self.keys:
                    yield key, written[at : at + length]


def _is_capitalised(name: Sequence[str]) -> bool:
    return name[0][0].isupper() and name[-1][0].isupper()
