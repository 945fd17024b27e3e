"""Which sentences of a passage only some plays show."""

from collections.abc import Iterator, Sequence

from kg.formats.twine.rendering import Run, TwineParagraph
from kg.model.manuscript import PARAGRAPH_BREAK, Voices
from kg.model.text import Span, sentence_spans


def conditional_voices(paragraphs: Sequence[TwineParagraph]) -> Voices:
    """For the text that these paragraphs make. Neighbouring sentences under one condition are one span."""
    optional: list[Span] = []
    mixed: list[Span] = []
    offset, above = 0, set[object]()
    for paragraph in paragraphs:
        for (start, end), runs in _sentences(paragraph):
            conditions = {*(run.condition for run in runs), paragraph.optional_passage} - {None}
            if len({run.condition for run in runs if run.condition and run.condition.rivalry}) > 1:
                mixed.append((offset + start, offset + end))
                conditions = set()
            elif conditions:
                first = optional.pop()[0] if conditions == above else offset + start
                optional.append((first, offset + end))
            above = {*conditions}
        offset += len(paragraph.text) + len(PARAGRAPH_BREAK)
    return Voices(conditional=tuple(mixed), optional=tuple(optional))


def _sentences(paragraph: TwineParagraph) -> Iterator[tuple[Span, list[Run]]]:
    """Each with the runs that it has words of."""
    text, placed, at = paragraph.text, [], 0
    if not paragraph.optional_passage and not any(run.condition for run in paragraph.runs):
        yield (0, len(text)), []
        return
    for run in paragraph.runs:
        # Markup that spans two runs comes off only in the whole, so a run may not be found as it is.
        if (start := text.find(run.text, at)) < 0:
            placed.append((at, len(text), run))
        else:
            placed.append((start, at := start + len(run.text), run))
    for first, last in sentence_spans(text, (0, len(text))):
        yield (first, last), [run for start, end, run in placed if start < last and first < end]
