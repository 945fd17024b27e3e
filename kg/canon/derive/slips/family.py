"""Someone with two numbers of brothers, sisters or children, or with a thing that they were said to lack."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from kg.canon.derive.slips.detailed_story import DetailedStory
from kg.canon.derive.slips.details import SOMEONE, Detail
from kg.canon.derive.slips.found import FoundSlip
from kg.canon.derive.slips.suspects import Answers, DetailPair, Features, book_length, needed
from kg.judges.probes import Entails, Near, Probe
from kg.model.details import Aspect, Cue
from kg.model.text import counted

_EITHER_SEX = {"brother": "sibling", "sister": "sibling", "son": "child", "daughter": "child"}
_MOST_RIVALS = 4


def clashing_counts(story: DetailedStory) -> Iterator[DetailPair]:
    things = story.by_owner(Aspect.USE)
    for owner, counts in story.by_owner(Aspect.COUNT).items():
        # "His two younger brothers" may not be all of them.
        for exact in (
            one for one in counts if not one.has(Cue.AT_LEAST) and set(one.read.modifiers) <= {"only"}
        ):
            if exact.has(Cue.RELATIVE):
                check, rivals = "family", (one for one in counts if _exceeds(one, exact))
            elif exact.value == "0":
                owned = (one for one in things.get(owner, ()) if not one.has(Cue.INDEFINITE))
                check, rivals = "lack", (one for one in owned if one.read.noun == exact.read.noun)
            else:
                continue
            for rival in islice(filter(exact.is_apart_from, rivals), _MOST_RIVALS):
                earlier, later = sorted((exact, rival), key=lambda one: one.when)
                # "Had a daughter", after "had no children", tells of a birth.
                if not (
                    rival is later
                    and rival.has(Cue.INDEFINITE)
                    and rival.read.noun in ("son", "daughter", "child")
                ):
                    yield _Counts(story, check, earlier, later, exact)


def _exceeds(detail: Detail, limit: Detail) -> bool:
    is_counted = limit.read.noun in (detail.read.noun, _EITHER_SEX.get(detail.read.noun))
    return is_counted and int(detail.value) > int(limit.value)


def _plural(noun: str) -> str:
    return "children" if noun == "child" else f"{noun}s"


def _has(detail: Detail) -> str:
    """ "has no brothers", "has a sister"."""
    noun = detail.read.noun
    if detail.value == "0":
        return f"has no {_plural(noun)}"
    if detail.has(Cue.AT_LEAST) or not detail.value:
        return f"has {_plural(noun)}" if detail.has(Cue.PLURAL) else f"has a {noun}"
    return f"has {counted(int(detail.value), noun, _plural(noun))}"


@dataclass(eq=False)
class _Counts(DetailPair):
    # The one of the two that gives the lower number.
    limit: Detail

    def features(self) -> Features:
        is_gained = self.limit is self.earlier and self.limit.read.noun not in (
            "brother",
            "sister",
            "sibling",
        )
        return super().features() | {
            "may have been gained": is_gained,
            "gained over years": is_gained
            and self.story.years_between(self.earlier.when, self.later.when) > 0,
            # "Her two daughters" may be the two who are there, which a long book has more occasion for.
            "may be some only": book_length(self.story) * (not self.limit.has(Cue.ASSERTED)),
            "none": self.limit.value == "0",
            "limit is stated": self.limit.has(Cue.ASSERTED),
            "by pronoun": math.fsum(one.has(Cue.BY_PRONOUN) for one in self.both) / 2,
        }

    def probes(self) -> dict[str, Probe]:
        probes: dict[str, Probe] = {
            str(n): Entails(one.sentence_text(), f"{SOMEONE} {_has(one)}.") for n, one in enumerate(self.both)
        }
        if self.check == "lack":
            probes["solid"] = Near(self.limit.read.noun, ("car", "telephone", "dog", "watch", "gun", "boat"))
        return probes

    def answered(self, answers: Answers) -> Features:
        return {"both say so": min(answers["0"], answers["1"]), "solid": needed(answers.get("solid", 1))}

    def slip(self, answers: Answers, confidence: float) -> FoundSlip:
        sides = (f"{self.story.name(self.owner)} {_has(one)}" for one in self.both)
        return self.differing(self.owner, f"number of {_plural(self.limit.read.noun)}", sides, confidence)
