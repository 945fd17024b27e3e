"""Tell which kind of change a clause asks for, by a linear model on its embedding and its stems."""

import re
import tomllib
from collections.abc import Sequence
from enum import StrEnum
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from kg.canon.base.terms import stem
from kg.judges.embeddings import embed
from kg.model.text import words

_RIDGE = 0.1
# The length of a clause's vector of stems, beside its embedding's 1.
_STEMS_WEIGHT = 0.6
# The targets are 0 and 1. In doubt, a change is searched for by meaning.
_LEAST_SCORE = 0.4
_MASKS = ("anna", "tom", "it", "paris")


class WhatIfKind(StrEnum):
    """The kind of change that a what-if question supposes."""

    REMOVE = "remove"
    KILL = "kill"
    MOVE = "move"
    RENAME = "rename"
    HAND_OVER = "hand_over"
    OTHER = "other"


def change_kind(clause: str) -> WhatIfKind:
    """The clause is masked as the examples in change_kinds.toml are."""
    stems, weights = _model()
    scores = _features([clause], stems)[0] @ weights
    return list(WhatIfKind)[int(scores.argmax())] if scores.max() >= _LEAST_SCORE else WhatIfKind.OTHER


@cache
def _model() -> tuple[list[str], NDArray[np.float64]]:
    """Ridge regression has a closed form, so it is fitted on first use and no weights are shipped."""
    listed = tomllib.loads((files(__package__) / "change_kinds.toml").read_text(encoding="utf-8"))
    examples = {text.strip(): kind for kind in WhatIfKind for text in listed[kind].split(";")}
    # A thing and a person are removed in the same words.
    removals = [text for text, kind in examples.items() if kind is WhatIfKind.REMOVE]
    examples |= {re.sub(r"\b(?:it|Anna)\b", _swapped, text): WhatIfKind.REMOVE for text in removals}
    stems = sorted(set().union(*map(_stems, examples)))
    features = _features(list(examples), stems)
    targets = np.array([[kind is other for other in WhatIfKind] for kind in examples.values()], np.float64)
    gram = features @ features.T + _RIDGE * np.eye(len(examples))
    return stems, features.T @ np.linalg.solve(gram, targets)


def _features(texts: Sequence[str], stems: Sequence[str]) -> NDArray[np.float64]:
    has = np.array([[one in found for one in stems] for found in map(_stems, texts)], np.float64)
    lengths = np.maximum(np.linalg.norm(has, axis=1, keepdims=True), 1)
    return np.hstack([embed(texts), _STEMS_WEIGHT * has / lengths])


def _stems(text: str) -> set[str]:
    return {stem(word) for word in words(text) if word not in _MASKS}


def _swapped(mask: re.Match[str]) -> str:
    return "Anna" if mask[0] == "it" else "it"
