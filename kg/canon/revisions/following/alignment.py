"""Match the words of one draft to those of the next."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from rapidfuzz.distance import Indel, Levenshtein

from kg.model.text import paragraph_spans, sentence_spans

_TOKEN = re.compile(r"\w+|\S")
_PARAGRAPH_END = "\n"
_PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")
# A longer run of changed paragraphs is matched paragraph by paragraph: the memory needed is quadratic.
_MOST_TOKENS = 20_000
# A new scene comes from an old one if that supplies this share of its tokens.
_INHERITED_SHARE = 0.4


@dataclass(frozen=True, slots=True)
class TextRange:
    scene: str
    start: int
    end: int
    text: str


class Tokens:
    """The words and punctuation of some scenes in one list. Scene breaks look like paragraph breaks."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self.texts = texts
        self.words = [_PARAGRAPH_END]
        self.scenes = [""]
        self.starts = [0]
        # The index of each paragraph's first token, and one past the last.
        self.paragraphs = [1]
        self._ranges: dict[str, tuple[int, int]] = {}
        for scene, text in texts.items():
            first, plain = len(self.words), text.translate(_PLAIN_QUOTES)
            for start, end in paragraph_spans(text):
                found = list(_TOKEN.finditer(plain, start, end))
                self.words += [*(token[0] for token in found), _PARAGRAPH_END]
                self.starts += [*(token.start() for token in found), end]
                self.paragraphs.append(len(self.words))
            self.scenes += [scene] * (len(self.words) - first)
            self._ranges[scene] = first, len(self.words)

    def covering(self, scene: str, start: int, end: int) -> range:
        first, last = self._ranges[scene]
        low = max(bisect_right(self.starts, start, first, last) - 1, first)
        return range(low, bisect_left(self.starts, end, first, last))

    def text_of(self, first: int, end: int) -> TextRange | None:
        """None if there are no such tokens, or they are in two scenes."""
        if first >= end or self.scenes[first] != self.scenes[end - 1] or not self.scenes[first]:
            return None
        scene = self.scenes[first]
        start, stop = self.starts[first], self.starts[end - 1] + len(self.words[end - 1])
        text = self.texts[scene][start:stop]
        start += len(text) - len(text.lstrip())
        return TextRange(scene, start, start + len(text.strip()), text.strip()) if text.strip() else None

    def paragraph_keys(self) -> list[str]:
        return [" ".join(self.words[first:end]) for first, end in pairwise(self.paragraphs)]


class Alignment:
    """A word-level diff of the scenes that differ between two versions of a story, by scene id."""

    def __init__(self, old: Mapping[str, str], new: Mapping[str, str]) -> None:
        self.old = Tokens({key: text for key, text in old.items() if new.get(key) != text})
        self.new = Tokens({key: new[key] for key in _in_old_order(new, old) if old.get(key) != new[key]})
        # For each old token, the index of the same token in the new text.
        self.matches: list[int | None] = [0, *[None] * (len(self.old.words) - 1)]
        self._changed_paragraphs: list[range] = []
        for old_run, new_run, is_equal in _paragraph_runs(self.old, self.new):
            self._match(old_run, new_run, is_equal=is_equal)

    def follow(self, scene: str, start: int, end: int) -> TextRange | None:
        """What stands in the new text where this part of a changed scene stood."""
        tokens = self.old.covering(scene, start, end)
        if not tokens:
            return None
        first, last = self.matches[tokens[0]], self.matches[tokens[-1]]
        if first is None:
            first = self._nearest_match(range(tokens[0], -1, -1), 0) + 1
        if last is None:
            last = self._nearest_match(range(tokens[-1], len(self.matches)), len(self.new.words)) - 1
        return self.new.text_of(first, last + 1)

    def heirs(self, scenes: Collection[str]) -> set[str]:
        """The changed scenes of the new text that consist largely of these old scenes' words."""
        inherited: Counter[str] = Counter()
        for scene in scenes:
            inherited.update(self._inherited.get(scene, {}))
        return {key for key, count in inherited.items() if count > _INHERITED_SHARE * self._sizes[key]}

    @cached_property
    def new_sentences(self) -> list[TextRange]:
        """Those in paragraphs that the old text does not have at the same place."""
        runs = (pairwise(self._paragraph_starts(run)) for run in self._changed_paragraphs)
        paragraphs = filter(None, (self.new.text_of(*bounds) for run in runs for bounds in run))
        return [
            TextRange(one.scene, start, end, self.new.texts[one.scene][start:end])
            for one in paragraphs
            for start, end in sentence_spans(self.new.texts[one.scene], (one.start, one.end))
        ]

    def _paragraph_starts(self, run: range) -> list[int]:
        starts = self.new.paragraphs
        return starts[bisect_left(starts, run.start) : bisect_right(starts, run.stop)]

    @cached_property
    def _inherited(self) -> dict[str, Counter[str]]:
        """By old scene, how many tokens each new scene has from it. Lone matches are chance."""
        found: dict[str, Counter[str]] = defaultdict(Counter)
        for index, (match, following) in enumerate(pairwise(self.matches)):
            if match is not None and following == match + 1:
                found[self.old.scenes[index]][self.new.scenes[match]] += 1
        return found

    @cached_property
    def _sizes(self) -> Counter[str]:
        return Counter(self.new.scenes)

    def _nearest_match(self, indexes: range, default: int) -> int:
        return next((match for index in indexes if (match := self.matches[index]) is not None), default)

    def _match(self, old: range, new: range, *, is_equal: bool) -> None:
        if is_equal:
            self.matches[old.start : old.stop] = new
            return
        self._changed_paragraphs.append(new)
        if len(old) * len(new) > _MOST_TOKENS**2:
            return
        words = self.old.words[old.start : old.stop], self.new.words[new.start : new.stop]
        for block in Indel.opcodes(*words).as_matching_blocks():
            at, to = old.start + block.a, new.start + block.b
            self.matches[at : at + block.size] = range(to, to + block.size)


def _paragraph_runs(old: Tokens, new: Tokens) -> Iterator[tuple[range, range, bool]]:
    """(old tokens, new tokens, whether they are equal), for runs of whole paragraphs."""

    def run(a: int, b: int, count_a: int, count_b: int) -> tuple[range, range]:
        return (
            range(old.paragraphs[a], old.paragraphs[a + count_a]),
            range(new.paragraphs[b], new.paragraphs[b + count_b]),
        )

    a = b = 0
    for block in Levenshtein.opcodes(old.paragraph_keys(), new.paragraph_keys()).as_matching_blocks():
        changed = run(a, b, block.a - a, block.b - b)
        if max(map(len, changed)) > _MOST_TOKENS and block.a - a == block.b - b:
            yield from ((*run(a + n, b + n, 1, 1), False) for n in range(block.a - a))
        else:
            yield *changed, False
        yield *run(block.a, block.b, block.size, block.size), True
        a, b = block.a + block.size, block.b + block.size


def _in_old_order(new: Mapping[str, str], old: Mapping[str, str]) -> list[str]:
    """The new scenes' ids with moves undone. A scene with a new id stays after the one that it follows."""
    positions = {key: position for position, key in enumerate(old)}
    order, position = {}, -1
    for key in new:
        order[key] = position = positions.get(key, position)
    return sorted(new, key=order.__getitem__)
