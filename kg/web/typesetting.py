"""Cut a scene's text into paragraphs, and those into runs that are linked, marked or in italics."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from kg.canon.views.scene_notes import NameSpan, SceneNotes
from kg.model.bible import Excerpt, Named, Speech
from kg.model.text import Span, paragraph_spans
from kg.web.addresses import quote_id

# In characters, on one side of the words that matter in an excerpt.
_LONGEST_CONTEXT = 90
_CLIPPED_CONTEXT = 70
_EMPHASIS = re.compile(r"(?<![\w*])([_*])(?=[^\s_*])[^_*]+(?<=\S)\1(?![\w*])")


@dataclass(frozen=True, slots=True)
class TextRun:
    text: str
    entity: Named | None
    italic: bool
    # The ids of the quotes that it is part of, and of those that start with it.
    quotes: tuple[str, ...]
    opens: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class TypesetParagraph:
    runs: tuple[TextRun, ...]
    # The first line of each who speaks in it.
    speech: tuple[Speech, ...]


def typeset(notes: SceneNotes, quotes: Collection[Span]) -> Iterator[TypesetParagraph]:
    text = notes.scene.text
    for start, end in paragraph_spans(text):
        names = [name for name in notes.names if start <= name.start < end]
        marked = sorted(quote for quote in quotes if quote[0] < end and start < quote[1])
        lines: dict[Named | None, Speech] = {}
        for line in notes.speech:
            if line.text.start < end and start < line.text.end:
                lines.setdefault(line.speaker, line)
        yield TypesetParagraph(tuple(_runs(text, (start, end), names, marked)), tuple(lines.values()))


def clipped(excerpt: Excerpt) -> tuple[str, str, str]:
    """As `Excerpt.parts`, with only the nearest words on either side of those that matter."""
    before, words, after = (part.replace("_", "") for part in excerpt.parts())
    if len(before) > _LONGEST_CONTEXT:
        before = "…" + before[-_CLIPPED_CONTEXT:].partition(" ")[2]
    if len(after) > _LONGEST_CONTEXT:
        after = after[:_CLIPPED_CONTEXT].rpartition(" ")[0].rstrip(",;:") + "…"
    return before, words, after


def _runs(text: str, paragraph: Span, names: Sequence[NameSpan], quotes: Sequence[Span]) -> Iterator[TextRun]:
    first, last = paragraph
    italics = [match.span() for match in _EMPHASIS.finditer(text, first, last)]
    signs = {sign for start, end in italics for sign in ((start, start + 1), (end - 1, end))}
    spans = [paragraph, *signs, *quotes, *((name.start, name.end) for name in names)]
    for start, end in pairwise(sorted({cut for span in spans for cut in span if first <= cut <= last})):
        yield TextRun(
            "" if (start, end) in signs else text[start:end],
            next((name.entity for name in reversed(names) if name.start <= start < name.end), None),
            any(low <= start < high for low, high in italics),
            tuple(quote_id(quote) for quote in quotes if quote[0] <= start < quote[1]),
            tuple(quote_id(quote) for quote in quotes if quote[0] == start),
        )
