"""Someone who does what they were said to be unable to do, or never to have done."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from kg.canon.derive.slips.detailed_story import DetailedStory
from kg.canon.derive.slips.details import SOMEONE, Detail
from kg.canon.derive.slips.found import FoundSide, FoundSlip
from kg.canon.derive.slips.suspects import Answers, DetailPair, Features, needed, own_words
from kg.judges.probes import Alike, Contradicts, Entails, Near, Probe, Prober
from kg.model.details import Aspect, Cue
from kg.model.slips import SlipKind
from kg.runtime.memo import Uncompared, memoize_each

_LEAST_WEIGHT = 0.1
# A denial that is surely lasting is also compared with acts in other words: "drive" and "park the car".
_SURE = 0.7
_RELATED = 0.5
_MOST_ACTS = 3


def denied_acts(story: DetailedStory) -> Iterator[DetailPair]:
    for owner, acts in story.by_owner(Aspect.ACT).items():
        for denial, act, rivals, learns in _denied(owner, acts, Uncompared(story.prober)):
            earlier, later = sorted((denial, act), key=lambda one: one.when)
            yield _DeniedAct(story, "denial", earlier, later, denial, rivals, learns)


@memoize_each
def _denied(
    _owner: str, acts: Sequence[Detail], prober: Uncompared[Prober]
) -> Iterator[tuple[Detail, Detail, int, bool]]:
    """Each denial with an act, the number of such acts, and whether the person learns something between."""
    negated = Cue.NEGATED
    denials = [one for one in acts if negated in one.read.cues and _may_last(one)]
    by_verb: dict[str, list[Detail]] = defaultdict(list)
    for act in acts if denials else ():
        if negated not in act.read.cues:
            by_verb[act.read.verb].append(act)
    lessons = [one.when for one in by_verb.get("learn", ()) if one.is_happening]
    for denial in denials:
        same = [one for one in by_verb.get(denial.read.verb, ()) if _may_share_an_object(denial, one)]
        is_plain = denial.read.weight >= _SURE and not denial.read.noun and not denial.has(Cue.OBJECT)
        rivals = same or (_related(prober.value, denial, acts) if is_plain else [])
        nearest = sorted(filter(denial.is_apart_from, rivals), key=lambda one: not one.is_happening)
        for act in islice(nearest, _MOST_ACTS):
            yield denial, act, len(rivals), any(denial.when < when <= act.when for when in lessons)


def _may_last(denial: Detail) -> bool:
    is_bare = denial.has(Cue.CAN) and not denial.has(Cue.OBJECT, Cue.SUBORDINATE) and not denial.read.noun
    return is_bare or denial.read.weight >= _LEAST_WEIGHT


def _may_share_an_object(denial: Detail, act: Detail) -> bool:
    return not (denial.thing and act.thing) or denial.thing == act.thing


def _related(prober: Prober, denial: Detail, acts: Sequence[Detail]) -> list[Detail]:
    real = [one for one in acts if one.is_happening]
    words = list(dict.fromkeys(word for one in real for word in (one.read.verb, one.read.noun) if word))
    cosines = dict(zip(words, prober.cosines(denial.read.verb, words), strict=True))
    scores = {one: max(cosines[one.read.verb], cosines.get(one.read.noun, 0)) for one in real}
    return sorted((one for one in real if scores[one] >= _RELATED), key=lambda one: -scores[one])


@dataclass(eq=False)
class _DeniedAct(DetailPair):
    denial: Detail
    # How many of the person's acts are of that kind. What is done often was not denied in general.
    acts: int
    learns_between: bool

    @property
    def _act(self) -> Detail:
        return self.later if self.denial is self.earlier else self.earlier

    def features(self) -> Features:
        denial, act, details = self.denial, self._act, self.story
        has_object = bool(denial.read.noun) or denial.has(Cue.OBJECT)
        return {
            "lasting": denial.read.weight,
            "cannot": denial.has(Cue.CAN),
            "never": denial.has(Cue.NEVER),
            "supposed": denial.has(Cue.UNREAL) and not denial.has(Cue.CAN, Cue.NEVER),
            "not until then": 2
            * (
                denial.has(Cue.PERFECT)
                and denial is self.earlier
                and not denial.has(Cue.CAN)
                and not act.has(Cue.PERFECT)
            ),
            "denial is subordinate": denial.has(Cue.SUBORDINATE),
            "denial is short": denial.read.clause[1] - denial.read.clause[0] < 40,
            "spoken": (denial.has(Cue.SPOKEN) + act.has(Cue.SPOKEN)) / 2,
            "same object": bool(denial.read.noun) and denial.read.noun == act.read.noun,
            "other object": has_object and (not denial.read.noun or denial.read.noun != act.read.noun),
            "other verb": 2 * (denial.read.verb != act.read.verb),
            "rare verb": details.rarity([denial.read.verb]) * 2,
            "many acts": self.acts > _MOST_ACTS,
            "learns between": self.learns_between,
            "years pass": details.years_between(self.earlier.when, self.later.when) > 0,
        }

    def probes(self) -> dict[str, Probe]:
        denial, act, verb = self.denial, self._act, self.denial.read.verb
        return {
            "contradiction": Contradicts(act.clause_text(), denial.clause_text()),
            "does it": Entails(act.sentence_text(), f"{SOMEONE} can {verb}."),
            "denies it": Entails(denial.sentence_text(), f"{SOMEONE} does not know how to {verb}."),
            "a skill": Near(verb, ("swim", "read", "ride", "drive", "dance")),
            "alike": Alike(act.clause_text(), denial.clause_text()),
        }

    def answered(self, answers: Answers) -> Features:
        is_inability = (
            self.denial.has(Cue.CAN) and not self.denial.has(Cue.OBJECT) and not self.denial.read.noun
        )
        return dict(answers) | {
            "contradiction": needed(answers["contradiction"]) / 2,
            "a skill": 2 * answers["a skill"] * is_inability,
        }

    def slip(self, answers: Answers, confidence: float) -> FoundSlip:
        verb, name = self.denial.read.verb, self.story.name(self.owner)
        denied = f"{'cannot' if self.denial.has(Cue.CAN) else 'does not'} {verb}"
        sides = [FoundSide(own_words(one), [one.span]) for one in self.both]
        return FoundSlip(
            SlipKind.FACTS, self.owner, f"denied {verb}", f"{name} {denied}, yet does", confidence, sides
        )
