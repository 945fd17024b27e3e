"""The dead who act or speak, outside memories, letters and flashbacks."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice

from kg.canon.derive.assertions import Assertion
from kg.canon.derive.facts import FactGroup
from kg.canon.derive.questions import LIFE
from kg.canon.derive.slips.detailed_story import DetailedStory
from kg.canon.derive.slips.details import SOMEONE, Detail
from kg.canon.derive.slips.found import FoundSide, FoundSlip
from kg.canon.derive.slips.story import CheckedStory
from kg.canon.derive.slips.suspects import Answers, Features, Suspect, needed
from kg.canon.derive.timeline import TimedSpan
from kg.judges.probes import Contradicts, Entails, Near, Probe
from kg.model.details import Aspect, Cue
from kg.model.moments import ALWAYS, END
from kg.model.slips import SlipKind
from kg.model.text import counted
from kg.model.vocabulary import Origin
from kg.runtime.memo import memoize_each

_LIKELY = 0.5
_SCENES_WEIGHED = 3
_MEMORY = ("remembered", "memory", "dreamed", "ghost", "imagined", "photograph", "ago")


@dataclass(frozen=True, slots=True)
class _Death:
    who: str
    since: int
    until: int
    side: FoundSide
    # A fact, or else a detail that the reader did not accept as one.
    source: FactGroup | Detail

    @property
    def is_the_authors(self) -> bool:
        return isinstance(self.source, FactGroup) and any(one.entry for one in self.source.members)


def acts_of_the_dead(story: CheckedStory) -> Iterator[Suspect]:
    for death in _deaths(story):
        told = death.source.members if isinstance(death.source, FactGroup) else [death.source]
        acts, weighed = _acts_between((death.who, death.since, death.until), told, story.details)
        yield from (_ActAfterDeath(story.details, "dead", death, act, acts) for act in weighed)


@memoize_each
def _acts_between(
    period: tuple[str, int, int], told: Sequence[Assertion | Detail], story: DetailedStory
) -> tuple[list[Detail], list[Detail]]:
    """All that someone does while dead, and the clearest act in each of the first scenes."""
    who, since, until = period
    acts = [
        act
        for act in story.by_owner(Aspect.ACT).get(who, ())
        if since < act.when < until and since < act.sentence_when and _is_alive_in(act)
        if story.can_precede(told, [act])
    ]
    by_scene = groupby((act for act in acts if act.read.weight < _LIKELY), key=lambda act: act.scene)
    return acts, [
        min(own, key=lambda one: (one.has(Cue.SUBORDINATE), one.has(Cue.BY_PRONOUN)))
        for _, own in islice(by_scene, _SCENES_WEIGHED)
    ]


def _deaths(story: CheckedStory) -> Iterator[_Death]:
    lives: dict[str, list[FactGroup]] = defaultdict(list)
    for fact in story.facts:
        if fact.first.state == LIFE:
            lives[story.who(fact.subject)].append(fact)
    for who, states in lives.items():
        for fact, until in _periods_dead(sorted(states, key=lambda fact: fact.since)):
            since = min((one.when for one in fact.members if one.when != ALWAYS), default=ALWAYS)
            yield _Death(who, since, until, story.side(fact), fact)
    for who, details in story.details.by_owner(Aspect.DEATH).items():
        likely = [one for one in details if not one.read.noun and one.read.weight >= _LIKELY]
        if likely and who not in lives:
            best = max(likely, key=lambda one: (not one.has(Cue.SPOKEN), one.read.weight))
            yield _Death(who, best.when, END, FoundSide(f"{story.name(who)} is dead", [best.span]), best)


def _periods_dead(states: Sequence[FactGroup]) -> Iterator[tuple[FactGroup, int]]:
    """Each death, and until when it holds. None counts after a return or a ghost."""
    for fact, following in zip(states, [*states[1:], None], strict=True):
        value = fact.first.statement.value
        if value in ("ghost", "returned"):
            return
        if value == "dead":
            ends = (fact.until, following.since if following else None)
            yield fact, min((end for end in ends if end is not None), default=END)


def _is_alive_in(act: Detail) -> bool:
    is_plain = act.is_happening and not act.has(Cue.PASSIVE)
    return is_plain and act.read.verb != "die"


@dataclass(eq=False)
class _ActAfterDeath(Suspect):
    death: _Death
    act: Detail
    acts: Sequence[Detail]

    @property
    def spans(self) -> tuple[TimedSpan, TimedSpan]:
        return next(iter(self.death.side.spans), self.act.span), self.act.span

    def features(self) -> Features:
        source, act = self.death.source, self.act
        scenes = {one.scene.scene for one in self.acts}
        death_scenes = {span.scene for span in self.death.side.spans}
        return {
            "a fact": isinstance(source, FactGroup),
            "death is sure": source.read.weight if isinstance(source, Detail) else 1,
            "death is spoken": isinstance(source, Detail) and source.has(Cue.SPOKEN),
            "death by name": isinstance(source, FactGroup) or not source.has(Cue.BY_PRONOUN),
            "act by name": self.story.is_name(act.span, act.read.owner),
            "in a scene of the death": act.scene.scene in death_scenes and not self.death.is_the_authors,
            "later scenes": math.log(min(len(scenes), 4)) * (not isinstance(source, FactGroup)),
            "speaks": any(
                self.story.who(line.speaker) == self.death.who
                for line in act.scene.lines_in(*act.read.sentence)
            ),
            "backstory": act.read.weight,
            # "When he came" may look back, but "yawning" is as present as its main verb.
            "subordinate": act.read.cues >= {Cue.SUBORDINATE, Cue.PAST},
        }

    def probes(self) -> dict[str, Probe]:
        act, scene = self.act, self.act.scene
        before = scene.sentence_at(max(act.read.sentence[0] - 2, 0))
        is_frame = before.start < act.read.sentence[0] and not scene.lines_in(before.start, before.end)
        frame = scene.scene.text[before.start if is_frame else act.read.sentence[0] : act.read.word[0]]
        probes: dict[str, Probe] = {
            "alive": Contradicts(act.clause_text(), f"{SOMEONE} is dead."),
            "as a corpse": Near(act.read.verb, ("lie", "die", "float", "seem", "look", "leave")),
            "remembered": Near(frame, _MEMORY),
        }
        if isinstance(source := self.death.source, Detail):
            probes["dies"] = Entails(source.sentence_text(), f"{SOMEONE} is dead.")
        if last := self._last_spoken_of():
            probes["said to live"] = Entails(last, f"{self.story.name(self.death.who)} is not really dead.")
        return probes

    def answered(self, answers: Answers) -> Features:
        against = {name: -needed(1 - value) / 2 for name, value in answers.items()}
        return against | {"alive": answers["alive"], "dies": needed(answers.get("dies", 1)) / 2}

    def _last_spoken_of(self) -> str | None:
        """The last line of dialogue between the death and the act that names the dead."""
        name = self.story.name(self.death.who)
        lines = (
            one
            for one in reversed(self.story.of(Aspect.SAYING))
            if one.read.values and self.death.since < one.when < self.act.when
            if any(word in name for word in one.read.values)
        )
        return next((one.span.quote for one in lines), None)

    def slip(self, answers: Answers, confidence: float) -> FoundSlip:
        source, name = self.death.source, self.story.name(self.death.who)
        is_noted = (
            isinstance(source, FactGroup) and source.first.origin is Origin.AUTHOR and not source.first.span
        )
        scenes = counted(len({one.scene for one in self.acts}), "later scene")
        return FoundSlip(
            SlipKind.NOTES if is_noted else SlipKind.DEAD,
            self.death.who,
            "death",
            f"{name} is dead, but acts or speaks in {scenes}",
            confidence,
            [
                self.death.side,
                FoundSide(f"{name} is alive", list(dict.fromkeys(one.span for one in self.acts))),
            ],
        )
