"""Score every segment of a story against a topic by its words, so that the models need judge only a few."""

import json
import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kg.canon.base.terms import terms
from kg.canon.knowledge.segments import Mask, Segment, segment_index
from kg.canon.knowledge.topic import Keyword, Topic
from kg.canon.views.like_terms import like_terms
from kg.canon.views.view_filter import ViewFilter
from kg.reading.discourse.words import SAME_RELATION
from kg.reading.pronouns import FIRST_PERSON, SECOND_PERSON, THIRD_PERSON

# Made by `python -m training.knowledge`.
WEIGHTS = Path(__file__).with_name("shortlist_weights.json")

Scores = NDArray[np.float64]

# What a keyword or a name counts for, by how many segments away it is. Negative is earlier.
_KEYWORD_NEARBY = {-3: 0.4, -2: 0.6, -1: 0.7, 1: 0.6, 2: 0.5, 3: 0.3}
_KEYWORD_IN_PASSAGE = dict.fromkeys(range(-8, 7), 1.0)
_NAME_NEARBY = {**{-n: 0.95**n for n in range(1, 30)}, 1: 0.7, 2: 0.6, 3: 0.5}
_WE = frozenset(("we", "us", "our"))
_THEY = frozenset(("they", "them", "their"))
# Of the whole story, then of what one character knows: the best, and the first in each of a few scenes.
_MOST_OF_ALL, _MOST_BEST, _MOST_EARLY = 60, 6, 3
# In log odds: how far behind the best an early one may be.
_NEARLY = 1.5
# In segments. The weights were fitted to stories of this length.
_SHORT_STORY = 350


