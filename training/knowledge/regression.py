"""Logistic regression over named features, and the file that holds its weights."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from kg.reading.encoder.linear import BIAS, Features


def fit_weights(features: Sequence[Features], labels: Sequence[bool], strength: float) -> dict[str, float]:
    names = DictVectorizer()
    model = LogisticRegression(C=strength, max_iter=2000).fit(names.fit_transform(features), labels)
    return dict(zip([BIAS, *names.feature_names_], [*model.intercept_, *model.coef_[0]], strict=True))


def write_weights(file: Path, weights: Mapping[str, float]) -> None:
    rounded = {str(name): round(float(weight), 2) for name, weight in weights.items()}
    file.write_text(json.dumps(rounded, indent=0, sort_keys=True) + "\n")
