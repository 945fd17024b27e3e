"""Someone who is "he" in one scene and "she" in another."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from kg.canon.derive.slips.detailed_story import DetailedStory
from kg.canon.derive.slips.details import Detail
from kg.canon.derive.slips.found import FoundSlip
from kg.canon.derive.slips.suspects import Answers, DetailPair, Features
from kg.judges.probes import Probe
from kg.model.details import Aspect, Cue
from kg.model.names import FEMALE

# In characters.
_NEAR = 400


def clashing_pronouns(story: DetailedStory) -> Iterator[DetailPair]:
    """By the name as it is written, since "Mr. Ash" and "Mrs. Ash" may have been read as one."""
    by_name: dict[str, dict[str, list[Detail]]] = defaultdict(lambda: defaultdict(list))
    for detail in story.of(Aspect.GENDER):
        if detail.owner:
            by_name[detail.read.noun][detail.value].append(detail)
    for genders in (genders for genders in by_name.values() if len(genders) == 2):
        rare, usual = sorted(genders.values(), key=_weight)
        mixed = {one.scene for one in usual}
        if unmixed := [one for one in rare if one.scene not in mixed]:
            best = [max(own, key=lambda one: one.read.weight) for own in (usual, unmixed)]
            earlier, later = sorted(best, key=lambda one: one.when)
            # With few pronouns of either gender, the later ones are the slip.
            odd_one = best[1] if _weight(usual) > 2 * _weight(rare) else later
            yield _Pronouns(story, "gender", earlier, later, odd_one, _weight(unmixed))


def _weight(details: list[Detail]) -> float:
    return sum(one.read.weight for one in details)


@dataclass(eq=False)
class _Pronouns(DetailPair):
    # The one of the two that has the rarer gender.
    odd_one: Detail
    # How many pronouns of that gender point at the name.
    rare: float

    def features(self) -> Features:
        return {
            "guessed": self.odd_one.has(Cue.GUESSED),
            "spoken": any(one.has(Cue.SPOKEN) for one in self.both),
            "in the name's clause": sum(one.owner == one.doer for one in self.both) / 2,
            "rare pronouns": math.log(1 + self.rare),
            "someone else is near": self._has_rival(self.odd_one),
        }

    def _has_rival(self, detail: Detail) -> bool:
        """Another of the pronoun's gender is mentioned shortly before it."""
        at = detail.read.word[0]
        near = map(self.story.who, detail.scene.mentioned_in(max(at - _NEAR, 0), at))
        return any(key != detail.owner and self.story.gender(key) == detail.value for key in near)

    def probes(self) -> dict[str, Probe]:
        return {}

    def slip(self, answers: Answers, confidence: float) -> FoundSlip:
        sides = (f'{one.read.noun} is "{"she" if one.value == FEMALE else "he"}"' for one in self.both)
        return self.differing(self.owner, "gender", sides, confidence)
