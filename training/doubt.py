"""Fit the model that tells a suspicion from a firm belief, on the labelled beliefs."""

from collections.abc import Sequence

from kg.reading.claims.attribution import doubt_features
from kg.reading.encoder.scheme import STANCES, Stance
from training.acceptance import fit_linear
from training.examples import TrainingExample

_INVERSE_PENALTY = 3.0
_VERDICTS = {STANCES.index(Stance.BELIEVED): 0, STANCES.index(Stance.SUSPECTED): 1}


def fit_doubt(examples: Sequence[TrainingExample]) -> dict[str, float]:
    items = [
        {
            "source": example.passage.name,
            "verdict": _VERDICTS[query.stance],
            "features": doubt_features(example.parsed.tokens[query.token]),
        }
        for example in examples
        for query in example.queries
        if query.stance in _VERDICTS
    ]
    return fit_linear(items, least_verdict=1, inverse_penalty=_INVERSE_PENALTY)
