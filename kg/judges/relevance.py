"""Reranking: how well a passage answers a question."""

from collections.abc import Sequence

from kg.judges.pair_models import RERANKER
from kg.model.progress import SILENT, Progress


def score_passages(question: str, passages: Sequence[str], progress: Progress = SILENT) -> list[float]:
    """A logit for each passage, from about -11 for an unrelated one to about 11 for a plain answer."""
    outputs = RERANKER.run([(question, passage) for passage in passages], progress)
    return [float(output.logits[0]) for output in outputs]
