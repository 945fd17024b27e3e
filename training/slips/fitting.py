"""A logistic regression with a weight for each check and feature, which never points the wrong way.

The penalty draws a weight towards that of the same feature in the other checks, and that towards its
known direction.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from kg.canon.derive.slips.suspects import Features
from training.slips.directions import DIRECTIONS, LEAST_WEIGHTS

# The weight that a feature of known direction has before any example is seen.
_PRIOR = 2.0
_PENALTY, _PENALTY_ON_BIAS = 0.4, 0.02


class Row(NamedTuple):
    check: str
    features: Features
    is_slip: bool
    # How much it counts.
    weight: float


def fit(rows: Sequence[Row]) -> dict[str, dict[str, float]]:
    """For each check, the weight of each feature."""
    keys = sorted({(row.check, name) for row in rows for name in row.features})
    column, names = {key: index for index, key in enumerate(keys)}, sorted({name for _, name in keys})
    cells = [
        (v, at, column[row.check, name]) for at, row in enumerate(rows) for name, v in row.features.items()
    ]
    values, *places = zip(*cells, strict=True)
    features = csr_array((np.array(values, float), places), shape=(len(rows), len(keys)))
    labels, counts = np.array([row.is_slip for row in rows]), np.array([row.weight for row in rows])
    group = np.array([names.index(name) for _, name in keys])
    signs = np.array([DIRECTIONS.get(name, 0) for _, name in keys])
    penalty = np.array([_PENALTY_ON_BIAS if name == "bias" else _PENALTY for _, name in keys])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores, offsets = features @ weights, weights - _PRIOR * signs
        # The best shared offset, if it has the same penalty as a check's own.
        shared = (np.bincount(group, offsets) / (np.bincount(group) + 1))[group]
        fitted = counts @ (np.logaddexp(0, scores) - labels * scores)
        gradient = features.T @ (counts * (expit(scores) - labels)) + penalty * (offsets - shared)
        return fitted + penalty @ (offsets * (offsets - shared)) / 2, gradient

    least = [LEAST_WEIGHTS.get(name, 0.0) for _, name in keys]
    bounds = [
        (size if sign > 0 else None, -size if sign < 0 else None)
        for sign, size in zip(signs, least, strict=True)
    ]
    best = minimize(loss, _PRIOR * signs, jac=True, method="L-BFGS-B", bounds=bounds).x
    weights: dict[str, dict[str, float]] = {check: {} for check, _ in keys}
    for (check, name), weight in zip(keys, best, strict=True):
        weights[check][name] = round(float(weight), 2)
    return weights
