"""An age that does not fit an earlier one and the years that have passed."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from kg.canon.derive.slips.detailed_story import DetailedStory
from kg.canon.derive.slips.details import SOMEONE
from kg.canon.derive.slips.found import FoundSlip
from kg.canon.derive.slips.suspects import Answers, DetailPair, Features, book_length, pairs_by_key
from kg.judges.probes import Entails, Probe
from kg.model.details import Aspect, Cue

_UNTOLD_YEARS = 3


def clashing_ages(story: DetailedStory) -> Iterator[DetailPair]:
    ages = (one for one in story.of(Aspect.AGE) if one.owner and not one.has(Cue.UNREAL, Cue.NEGATED))
    for a, b in pairs_by_key(ages, lambda one: [(one.owner, one.read.noun)]):
        passed, grown = story.years_between(a.when, b.when), int(b.value) - int(a.value)
        # A birthday may fall on either side, and in a novel years go by untold.
        most = passed + 1 + _UNTOLD_YEARS * book_length(story)
        if grown < 0 or (passed < math.inf and not passed - 1 <= grown <= most):
            yield _Ages(story, "age", a, b, grown, passed)


@dataclass(eq=False)
class _Ages(DetailPair):
    grown: int
    passed: float

    def features(self) -> Features:
        # "When she was nine" is an age at some event, which clashes only with another at the same event.
        then = [
            one.has(Cue.SUBORDINATE, Cue.PERFECT) or one.read.cues >= {Cue.SPOKEN, Cue.PAST}
            for one in self.both
        ]
        return super().features() | {
            "younger than before": self.grown < 0,
            "younger than the years allow": self.grown < self.passed and self.passed > 0,
            "older with no years told": self.grown > 0 and self.passed == 0,
            "older in a long book": book_length(self.story) * (self.grown > self.passed),
            "one is of another time": 2 * (then[0] != then[1]),
            "both are of another time": all(then),
            "same other time": all(then) and bool(self.shared_terms),
            "far apart in size": abs(self.grown - min(self.passed, 99)) > 15,
        }

    def probes(self) -> dict[str, Probe]:
        whose = f"{SOMEONE}'s {self.earlier.read.noun}" if self.earlier.read.noun else SOMEONE
        return {
            str(n): Entails(one.sentence_text(), f"{whose} is {one.value} years old.")
            for n, one in enumerate(self.both)
        }

    def answered(self, answers: Answers) -> Features:
        return {"both say so": min(answers.values())}

    def slip(self, answers: Answers, confidence: float) -> FoundSlip:
        noun, name = self.earlier.read.noun, self.story.name(self.owner)
        whose = f"{name}'s {noun}" if noun else name
        later = f", {self.passed:.0f} years later" if 1 < self.passed < math.inf else ""
        sides = (f"{whose} is {self.earlier.value}", f"{whose} is {self.later.value}{later}")
        return self.differing(self.owner, f"{noun}'s age" if noun else "age", sides, confidence)
