"""The small linear models that come with the network, each a weight for every named feature."""

import math
from collections.abc import Mapping
from enum import StrEnum, auto
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter

from kg.reading.encoder import shipped

BIAS = "bias"
_LEAST_CHANCE = 0.02

Features = dict[str, float]


class LinearModel(StrEnum):
    """The shipped linear models. Each member's value names its weights file."""

    # Whether a name is a woman's. The features are the elements of the network's vector for the name.
    GENDER = auto()
    # Which words of a sentence to keep as a statement's wording.
    PHRASING = auto()
    # Whether a belief is only a suspicion.
    DOUBT = auto()
    # Whether a fact is right and stands alone, whether it matters, and whether an excerpt is worth keeping.
    RIGHT = auto()
    MAJOR = auto()
    EXCERPT = auto()
    # From the whole book: whether two names are one person's, a family tie holds, and someone is dead.
    ALIAS = auto()
    TIE = auto()
    DEATH = auto()
    # Whether a word tells of a mind, of someone's ignorance, or of something covert.
    MIND = auto()
    UNAWARE = auto()
    COVERT = auto()
    # Whether a segment is news.
    NEWS = auto()

    def file(self, folder: Path) -> Path:
        return folder / f"{self}.json"

    @property
    def weights(self) -> Mapping[str, float]:
        return _read(shipped.FOLDER, self)

    def chance(self, features: Mapping[str, float]) -> float:
        weights = self.weights
        score = weights[BIAS] + sum(weights.get(name, 0.0) * value for name, value in features.items())
        return (1 + math.tanh(score / 2)) / 2


def log(chance: float) -> float:
    """The logarithm of a chance, with a floor, for use as a feature."""
    return math.log(max(chance, _LEAST_CHANCE))


@cache
def _read(folder: Path, model: LinearModel) -> dict[str, float]:
    try:
        return TypeAdapter(dict[str, float]).validate_json(model.file(folder).read_bytes())
    except (OSError, ValueError) as error:
        raise shipped.unusable(model.file(folder)) from error
