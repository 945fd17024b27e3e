"""Cut text to fit a prompt. Sizes are in bytes, which follow tokens more closely than characters do."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from kg.model.text import Span, paragraph_spans, sentence_spans

T = TypeVar("T")

_MAX_BYTES_PER_CHARACTER = 4


def size(text: str) -> int:
    return len(text.encode())


def passages(text: str, limit: int) -> list[str]:
    """All of the text, in pieces that end with a paragraph or, failing that, a sentence or a word."""
    found: list[Span] = []
    for start, end in _pieces(text, limit):
        if found and size(text[found[-1][0] : end]) <= limit:
            start = found.pop()[0]
        found.append((start, end))
    return [text[start:end] for start, end in found]


def _pieces(text: str, limit: int) -> Iterator[Span]:
    word = re.compile(rf"\S{{1,{limit // _MAX_BYTES_PER_CHARACTER}}}")
    for paragraph in paragraph_spans(text):
        if size(text[slice(*paragraph)]) <= limit:
            yield paragraph
            continue
        for sentence in sentence_spans(text, paragraph):
            if size(text[slice(*sentence)]) <= limit:
                yield sentence
            else:
                yield from (match.span() for match in word.finditer(text, *sentence))


def fitting(lines: Iterable[str], limit: int) -> list[str]:
    """The lines that there is room for, with a line break after each. Earlier ones come first."""
    kept = []
    for line in lines:
        if size(line) < limit:
            kept.append(line)
            limit -= size(line) + 1
    return kept


def batches(sized: Iterable[tuple[T, int]], limit: int, max_items: int) -> Iterator[Sequence[T]]:
    """Runs of at most `max_items` items, whose sizes come to at most `limit`."""
    batch: list[T] = []
    used = 0
    for item, needed in sized:
        if batch and (used + needed > limit or len(batch) >= max_items):
            yield batch
            batch, used = [], 0
        batch.append(item)
        used += needed
    if batch:
        yield batch
