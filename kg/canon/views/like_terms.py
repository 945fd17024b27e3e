"""The story's own terms that are near a word in meaning."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from kg.canon.base.caches import cache_folder
from kg.canon.base.revision_cache import cached
from kg.canon.base.terms import stem, terms
from kg.canon.views.view_filter import ViewFilter
from kg.judges.embeddings import embed
from kg.model.text import words

# The cosines of two words at which they count for nothing, and for as much as the same word.
_UNRELATED, _SAME = 0.4, 0.9
_MOST_REMEMBERED = 1_000

LikeTerms = list[tuple[str, float]]


def like_terms(view_filter: ViewFilter, texts: Iterable[str], word: str) -> LikeTerms:
    """Each with how near it is, from 0 to under 1. `texts` are those of all the story's scenes."""
    remembered: dict[str, LikeTerms] = cached(view_filter.story, "like terms", dict)
    if (found := remembered.get(word)) is None:
        known, vectors = cached(view_filter.story, "word vectors", lambda: _term_vectors(view_filter, texts))
        cosines = vectors @ embed([word.lower()], cache_folder(view_filter.story))[0]
        likeness = (cosines - _UNRELATED) / (_SAME - _UNRELATED)
        found = [(known[n], min(float(likeness[n]), 0.99)) for n in np.flatnonzero(likeness > 0)]
        if len(remembered) >= _MOST_REMEMBERED:
            remembered.clear()
        remembered[word] = found
    return found


def _term_vectors(view_filter: ViewFilter, texts: Iterable[str]) -> tuple[list[str], NDArray[np.float32]]:
    """Each term, and the vector of its shortest word."""
    said = sorted({word for text in texts for word in words(text)}, key=lambda word: (len(word), word))
    shortest = {stem(word): word for word in reversed(said) if terms(word)}
    return list(shortest), embed([*shortest.values()], cache_folder(view_filter.story), view_filter.progress)
