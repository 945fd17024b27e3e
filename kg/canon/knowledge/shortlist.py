"""Score every segment of a story against a topic by its words, so that the models need judge only a few."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from kg.canon.base.caches import cache_folder
from kg.canon.base.revision_cache import cached
from kg.canon.base.terms import terms
from kg.canon.knowledge.segments import Mask, Segment, segment_index
from kg.canon.knowledge.topic import Keyword, Topic
from kg.canon.views.view_filter import ViewFilter
from kg.judges.embeddings import embed

Scores = NDArray[np.float64]

# The cosines of two words at which they count for nothing, and for as much as the same word.
_UNRELATED, _SAME = 0.4, 0.9
# What a keyword or a name counts for, by how many segments away it is. Negative is earlier.
_KEYWORD_NEARBY = {-3: 0.4, -2: 0.5, -1: 0.6, 1: 0.5, 2: 0.3}
_NAME_NEARBY = {**{-n: 0.75 * 0.92**n for n in range(1, 16)}, 1: 0.5, 2: 0.4}
_NAMES_SHARE = 0.55
_LEAST_SCORE, _LEAST_NEWS = 0.1, 0.05
# Of the whole story, then of what one character knows: the best, and the first in each of a few scenes.
_MOST_OF_ALL, _MOST_BEST, _MOST_EARLY = 60, 8, 4
# In segments. The weights were fitted to stories of this length.
_SHORT_STORY = 350
_NEARLY = 0.7


class WordMatch:
    """How much of a topic's names and keywords each segment has, from 0 to 1."""

    def __init__(self, view_filter: ViewFilter, topic: Topic) -> None:
        self._view_filter = view_filter
        self._index = segment_index(view_filter)
        self._usable = self._index.in_hindsight(view_filter)
        self.names = [self._having(name) for name in topic.names]
        self.keywords = [self._having(keyword) for keyword in topic.keywords]
        total = self._usable.sum()
        # A word says more the fewer segments have it.
        self.worth = [math.log((total + 50) / (1 + (one >= 1).sum())) for one in self.keywords]
        # The more segments there are, the more of them match by accident.
        self.length = math.log(max(total / _SHORT_STORY, 1))

    def best(self, known: Mask) -> list[Segment]:
        """The likeliest to tell the topic among the `known` segments, in order."""
        ranked = [number for number in self._ranked if known[number]]
        near_best = (n for n in ranked[_MOST_BEST:] if self.scores[n] >= _NEARLY * self.scores[ranked[0]])
        scenes = {self._index.scene_keys[number] for number in ranked[:_MOST_BEST]}
        early: dict[int, int] = {}
        for number in near_best:
            if (scene := self._index.scene_keys[number]) not in scenes:
                early.setdefault(scene, number)
        chosen = ranked[:_MOST_BEST] + sorted(early.values())[:_MOST_EARLY]
        return [self._index.segments[number] for number in sorted(chosen)]

    @cached_property
    def scores(self) -> Scores:
        names = self.share([self._spread(one, _NAME_NEARBY) for one in self.names])
        if not self.keywords:
            return self.share(self.names) * self._usable * self._index.stating
        keywords = self.share([self._spread(one, _KEYWORD_NEARBY) for one in self.keywords], self.worth)
        news = np.maximum(self._index.weights, 0.001) ** 0.1 * self._index.stating
        found: Scores = (keywords + 0.1) * (1 - _NAMES_SHARE + _NAMES_SHARE * names) * news
        # Its neighbours' words are not enough, unless it is news of the same people.
        has_own = self.share(self.keywords) > 0
        has_own |= (self.share(self.names) > 0) & (self._index.weights >= _LEAST_NEWS) & bool(self.names)
        return found * (self._usable & has_own)

    @cached_property
    def verbatim(self) -> Mask:
        """The segments that have every name and every word."""
        return np.asarray(np.all([one >= 1 for one in (*self.names, *self.keywords)], axis=0))

    def share(self, having: Sequence[Scores], worth: Sequence[float] | None = None) -> Scores:
        return np.average(having, axis=0, weights=worth) if having else np.ones(len(self._usable))

    @cached_property
    def _ranked(self) -> list[int]:
        if not all(one.any() for one in self.names):
            return []
        best = np.argsort(-self.scores, kind="stable")[:_MOST_OF_ALL]
        return [int(number) for number in best if self.scores[number] >= _LEAST_SCORE]

    def _having(self, keyword: Keyword) -> Scores:
        wanted = terms(keyword.text)
        having = np.zeros(len(self._usable))
        if not keyword.is_name:
            for term, likeness in like_terms(self._view_filter, keyword.text):
                having = np.maximum(having, likeness * self._index.with_term(term))
        if wanted and not (keyword.entity and keyword.is_name and self._is_linked(keyword.entity)):
            having[np.all([self._index.with_term(term) for term in wanted], axis=0)] = 1
        if keyword.entity:
            having[self._index.mentioning(self._view_filter.cast.ids([keyword.entity]))] = 1
        return having * self._usable

    def _is_linked(self, entity: str) -> bool:
        return self._view_filter.cast.entities[entity].mentions > 0

    def _spread(self, having: Scores, nearby: dict[int, float]) -> Scores:
        spread, scenes = having.copy(), self._index.scene_keys
        for distance, share in nearby.items():
            moved = np.roll(having, -distance) * (np.roll(scenes, -distance) == scenes)
            spread = np.maximum(spread, share * moved)
        return spread


def like_terms(view_filter: ViewFilter, word: str) -> list[tuple[str, float]]:
    """The story's terms that are near a word in meaning, each with how near, from 0 to under 1."""
    vocabulary, folder = segment_index(view_filter).vocabulary, cache_folder(view_filter.story)
    vectors = cached(
        view_filter.story, "word vectors", lambda: embed([*vocabulary.values()], folder, view_filter.progress)
    )
    likeness = (vectors @ embed([word.lower()], folder)[0] - _UNRELATED) / (_SAME - _UNRELATED)
    known = list(vocabulary)
    return [(known[n], min(float(likeness[n]), 0.99)) for n in np.flatnonzero(likeness > 0)]
