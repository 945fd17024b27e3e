"""An age that does not fit an earlier one and the years that have passed."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from kg.canon.derive.slips.detailed_story import DetailedStory
from kg.canon.derive.slips.details import SOMEONE, Detail
from kg.canon.derive.slips.found import FoundSlip
from kg.canon.derive.slips.suspects import Answers, DetailPair, Features, book_length, pairs_by_key
from kg.judges.probes import Entails, Probe
from kg.model.details import Aspect, Cue

_UNTOLD_YEARS = 3
# "Ten years ago" dates an age that is within this many characters of it,
_BESIDE = 120
# or one that shares words of this `DetailedStory.rarity` with it.
_LEAST_RARITY = 0.4


def clashing_ages(story: DetailedStory) -> Iterator[DetailPair]:
    ages = (one for one in story.of(Aspect.AGE) if one.owner and not one.has(Cue.UNREAL, Cue.NEGATED))
    for a, b in pairs_by_key(ages, lambda one: [(one.owner, one.read.noun)]):
        passed, grown = story.years_between(a.when, b.when), int(b.value) - int(a.value)
        # A birthday may fall on either side, and in a novel years go by untold.
        most = passed + 1 + _UNTOLD_YEARS * book_length(story)
        if grown < 0 or (passed < math.inf and not passed - 1 <= grown <= most):
            yield _Ages(story, "age", a, b, grown, passed)
    yield from _against_years_ago(story)


def _is_at_an_event(age: Detail) -> bool:
    """ "When she was nine" clashes only with another age at the same event."""
    is_past_in_speech = age.read.cues >= {Cue.SPOKEN, Cue.PAST}
    return is_past_in_speech or age.has(Cue.SUBORDINATE, Cue.PERFECT, Cue.DATED)


def _against_years_ago(story: DetailedStory) -> Iterator[DetailPair]:
    """She was nine at an event, it was ten years ago, and she is thirty."""
    agos = [one for one in story.of(Aspect.COUNT) if one.has(Cue.AGO) and one.read.noun == "year"]
    for ages in story.by_owner(Aspect.AGE).values():
        own = [one for one in ages if not one.read.noun and not one.has(Cue.UNREAL, Cue.NEGATED)]
        for then in own:
            dating = (one for one in agos if _is_same_event(story, one, then))
            if (ago := next(dating, None)) is None or not (_is_at_an_event(then) or then.has(Cue.PAST)):
                continue
            for now in (one for one in own if one is not then and not _is_at_an_event(one)):
                grown = int(now.value) - int(then.value)
                is_same_time = story.years_between(*sorted((ago.when, now.when))) == 0
                if is_same_time and grown and abs(grown - int(ago.value)) > 1:
                    yield _Ages(story, "age", then, now, grown, int(ago.value), ago)


def _is_same_event(story: DetailedStory, ago: Detail, age: Detail) -> bool:
    is_beside = ago.scene is age.scene and abs(ago.read.word[0] - age.read.word[0]) <= _BESIDE
    shared = set(ago.read.terms).intersection(age.read.terms) - {"year", "old"}
    return is_beside or (_is_at_an_event(age) and story.rarity(shared) >= _LEAST_RARITY)


@dataclass(eq=False)
class _Ages(DetailPair):
    grown: int
    passed: float
    # What says how long ago the earlier age was, if the years did not pass in the narration.
    ago: Detail | None = None

    def features(self) -> Features:
        then = [_is_at_an_event(one) and not self.ago for one in self.both]
        return super().features() | {
            "younger than before": self.grown < 0,
            "younger than the years allow": self.passed > 0
            and (self.grown < self.passed or self.ago is not None),
            "older with no years told": self.grown > 0 and self.passed == 0,
            "older in a long book": book_length(self.story) * (self.grown > self.passed and not self.ago),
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
        found = self.differing(self.owner, f"{noun}'s age" if noun else "age", sides, confidence)
        if self.ago and not found.cites(self.ago.span):
            first, second = found.sides
            return replace(found, sides=[replace(first, spans=[*first.spans, self.ago.span]), second])
        return found
