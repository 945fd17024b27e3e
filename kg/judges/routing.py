"""Which route answers a question: a linear classifier over its sentence embedding and its words.

`python -m training.routes` fits it. A second set of weights uses the words alone, for when the embedding
model has not been downloaded.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kg.judges.embeddings import embed
from kg.model.progress import Progress

WEIGHTS = Path(__file__).with_name("weights") / "routes.npz"
# What stands for each name and position, so that the route does not depend on them.
PERSON, THING, POSITION = "John", "Avalon", "chapter 5"
# The route of a question that the graph has no special answer for.
TEXT_ROUTE = "text"
_UNKNOWN_WORD = "?"
_OPENING_WORDS = 6
_LONG_QUESTION = 12


@dataclass(frozen=True, slots=True)
class Router:
    routes: list[str]
    # The words that questions are framed in. Any other counts as an unknown word.
    vocabulary: frozenset[str]
    # The words that come before what there is to know: "find out that".
    lead_words: frozenset[str]
    rows: dict[str, int]
    # A row for each word feature, and a column for each route.
    words_only: NDArray[np.float32]
    # The same, followed by a row for each dimension of the embedding.
    with_meaning: NDArray[np.float32]

    def chances(self, masked: str, vector: NDArray[np.float32] | None) -> dict[str, float]:
        rows = [self.rows[name] for name in word_features(masked, self.vocabulary) if name in self.rows]
        if vector is None:
            scores = self.words_only[rows].sum(axis=0)
        else:
            scores = self.with_meaning[rows].sum(axis=0) + vector @ self.with_meaning[len(self.rows) :]
        odds = np.exp(scores - scores.max())
        return dict(zip(self.routes, map(float, odds / odds.sum()), strict=True))


@cache
def router() -> Router:
    with np.load(WEIGHTS) as saved:
        return Router(
            saved["routes"].tolist(),
            frozenset(saved["vocabulary"].tolist()),
            frozenset(saved["lead_words"].tolist()),
            {name: row for row, name in enumerate(saved["features"].tolist())},
            saved["words_only"].astype(np.float32),
            saved["with_meaning"].astype(np.float32),
        )


def question_vector(masked: str, progress: Progress) -> NDArray[np.float32]:
    return np.asarray(embed([" ".join(question_words(masked))], None, progress)[0])


def question_words(text: str) -> list[str]:
    """In lower case, with "what's" and "doesn't" as two words each."""
    text = re.sub(r"\b(what|who|where|how|when)'?s\b", r"\1 is", text.lower())
    text = re.sub(r"\b(does|did|do|is|was|are|were|has|had|could|would)n'?t\b", r"\1 not", text)
    return re.findall(r"'s\b|[^\W_]+", text)


def word_features(masked: str, vocabulary: Collection[str]) -> set[str]:
    said = [word if word in vocabulary else _UNKNOWN_WORD for word in question_words(masked)]
    return set(_features(said))


def _features(said: list[str]) -> Iterator[str]:
    yield "bias"
    yield f"length {min(len(said), _LONG_QUESTION)}"
    for counted in (_UNKNOWN_WORD, PERSON.lower(), THING.lower(), POSITION.split()[0]):
        yield f"count {counted} {min(said.count(counted), 2)}"
    yield from said
    yield from (f"{a} {b}" for a, b in pairwise(["^", *said, "$"]))
    yield from ("^ " + " ".join(said[:length]) for length in range(2, _OPENING_WORDS))
    yield from (f"{said[0]} .. {word}" for word in said[1:_OPENING_WORDS])
