"""The sentences that the reader filed under an entity. Nothing else is derived from them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

from kg.canon.base.terms import term_line
from kg.canon.derive.cast import Cast
from kg.canon.derive.timeline import TimedScene, TimedSpan, Timeline
from kg.graph import nodes
from kg.graph.rows import Row
from kg.model.ids import IdSeries
from kg.model.reading import ReadExcerpt, Reading
from kg.model.text import shorten
from kg.model.vocabulary import Category
from kg.runtime.memo import memoize_each, memoize_last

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
    ids = cast.entity_ids().by_key
    for scene, found in zip(timeline.scenes, reading.scenes, strict=True):
        yield from _filed(scene, found.excerpts, [ids.get(excerpt.entity) for excerpt in found.excerpts])


@memoize_each
def _filed(
    scene: TimedScene, excerpts: Sequence[ReadExcerpt], subjects: Sequence[str | None]
) -> Iterator[FiledExcerpt]:
    pairs = zip(excerpts, subjects, strict=True)
    for excerpt, subject in sorted(pairs, key=lambda pair: (pair[0].start, pair[0].words)):
        span = TimedSpan(scene, excerpt.start, excerpt.end)
        words = span.part(excerpt.words) or span
        if subject and words.quote:
            yield FiledExcerpt(subject, excerpt.category, span, words.quote, words.start, excerpt.weight)


@memoize_last
def excerpt_rows(excerpts: Sequence[FiledExcerpt]) -> Iterator[Row]:
    """`excerpts` are in reading order."""
    for scene, own in groupby(excerpts, attrgetter("span.scene")):
        yield from _rows_of_scene(scene, list(own))


@memoize_each
def _rows_of_scene(scene: TimedScene, excerpts: Sequence[FiledExcerpt]) -> Iterator[Row]:
    series = IdSeries("ex")
    for excerpt in excerpts:
        span = excerpt.span
        yield Row(
            nodes.Excerpt,
            id=series.next(excerpt.subject, scene.id, span.quote, excerpt.words),
            name=shorten(excerpt.words, _CAPTION),
            subject=excerpt.subject,
            category=excerpt.category.value,
            words=excerpt.words,
            words_start=excerpt.words_start,
            weight=round(excerpt.weight, 3),
            terms=term_line(span.quote or ""),
            **span.fields(),
        )