class WordMatch:
    """How much of a topic's names and keywords each segment has, from 0 to 1."""

    def __init__(self, view_filter: ViewFilter, topic: Topic) -> None:
        self._view_filter = view_filter
        self._topic = topic
        self._index = segment_index(view_filter)
        self._usable = self._index.in_hindsight(view_filter)
        self.names = [self._having(name, self._index.with_term) for name in topic.names]
        self.keywords = [self._having(keyword, self._index.with_term) for keyword in topic.keywords]
        total = self._usable.sum()
        # A word says more the fewer segments have it.
        self.worth = [math.log((total + 50) / (1 + (one >= 1).sum())) for one in self.keywords]
        # The more segments there are, the more of them match by accident.
        self.length = math.log(max(total / _SHORT_STORY, 1))

    def best(self, known: Mask) -> list[Segment]:
        """The likeliest to tell the topic among the `known` segments, in order."""
        ranked = [number for number in self.ranked if known[number]]
        near_best = (n for n in ranked[_MOST_BEST:] if self.scores[n] >= self.scores[ranked[0]] - _NEARLY)
        scenes = {self._index.scene_keys[number] for number in ranked[:_MOST_BEST]}
        early: dict[int, int] = {}
        for number in near_best:
            if (scene := self._index.scene_keys[number]) not in scenes:
                early.setdefault(scene, number)
        chosen = ranked[:_MOST_BEST] + sorted(early.values())[:_MOST_EARLY]
        return [self._index.segments[number] for number in sorted(chosen)]

    @cached_property
    def ranked(self) -> list[int]:
        """The numbers of the likeliest segments of the whole story, the best first."""
        numbers = np.flatnonzero(self.candidates)
        return [int(n) for n in numbers[np.argsort(-self.scores[numbers], kind="stable")[:_MOST_OF_ALL]]]

    @cached_property
    def candidates(self) -> Mask:
        if self.keywords:
            has_own = self._index.told | (self.features["rarity"] > 0)
            is_near = has_own & (self.features["keywords in the passage"] > 0)
        else:
            is_near = self.features["names"] > 0
        found: Mask = self._usable & self._index.stating & is_near
        return found & all(one.any() for one in self.names)

    @cached_property
    def scores(self) -> Scores:
        """Log odds of telling the topic, but for a constant."""
        weights = read_weights(WEIGHTS)
        return np.asarray(np.sum([weights[name] * one for name, one in self.features.items()], axis=0))

    @cached_property
    def features(self) -> dict[str, Scores]:
        # An answer often leaves its words to the question before it.
        around = [
            np.maximum(stated, self._having(keyword, self._index.with_unreal_term))
            for keyword, stated in zip(self._topic.keywords, self.keywords, strict=True)
        ]

        def rarity(having: Sequence[Scores]) -> Scores:
            return np.log1p(self._share(having, self.worth) * sum(self.worth))

        return {
            "rarity": rarity(self.keywords),
            "rarity nearby": rarity([self._spread(one, _KEYWORD_NEARBY) for one in around]),
            "exact keywords": self._share([np.floor(one) for one in self.keywords], self.worth),
            "keywords in the passage": self._share(
                [self._spread(one, _KEYWORD_IN_PASSAGE) for one in around], self.worth
            ),
            "names": self._share(self.names),
            "possible names": self._share([*map(self._possibly_meant, self._topic.names, self.names)]),
            "news": np.log(self._index.weights + 0.01) / 2,
            "told": self._index.told.astype(np.float64),
        }

    @cached_property
    def verbatim(self) -> Mask:
        """The segments that have every name and every word."""
        return np.asarray(np.all([one >= 1 for one in (*self.names, *self.keywords)], axis=0))

    def _share(self, having: Sequence[Scores], worth: Sequence[float] | None = None) -> Scores:
        return np.average(having, axis=0, weights=worth) if having else np.ones(len(self._usable))

    def _having(self, keyword: Keyword, with_term: Callable[[str], Mask]) -> Scores:
        wanted = terms(SAME_RELATION.get(keyword.text, keyword.text))
        having = np.zeros(len(self._usable))
        if not keyword.is_name:
            for term, likeness in like_terms(self._view_filter, self._index.texts.values(), keyword.text):
                having = np.maximum(having, likeness * with_term(term))
        if wanted:
            # The reader may have given the name to someone else, rightly or not.
            is_linked = keyword.entity and keyword.is_name and self._is_linked(keyword.entity)
            having[np.all([with_term(term) for term in wanted], axis=0)] = 0.9 if is_linked else 1
        if keyword.entity:
            having[self._index.mentioning(self._view_filter.cast.ids([keyword.entity]))] = 1
        return having * self._usable

    def _possibly_meant(self, name: Keyword, having: Scores) -> Scores:
        """Pronouns are often misread, so any that could stand for the name counts for something."""
        index, ids = self._index, self._view_filter.cast.ids(filter(None, [name.entity]))
        speaks, is_there = index.spoken_by(ids), index.known_to(ids)
        has_first = index.with_words(FIRST_PERSON | _WE)
        has_third = index.with_words({*THIRD_PERSON, *_THEY, *_WE})
        having = np.maximum(having, speaks & has_first & self._usable)
        recent = self._spread(having, _NAME_NEARBY)
        return np.asarray(
            np.maximum.reduce(
                [
                    having,
                    recent * np.where(has_third, 0.8, 0.45),
                    0.8 * (is_there & ~speaks & index.with_words(SECOND_PERSON)),
                    is_there * np.where(has_first | has_third, 0.6, 0.35),
                ]
            )
        )

    def _is_linked(self, entity: str) -> bool:
        return self._view_filter.cast.entities[entity].mentions > 0

    def _spread(self, having: Scores, nearby: Mapping[int, float]) -> Scores:
        """To the other segments of the same scene."""
        spread, scenes, sources = having.copy(), self._index.scene_keys, np.flatnonzero(having)
        for distance, share in nearby.items():
            here = sources[(sources >= distance) & (sources < len(having) + distance)]
            here = here[scenes[here - distance] == scenes[here]]
            spread[here - distance] = np.maximum(spread[here - distance], share * having[here])
        return spread


@cache
def read_weights(file: Path) -> dict[str, float]:
    return dict(json.loads(file.read_bytes()))
