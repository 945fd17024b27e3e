"""The chance that an answer is right, or that a sentence holds one. `training.answers` fits both."""

import json
import math
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Literal

from kg.judges import relevance

WEIGHTS = Path(relevance.__file__).with_name("weights") / "answers.json"


def chance(of: Literal["answer", "sentence"], features: Mapping[str, float]) -> float:
    score = sum(weight * features[name] for name, weight in _weights()[of].items())
    return (1 + math.tanh(score / 2)) / 2


@cache
def _weights() -> dict[str, dict[str, float]]:
    return dict(json.loads(WEIGHTS.read_text(encoding="utf-8")))
