"""Cut scenes into passages, and note who comes to know each segment of them."""

import json
from bisect import bisect_right
from collections.abc import Iterator

from kg.canon.base.terms import term_line
from kg.canon.derive.scenes import ResolvedScene
from kg.canon.derive.timeline import TimedSpan
from kg.graph import nodes
from kg.graph.rows import Row
from kg.model.answers import Contact
from kg.model.ids import IdSeries
from kg.model.reading import ReadSegment, SpeechKind
from kg.model.text import Span, shorten
from kg.runtime.memo import memoize_each

_PASSAGE_CHARACTERS = 450
NARRATION = "narration"


def contacts(resolved: ResolvedScene, segment: ReadSegment) -> dict[str, Contact]:
    """Everyone who comes to know a segment, and how. All that the product says of knowledge rests on this."""
    found: dict[str, Contact] = {}
    if lines := resolved.lines_in(segment.start, segment.end):
        for line in lines:
            is_letter, is_thought = line.kind is SpeechKind.LETTER, line.kind is SpeechKind.THOUGHT
            found |= dict.fromkeys(line.hearers, Contact.READ if is_letter else Contact.HEARD)
            if line.speaker:
                found[line.speaker] = Contact.THOUGHT if is_thought else Contact.SAID
        return found
    found = dict.fromkeys(segment.knowers, Contact.SAW if segment.is_seen else Contact.THOUGHT)
    if segment.is_seen:
        found |= dict.fromkeys(resolved.present_at(segment.start, segment.end), Contact.SAW)
    if segment.teller:
        found[segment.teller] = Contact.SAID
    return found | dict.fromkeys(segment.told, Contact.HEARD)


@memoize_each
def passage_rows(resolved: ResolvedScene) -> Iterator[Row]:
    series = IdSeries("p")
    for sentences in _passages(resolved):
        span = TimedSpan(resolved.scene, sentences[0][0], sentences[-1][1])
        lines = [one for one in resolved.lines_in(span.start, span.end) if one.kind is not SpeechKind.THOUGHT]
        quote = span.quote or ""
        yield Row(
            nodes.Passage,
            id=series.next(resolved.scene.id, quote),
            name=shorten(quote),
            terms=term_line(quote),
            involves=resolved.mentioned_in(span.start, span.end),
            speakers=sorted({line.speaker for line in lines if line.speaker}),
            segments=json.dumps(list(_segments(resolved, span)), separators=(",", ":")),
            kind=lines[0].kind.value if lines else NARRATION,
            **span.fields(),
        )


def _segments(resolved: ResolvedScene, passage: TimedSpan) -> Iterator[dict[str, object]]:
    """As `Passage.segments` stores them. A segment that runs on into the next passage is cut in two."""
    first = bisect_right(resolved.segments, passage.start, key=lambda segment: segment.end)
    last = bisect_right(resolved.segments, passage.end - 1, key=lambda segment: segment.start)
    for segment in resolved.segments[first:last]:
        known = contacts(resolved, segment)
        stored = {
            "span": (max(segment.start, passage.start), min(segment.end, passage.end)),
            "weight": segment.weight,
            "is_speech": bool(resolved.lines_in(segment.start, segment.end)),
            "contacts": dict(sorted(known.items())),
            "possible": [who for who in segment.possible if who not in known],
            "unaware": segment.unaware,
            "unreal": segment.unreal,
        }
        yield {name: value for name, value in stored.items() if value}


def _passages(resolved: ResolvedScene) -> Iterator[list[Span]]:
    for paragraph in resolved.paragraphs:
        passage: list[Span] = []
        for span in (piece for whole in paragraph for piece in _pieces(resolved.scene.text, whole)):
            if passage and span[1] - passage[0][0] > _PASSAGE_CHARACTERS:
                yield passage
                passage = []
            passage.append(span)
        if passage:
            yield passage


def _pieces(text: str, sentence: Span) -> Iterator[Span]:
    """A sentence, cut at spaces if it is very long."""
    start, end = sentence
    while end - start > 2 * _PASSAGE_CHARACTERS:
        limit = start + _PASSAGE_CHARACTERS
        space = text.rfind(" ", start + 1, limit)
        yield start, space if space > 0 else limit
        start = space + 1 if space > 0 else limit
    yield start, end
