"""Rerank a shortlist, and have two models read the best of it: one writes answers, and one marks them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from kg.canon.ask.quotes import quote_around
from kg.canon.ask.shortlist import Shortlist
from kg.canon.base.terms import terms
from kg.canon.views.resolved_text import ResolvedText
from kg.judges import relevance, short_answers, spans
from kg.judges.short_answers import ShortAnswer
from kg.judges.spans import AnswerSpan
from kg.model.answers import Line
from kg.model.progress import Progress
from kg.model.text import Span

# Two short readings take less time than one long one, and each checks the other.
_GROUPS = 2
_GROUP_CHARACTERS = 1750
# The reranker misses some passages that the searches put first, so a place in the shortlist counts too.
_SHORTLIST_WEIGHT = 1.5


@dataclass(frozen=True, slots=True, eq=False)
class Source:
    """A window of the text, or one of the author's entries."""

    content: ResolvedText | Line
    # Its place in the shortlist, and its score from the reranker.
    rank: int
    relevance: float
    # The writer's attention on each of its characters, and the answer that it wrote from the group.
    attention: NDArray[np.float32]
    answer: ShortAnswer | None = None
    # The words that the second model marks as the answer. Like `answer`, None if the source was not read.
    mark: AnswerSpan | None = None

    @property
    def text(self) -> str:
        return self.content.text

    @property
    def marked_terms(self) -> list[str]:
        return terms(self.text[self.mark.start : self.mark.end]) if self.mark else []

    def sentences(self) -> list["Sentence"]:
        if isinstance(self.content, Line):
            return [Sentence(self, 0, len(self.text))]
        return [Sentence(self, *self.content.in_text(span)) for span in self.content.sentences()]


@dataclass(frozen=True, slots=True)
class Sentence:
    source: Source
    # In the source's text.
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def attention(self) -> float:
        return float(self.source.attention[self.start : self.end].sum())

    @property
    def mark(self) -> AnswerSpan | None:
        mark = self.source.mark
        return mark if mark and self.start <= mark.start < self.end else None

    def line(self, found: Shortlist, answer: Span | None = None) -> Line:
        """Its quote. A long one is cut around the answer, or else around the word with most attention."""
        content = self.source.content
        if isinstance(content, Line):
            return content
        peak = self.start + int(self.source.attention[self.start : self.end].argmax())
        span = content.in_scene(*(answer or (peak, peak + 1)))
        return Line("", 1, content.scene.cite(quote_around(content, span, found.weights)))


@dataclass(frozen=True, slots=True)
class CloseReading:
    found: Shortlist
    # One for each group, the best group first.
    answers: list[ShortAnswer]
    # All of the shortlist, the best first.
    sources: list[Source]
    sentences: list[Sentence]

    def marks_with(self, wanted: set[str]) -> list[AnswerSpan]:
        """The marked answers that have any of these terms."""
        return [one.mark for one in self.sources if one.mark and wanted.intersection(one.marked_terms)]


def read_closely(found: Shortlist, progress: Progress) -> CloseReading:
    contents: list[ResolvedText | Line] = [*found.entries, *found.windows]
    texts = [content.text for content in contents]
    scores = relevance.score_passages(found.as_sentence, texts, progress)
    best = sorted(range(len(texts)), key=lambda n: _SHORTLIST_WEIGHT * math.log1p(n) - scores[n])
    groups = list(_groups(best, texts))
    passages = [[texts[n][:_GROUP_CHARACTERS] for n in group] for group in groups]
    answers = short_answers.write_answers(found.as_sentence, passages, progress)
    marks = iter(spans.find_answers(found.as_sentence, [*chain.from_iterable(passages)], progress))
    sources = [
        Source(contents[n], n, scores[n], attention, answer, next(marks))
        for group, answer in zip(groups, answers, strict=True)
        for n, attention in zip(group, answer.attention, strict=True)
    ]
    sources += [
        Source(contents[n], n, scores[n], np.zeros(len(texts[n]), np.float32)) for n in best[len(sources) :]
    ]
    return CloseReading(found, answers, sources, [one for source in sources for one in source.sentences()])


def _groups(best: Sequence[int], texts: Sequence[str]) -> Iterator[list[int]]:
    waiting = list(best)
    for _ in range(_GROUPS):
        group, room = list[int](), _GROUP_CHARACTERS
        while waiting and (not group or len(texts[waiting[0]]) <= room):
            room -= len(texts[waiting[0]])
            group.append(waiting.pop(0))
        if group:
            yield group
