"""Any two sentences that the pair model takes to contradict each other. It needs no rule for their kind."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from kg.canon.derive.slips.detailed_story import DetailedStory
from kg.canon.derive.slips.found import FoundSide, FoundSlip
from kg.canon.derive.slips.sentence_pairs import entities_of, sentence_pairs
from kg.canon.derive.slips.suspects import Answers, DetailPair, Features, own_words
from kg.model.details import Aspect, Cue
from kg.model.slips import SlipKind

SENTENCE = "sentence"
PAIR_WEIGHTS = Path(__file__).with_name("pair_weights.json")
# The pair model reads one pair for each so many words, within these bounds.
_WORDS_FOR_A_PAIR, _FEWEST, _MOST = 30, 12, 80
# Beyond the most, it reads one more for each so many words.
_WORDS_FOR_ONE_MORE = 2_000
_WORDS_NAMED = 2


def clashing_sentences(story: DetailedStory) -> Iterator[DetailPair]:
    pairs, weights, length = sentence_pairs(story), _weights(), story.words.total
    count = min(max(length // _WORDS_FOR_A_PAIR, _FEWEST), _MOST) + length // _WORDS_FOR_ONE_MORE
    for earlier, later in pairs.best(weights, count):
        both = pairs.sentences[earlier], pairs.sentences[later]
        # Two ages are left to the check that can count the years between them.
        if not all(story.within(one.span, Aspect.AGE) for one in both):
            score = sum(weights[name] * value for name, value in pairs.features(earlier, later).items())
            yield _Sentences(story, SENTENCE, *both, score + weights["bias"])


@cache
def _weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(PAIR_WEIGHTS.read_bytes())
    return weights


@dataclass(eq=False)
class _Sentences(DetailPair):
    # The log of the odds that they share a matter, by their words alone.
    likeness: float

    def features(self) -> Features:
        return {
            "same matter": self.likeness / 4,
            "spoken": sum(one.has(Cue.SPOKEN) for one in self.both) / 2,
            "least weight": min(one.read.weight for one in self.both),
            "years pass": self.story.years_between(self.earlier.when, self.later.when) > 0,
        }

    @property
    def may_be_a_lie(self) -> bool:
        return any(one.has(Cue.SPOKEN) for one in self.both)

    def slip(self, answers: Answers, confidence: float) -> FoundSlip:
        later = entities_of(self.story, self.later)
        entity = next((one for one in entities_of(self.story, self.earlier) if one in later), None)
        kinds = [kind for kind in self.earlier.read.values if kind in self.later.read.values]
        # Numbers are terms too, but the book's words leave them out.
        shared = [term for term in self.shared_terms if term in self.story.words.uses]
        matter = ", ".join(shared[:_WORDS_NAMED] or kinds[:1])
        topic = f"two passages disagree ({matter})" if matter else "two passages disagree"
        summary = f"{self.story.name(entity)}: {topic}" if entity else topic.capitalize()
        sides = [FoundSide(own_words(one), [one.span]) for one in self.both]
        return FoundSlip(SlipKind.FACTS, entity, topic, summary, confidence, sides)
