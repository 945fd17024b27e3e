"""Fit the last stage, which accepts facts and excerpts, to the verdicts in judged/."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from kg.reading.encoder import shipped
from kg.reading.encoder.linear import BIAS, Features, LinearModel
from training.export import write_linear_model
from training.sheets import FOLDER

# Scikit-learn's C, for the judged candidates and for those marked by a story's key.
_INVERSE_PENALTY, _INVERSE_PENALTY_FOR_KEYED = 0.3, 1.0

Item = dict[str, Any]


def fit_acceptance() -> Iterator[tuple[LinearModel, dict[str, float]]]:
    """Each model and its weights. JUDGING.md defines the verdicts."""
    facts = _judged(LinearModel.RIGHT)
    yield LinearModel.RIGHT, fit_linear(facts, least_verdict=1)
    yield LinearModel.MAJOR, fit_linear([one for one in facts if one["verdict"]], least_verdict=2)
    yield LinearModel.EXCERPT, fit_linear(_judged(LinearModel.EXCERPT), least_verdict=2)
    for model in (LinearModel.ALIAS, LinearModel.TIE, LinearModel.DEATH):
        yield model, fit_linear(_judged(model), least_verdict=1, inverse_penalty=_INVERSE_PENALTY_FOR_KEYED)


def judged_file(model: LinearModel) -> Path:
    return FOLDER / "judged" / f"{model}.jsonl"


def rounded(features: Features) -> Features:
    return {name: round(float(value), 2) for name, value in features.items() if value}


def _judged(model: LinearModel) -> list[Item]:
    return [json.loads(line) for line in judged_file(model).read_text(encoding="utf-8").splitlines()]


def fit_linear(
    items: list[Item], least_verdict: int, inverse_penalty: float = _INVERSE_PENALTY
) -> dict[str, float]:
    names = DictVectorizer()
    features = names.fit_transform(one["features"] for one in items)
    verdicts = np.array([one["verdict"] >= least_verdict for one in items])
    model = LogisticRegression(C=inverse_penalty, max_iter=2000)
    sources = [one["source"] for one in items]
    chances = cross_val_predict(
        model, features, verdicts, groups=sources, cv=GroupKFold(5), method="predict_proba"
    )[:, 1]
    print(f"{len(items)} judged, {verdicts.mean():.2f} with {least_verdict} or more. On other books:")
    for least in (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9):
        if len(kept := verdicts[chances >= least]):
            print(f"  at {least:.2f}: precision {kept.mean():.2f}, recall {kept.sum() / verdicts.sum():.2f}")
    model.fit(features, verdicts)
    return dict(zip([BIAS, *names.feature_names_], [*model.intercept_, *model.coef_[0]], strict=True))


if __name__ == "__main__":
    for fitted in fit_acceptance():
        write_linear_model(shipped.FOLDER, *fitted)
