"""Extractive question answering: which words of a passage answer a question."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from kg.judges.pair_models import ANSWER_FINDER, PairOutput
from kg.model.progress import SILENT, Progress

_MAX_ANSWER_TOKENS = 30
_SPANS_PER_PASSAGE = 3


class AnswerSpan(NamedTuple):
    """The answer is `passage[start:end]`. The model prefers it to no answer if `score` is the higher."""

    start: int
    end: int
    score: float
    no_answer_score: float


def find_answers(question: str, passages: Sequence[str], progress: Progress = SILENT) -> list[AnswerSpan]:
    """The best span of each passage."""
    empty = AnswerSpan(0, 0, -math.inf, 0.0)
    return [next(iter(found), empty) for found in find_answer_spans(question, passages, progress)]


def find_answer_spans(
    question: str, passages: Sequence[str], progress: Progress = SILENT
) -> list[list[AnswerSpan]]:
    """The best few spans of each passage that do not overlap. Only its first 250 words or so are read."""
    outputs = ANSWER_FINDER.run([(question, passage) for passage in passages], progress)
    return [list(_best_spans(output)) for output in outputs]


def _best_spans(output: PairOutput) -> Iterator[AnswerSpan]:
    starts, ends = output.logits
    no_answer = float(starts[0] + ends[0])
    in_passage = np.flatnonzero([text == 1 for text in output.tokens.sequence_ids])
    lengths = in_passage - in_passage[:, None] + 1
    # A row for each first token, and a column for each last.
    scores = starts[in_passage, None] + ends[in_passage]
    scores[(lengths < 1) | (lengths > _MAX_ANSWER_TOKENS)] = -math.inf
    offsets = output.tokens.offsets
    for _ in range(_SPANS_PER_PASSAGE):
        if not np.isfinite(scores).any():
            return
        first, last = np.unravel_index(scores.argmax(), scores.shape)
        start, end = offsets[in_passage[first]][0], offsets[in_passage[last]][1]
        yield AnswerSpan(start, end, float(scores[first, last]), no_answer)
        scores[: last + 1, first:] = -math.inf
