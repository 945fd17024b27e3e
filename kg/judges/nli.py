"""Natural language inference: whether one sentence follows from another, or contradicts it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kg.judges.pair_models import NLI
from kg.model.progress import SILENT, Progress


class Chances(NamedTuple):
    """Three probabilities that sum to 1."""

    contradiction: float
    entailment: float
    neutral: float


def infer(pairs: Sequence[tuple[str, str]], progress: Progress = SILENT) -> list[Chances]:
    """For each premise and hypothesis, whether the hypothesis follows from the premise."""
    weights = (np.exp(output.logits.astype(float)) for output in NLI.run(pairs, progress))
    return [Chances(*(row / row.sum()).tolist()) for row in weights]
