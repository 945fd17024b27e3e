"""Fit the gender of a name to the network's vector for it. The labelled pronouns give the answers."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from kg.judges.inference import in_parallel
from kg.reading.encoder import shipped
from kg.reading.encoder.linear import BIAS
from kg.reading.encoder.windows import cut, word_pieces
from training.examples import TrainingExample
from training.sheets import PRONOUNS

_INVERSE_PENALTY = 0.05
# One passage in this many is enough.
_STRIDE = 5


def fit_gender(examples: Sequence[TrainingExample], weights: Path) -> dict[str, float]:
    """A weight for each element of the vector. A positive score is female."""
    network = shipped.open_network(weights)
    found = in_parallel(lambda example: list(_names(example, network)), examples[::_STRIDE])
    vectors, females = map(np.array, zip(*(pair for pairs in found for pair in pairs), strict=True))
    model, half = LogisticRegression(C=_INVERSE_PENALTY, max_iter=500), len(females) // 2
    right = model.fit(vectors[:half], females[:half]).score(vectors[half:], females[half:])
    print(f"Gender of {len(females)} names' words: {right:.2f} right in one half, when fitted to the other.")
    model.fit(vectors, females)
    return {BIAS: model.intercept_[0], **{str(n): weight for n, weight in enumerate(model.coef_[0])}}


def _names(
    example: TrainingExample, network: shipped.OnnxNetwork
) -> Iterator[tuple[NDArray[np.float32], bool]]:
    tokens = example.parsed.tokens
    is_female = {
        letter: tokens[index].lower in PRONOUNS["she"]
        for index, letter in example.entity.items()
        if tokens[index].lower in PRONOUNS["he"] | PRONOUNS["she"]
        and example.passage.types[letter] == "person"
    }
    for window in cut(example.parsed, word_pieces(example.parsed, network.tokenizer), context=0):
        own = [
            t.index
            for t in window.tokens
            if t.index in example.names and example.entity[t.index] in is_female
        ]
        if own:
            vectors, _ = network.encoder.run(None, window.inputs())
            yield from ((vectors[window.row(index)], is_female[example.entity[index]]) for index in own)
