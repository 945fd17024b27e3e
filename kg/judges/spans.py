"""Extractive question answering: which words of a passage answer a question."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kg.judges.pair_models import ANSWER_FINDER, PairOutput
from kg.model.progress import SILENT, Progress

_MAX_ANSWER_TOKENS = 30


class AnswerSpan(NamedTuple):
    """The answer is `passage[start:end]`. The model prefers it to no answer if `score` is the higher."""

    start: int
    end: int
    score: float
    no_answer_score: float


def find_answers(question: str, passages: Sequence[str], progress: Progress = SILENT) -> list[AnswerSpan]:
    """The best span of each passage. Only its first 250 words or so are read."""
    return [*map(_best_span, ANSWER_FINDER.run([(question, passage) for passage in passages], progress))]


def _best_span(output: PairOutput) -> AnswerSpan:
    starts, ends = output.logits
    no_answer = float(starts[0] + ends[0])
    in_passage = np.flatnonzero([text == 1 for text in output.tokens.sequence_ids])
    if not in_passage.size:
        return AnswerSpan(0, 0, -math.inf, 0.0)
    lengths = in_passage - in_passage[:, None] + 1
    # A row for each first token, and a column for each last.
    scores = starts[in_passage, None] + ends[in_passage]
    scores[(lengths < 1) | (lengths > _MAX_ANSWER_TOKENS)] = -math.inf
    offsets = output.tokens.offsets
    first, last = np.unravel_index(scores.argmax(), scores.shape)
    start, end = offsets[in_passage[first]][0], offsets[in_passage[last]][1]
    return AnswerSpan(start, end, float(scores[first, last]), no_answer)
