"""Find the days, dates and times that a scene's narration states."""

import re
from collections.abc import Iterator, Sequence

from kg.canon.concordance.measures import find_quantities
from kg.canon.knowledge.segments import Segment
from kg.judges.lexicon import MONTHS, WEEKDAYS, either
from kg.model.concordance import QuantityKind
from kg.model.text import Span

_PART_OF_DAY = "morning|afternoon|evening|night"
_NAMED_TIME = re.compile(
    rf"\b(?:(?-i:{either(WEEKDAYS)})(?: (?:{_PART_OF_DAY}))?"
    rf"|(?:in|early|late) (?-i:{MONTHS})"
    rf"|(?:the )?(?:next|following) (?:{_PART_OF_DAY}|day|week|month|year)"
    rf"|(?:that|one) (?:{_PART_OF_DAY})"
    r"|at (?:dawn|sunrise|noon|midday|sunset|dusk|midnight))\b",
    re.IGNORECASE,
)
# After a duration, it makes a time of it.
_OFFSET = re.compile(r" (?:later|earlier|afterwards?)\b")


def stated_times(segments: Sequence[Segment]) -> list[tuple[Segment, Span]]:
    """The first use of each wording, with its span in the scene. A name such as "Mr. Friday" is none."""
    found: dict[str, tuple[Segment, Span]] = {}
    for segment in (one for one in segments if not one.is_speech):
        text = segment.stated
        for first, last in time_spans(text):
            start, end = segment.start + first, segment.start + last
            if not any(a < end and start < b for a, b, _ in segment.mentions):
                found.setdefault(text[first:last].lower(), (segment, (start, end)))
    return list(found.values())


def time_spans(text: str) -> list[Span]:
    """In order. Those that overlap are joined."""
    spans: list[Span] = []
    for start, end in sorted((*_numbered_times(text), *(m.span() for m in _NAMED_TIME.finditer(text)))):
        if spans and start <= spans[-1][1]:
            spans[-1] = spans[-1][0], max(end, spans[-1][1])
        else:
            spans.append((start, end))
    return spans


def _numbered_times(text: str) -> Iterator[Span]:
    for (start, end), kind in find_quantities(text, (0, len(text))):
        if kind is QuantityKind.DATE:
            yield start, end
        elif kind is QuantityKind.DURATION and (offset := _OFFSET.match(text, end)):
            yield start, offset.end()
