"""The sentences that the reader filed under an entity. Nothing else is derived from them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from kg.canon.base.terms import term_line
from kg.canon.derive.cast import Cast
from kg.canon.derive.timeline import TimedSpan, Timeline
from kg.graph import nodes
from kg.graph.rows import Row
from kg.model.ids import IdSeries
from kg.model.reading import Reading
from kg.model.text import shorten
from kg.model.vocabulary import Category

_CAPTION = 80


@dataclass(frozen=True, slots=True, eq=False)
class FiledExcerpt:
    subject: str
    category: Category
    span: TimedSpan
    words: str
    words_start: int
    weight: float


def file_excerpts(reading: Reading, timeline: Timeline, cast: Cast) -> Iterator[FiledExcerpt]:
    for scene, found in zip(timeline.scenes, reading.scenes, strict=True):
        for excerpt in sorted(found.excerpts, key=lambda one: (one.start, one.words)):
            span = TimedSpan(scene, excerpt.start, excerpt.end)
            words = span.part(excerpt.words) or span
            if (subject := cast.id_of(excerpt.entity)) and words.quote:
                yield FiledExcerpt(subject, excerpt.category, span, words.quote, words.start, excerpt.weight)


def excerpt_rows(excerpts: Iterable[FiledExcerpt]) -> Iterator[Row]:
    series = IdSeries("ex")
    for excerpt in excerpts:
        span = excerpt.span
        yield Row(
            nodes.Excerpt,
            id=series.next(excerpt.subject, span.scene.id, span.quote, excerpt.words),
            name=shorten(excerpt.words, _CAPTION),
            subject=excerpt.subject,
            category=excerpt.category.value,
            words=excerpt.words,
            words_start=excerpt.words_start,
            weight=round(excerpt.weight, 3),
            terms=term_line(span.quote or ""),
            **span.fields(),
        )
