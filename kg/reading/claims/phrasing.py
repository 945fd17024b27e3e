"""Choose which words of a sentence make a statement's wording.

The network gives each word its own chance, and taken one by one they may end on "of" or lose an object.
So every choice among the doubtful words is scored whole, with a weight for each way of cutting the sentence.
training/phrasing.py fits the weights.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from kg.reading.encoder.marks import Mark
from kg.reading.tokens import Token

_MOST_DOUBTFUL = 10
_LEAST_DOUBT = 0.01

Floats = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class WordingOptions:
    """Every way to choose a statement's words from its sentence, with the features of each."""

    words: list[Token]
    # A row for each option and a column for each word: 1 where it is kept.
    kept: Floats
    # A row for each option and a column for each of the named features.
    features: Floats
    names: list[str]


def best_words(
    tokens: Sequence[Token], mark: Mark, weights: Mapping[str, float]
) -> tuple[list[Token], float]:
    """The likeliest choice, and its chance."""
    found = options(tokens, mark)
    scores = (found.features * np.array([weights.get(name, 0.0) for name in found.names], np.float32)).sum(1)
    best = int(scores.argmax())
    kept = [word for word, is_kept in zip(found.words, found.kept[best], strict=True) if is_kept]
    return kept, float(1 / np.exp(scores - scores[best]).sum())


def options(tokens: Sequence[Token], mark: Mark) -> WordingOptions:
    anchor, given = tokens[mark.anchor], dict(mark.wording) | {mark.anchor: 1.0}
    words = [token for token in anchor.sentence.tokens if token is anchor or is_word(token)]
    chances = np.array([given.get(word.index, 0.0) for word in words], np.float32)
    doubt = np.minimum(chances, 1 - chances)
    doubtful = np.argsort(-doubt, kind="stable")[: min(_MOST_DOUBTFUL, (doubt >= _LEAST_DOUBT).sum())]
    choices = _every_choice(len(doubtful))
    kept = np.tile((chances >= 0.5).astype(np.float32), (len(choices), 1))
    kept[:, doubtful] = choices
    column, varying = {word: n for n, word in enumerate(words)}, {words[n] for n in doubtful}
    cuts = [cut for cut in _cuts(words, anchor) if cut[1] in varying or cut[2] in varying]
    is_cut = kept[:, [column[cut[1]] for cut in cuts]] * (1 - kept[:, [column[cut[2]] for cut in cuts]])
    odds = np.log(chances[doubtful] / (1 - chances[doubtful]))
    features = np.column_stack([(choices * odds).sum(1), choices.sum(1), is_cut])
    return WordingOptions(words, kept, features, ["log odds", "length", *(cut[0] for cut in cuts)])


def is_word(token: Token) -> bool:
    return any(map(str.isalnum, token.text))


@cache
def _every_choice(size: int) -> Floats:
    return (np.arange(2**size)[:, None] >> np.arange(size) & 1).astype(np.float32)


def _cuts(words: list[Token], anchor: Token) -> Iterator[tuple[str, Token, Token]]:
    """Yield (feature name, kept word, dropped word) for each pair of neighbours in the text or the parse."""
    inside = set(words)
    for word in words:
        side = "before" if word.index < anchor.index else "after"
        if word.head is not word and word.head in inside:
            yield f"drops {word.dep} {side}", word.head, word
            yield f"drops the head of {word.dep} {side}", word, word.head
            if word.dep == "conj" and (joint := word.head.child("cc")) in inside and joint:
                yield "drops and", word, joint
                yield "drops what follows and", joint, word
    for left, right in pairwise(words):
        side = "before" if right.index <= anchor.index else "after"
        if right.index - left.index > 1:
            yield f"stops at a mark {side}", left, right
            yield f"starts at a mark {side}", right, left
        else:
            yield f"stops after {left.tag} {side}", left, right
            yield f"stops before {right.pos} {side}", left, right
            yield f"starts at {right.pos} {side}", right, left
            yield f"starts after {left.pos} {side}", right, left
