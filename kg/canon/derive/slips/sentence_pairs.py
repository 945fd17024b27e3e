"""Score each pair of a story's weightiest sentences by how likely the two are to share a matter."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from kg.canon.derive.slips.detailed_story import DetailedStory
from kg.canon.derive.slips.details import Detail
from kg.model.details import Aspect, Cue

# The time and the memory grow with the square of this.
_MOST_SENTENCES = 1_500

Matrix = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class SentencePairs:
    """The sentences are in the order in which things happen. A pair is an earlier index and a later one."""

    sentences: Sequence[Detail]
    # Features of a pair, and features of one sentence, which add up over the two.
    of_pairs: dict[str, Matrix]
    of_sentences: dict[str, Matrix]

    def features(self, earlier: int, later: int) -> dict[str, float]:
        return {name: float(values[earlier, later]) for name, values in self.of_pairs.items()} | {
            name: float(values[earlier] + values[later]) for name, values in self.of_sentences.items()
        }

    def best(self, weights: dict[str, float], count: int) -> list[tuple[int, int]]:
        """The pairs that lie apart and have the highest weighted sum of features, the highest first."""
        own = sum(weights[name] * values for name, values in self.of_sentences.items())
        scores = np.add.outer(own, own)
        for name, values in self.of_pairs.items():
            scores += weights[name] * values
        for row, first in zip(scores, self.first_apart(), strict=True):
            row[:first] = -np.inf
        flat = scores.ravel()
        least = np.partition(flat, -count)[-count] if count < len(flat) else -np.inf
        chosen = np.flatnonzero((flat >= least) & (flat > -np.inf))
        return [
            divmod(int(at), len(scores)) for at in chosen[np.argsort(-flat[chosen], kind="stable")][:count]
        ]

    def first_apart(self) -> list[int]:
        """For each sentence: the first later one that lies apart from it."""
        firsts, later = [], 0
        for index, one in enumerate(self.sentences):
            later = max(later, index + 1)
            while later < len(self.sentences) and not one.is_apart_from(self.sentences[later]):
                later += 1
            firsts.append(later)
        return firsts


def sentence_pairs(story: DetailedStory) -> SentencePairs:
    weightiest = sorted(story.of(Aspect.SENTENCE), key=lambda one: -one.read.weight)[:_MOST_SENTENCES]
    sentences = sorted(weightiest, key=attrgetter("when"))
    entities = [entities_of(story, one) for one in sentences]
    kinds = [one.read.values for one in sentences]
    words = _shared([one.read.terms for one in sentences])
    about = _shared(entities)
    matters = _shared([(a, b) for a in ours for b in own] for ours, own in zip(entities, kinds, strict=True))
    of_pairs = {
        "rare words in common": np.minimum(words, 2),
        "a rare word in common": np.minimum(words, 0.6),
        "entities in common": np.minimum(about, 0.7),
        "an entity in common": np.minimum(about, 0.1) * 10,
        "kinds in common": np.minimum(_shared(kinds), 0.6),
        "an entity's kinds in common": np.minimum(matters, 0.7),
    }
    of_sentences = {
        "weight": [math.sqrt(one.read.weight) for one in sentences],
        "words": [math.log(len(one.read.terms)) for one in sentences],
        "entities": [min(len(own), 3) for own in entities],
        "kinds": [min(len(own), 4) for own in kinds],
        "in speech": [one.has(Cue.SPOKEN) for one in sentences],
        "denies": [one.has(Cue.NEGATED) for one in sentences],
    }
    arrays = {name: np.array(values, np.float32) for name, values in of_sentences.items()}
    return SentencePairs(sentences, of_pairs, arrays)


def entities_of(story: DetailedStory, sentence: Detail) -> list[str]:
    """The one that the reader takes it to be about, and those that it mentions."""
    keys = [sentence.owner, *sentence.scene.mentioned_in(*sentence.read.sentence)]
    return list(dict.fromkeys(story.who(key) for key in keys if key))


def _shared(keys: Iterable[Iterable[Hashable]]) -> Matrix:
    """For each pair of sentences: the summed rarity of their common keys. The rarest counts 0.63."""
    holders, size = defaultdict(list), 0
    for size, own in enumerate(keys, 1):
        for key in own:
            holders[key].append(size - 1)
    shared = np.zeros((size, size), np.float32)
    for indexes in holders.values():
        if len(indexes) > 1:
            shared[np.ix_(indexes, indexes)] += 1 / math.log2(1 + len(indexes))
    return shared
