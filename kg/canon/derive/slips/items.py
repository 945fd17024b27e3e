"""A thing that is used after it was destroyed, lost or given away."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from operator import attrgetter

from kg.canon.derive.facts import FactGroup
from kg.canon.derive.questions import LIFE, UNKNOWN
from kg.canon.derive.slips.detailed_story import DetailedStory
from kg.canon.derive.slips.details import SOMEONE, Detail
from kg.canon.derive.slips.found import FoundSide, FoundSlip
from kg.canon.derive.slips.story import CheckedStory
from kg.canon.derive.slips.suspects import Answers, DetailPair, Features, needed
from kg.judges.lexicon import BODY
from kg.judges.probes import Entails, Near, Probe, Prober
from kg.model.details import Aspect, Cue
from kg.model.moments import ALWAYS, END
from kg.model.slips import SlipKind
from kg.runtime.memo import Uncompared, memoize_last

DESTROYED, LOST, GIVEN = "destroyed", "lost", "given away"
# Each named by a few verbs, for the embedding model.
_FATES = {
    DESTROYED: ("destroy", "break", "burn", "tear", "crush"),
    LOST: ("lose", "sink", "throw", "steal"),
    GIVEN: ("give", "sell"),
}
_REGAINING = ("find", "recover", "repair", "mend", "return", "replace", "buy")
# What one can do without the thing at hand, and words that admit that it is gone.
_FROM_AFAR = ("remember", "miss", "think", "want", "worry", "broken", "lost")
# How near a verb must be to one of `_FATES`, unless the trained reader saw an ending itself.
_MAY_END = 0.4
_LIKELY_ENDING = 0.15
_USES_WEIGHED = 2
# The author said that it is gone.
_ENTERED = 0.85


def uses_of_what_is_gone(story: DetailedStory) -> Iterator[DetailPair]:
    by_noun: dict[str, list[Detail]] = defaultdict(list)
    for use in story.of(Aspect.USE):
        by_noun[use.read.noun].append(use)
    at_hand = set(filter(_is_at_hand, story.of(Aspect.USE)))
    endings = [one for one in story.of(Aspect.ENDING) if one.read.noun not in BODY]
    nearness = _nearness_to_a_fate(sorted({one.read.verb for one in endings}), Uncompared(story.prober))
    for ending in endings:
        is_ending = nearness[ending.read.verb]
        if is_ending < _MAY_END and ending.read.weight < _LIKELY_ENDING:
            continue
        named = by_noun[ending.read.noun]
        after = named[bisect_right(named, ending.when, key=attrgetter("when")) :]
        later = [one for one in after if one.sentence_when > ending.when]
        if story.routes.branches:
            later = [one for one in later if story.can_precede([ending], [one])]
        uses = [one for one in later if one in at_hand and _may_be_it(one, ending)]
        for use in islice(filter(ending.is_apart_from, uses), _USES_WEIGHED):
            between = [one for one in later if one.when < use.when and one.is_apart_from(ending)]
            yield _UseAfterEnding(story, "item", ending, use, is_ending, between, uses)


@memoize_last
def _nearness_to_a_fate(verbs: Sequence[str], prober: Uncompared[Prober]) -> dict[str, float]:
    probes = [Near(verb, sum(_FATES.values(), ())) for verb in verbs]
    answers = prober.value.answer(probes)
    return {probe.text: answers[probe] for probe in probes}


def uses_of_what_the_author_ended(story: CheckedStory) -> Iterator[FoundSlip]:
    for fact in filter(_is_entered_ending, story.facts):
        item, fate = story.who(fact.subject), DESTROYED if fact.first.state == LIFE else LOST
        uses = [
            one.span
            for one in story.details.of(Aspect.USE)
            if one.thing == item and fact.since < one.sentence_when < (fact.until or END) and _is_at_hand(one)
            if story.details.can_precede(fact.members, [one])
        ]
        if uses:
            name = story.name(item)
            sides = [story.side(fact), FoundSide(f"{name} is still at hand", list(dict.fromkeys(uses)))]
            yield FoundSlip(SlipKind.ITEM, item, fate, f"{name} is used after it was {fate}", _ENTERED, sides)


def _is_entered_ending(fact: FactGroup) -> bool:
    is_gone = fact.first.state and fact.first.statement.value in (DESTROYED, UNKNOWN)
    return bool(is_gone) and fact.since != ALWAYS and any(one.entry for one in fact.members)


def _is_at_hand(use: Detail) -> bool:
    return use.is_happening and not use.has(Cue.INDEFINITE)


def _may_be_it(use: Detail, ending: Detail) -> bool:
    if use.thing and ending.thing:
        return use.thing == ending.thing
    ours, theirs = set(use.read.modifiers), set(ending.read.modifiers)
    return use.has(Cue.PLURAL) == ending.has(Cue.PLURAL) and not (ours and theirs and ours.isdisjoint(theirs))


@dataclass(eq=False)
class _UseAfterEnding(DetailPair):
    # How near the ending's verb is to one of `_FATES`.
    verb_ends: float
    # Where the noun stands between the two, and every later use.
    between: Sequence[Detail]
    uses: Sequence[Detail]

    def features(self) -> Features:
        ending, use = self.both
        return self.noun_features() | {
            "reader sees an ending": ending.read.weight,
            "verb ends": self.verb_ends,
            "guessed": ending.has(Cue.GUESSED),
            "spoken": ending.has(Cue.SPOKEN),
            "plural": ending.has(Cue.PLURAL),
            "ending is of any": ending.has(Cue.INDEFINITE),
            "ends by itself": ending.has(Cue.SUBJECT) and not ending.has(Cue.PASSIVE),
            "is an object": use.read.weight,
            "someone uses it": use.doer is not None,
            "same doer": use.doer is not None and use.doer == ending.doer,
            "other owner": bool(use.owner and ending.owner and use.owner != ending.owner),
            "named between": math.log(1 + len(self.between)),
            "another between": any(one.has(Cue.INDEFINITE) and self._is_like(one) for one in self.between),
            "later uses": math.log(len(self.uses)) / 2,
        }

    def _is_like(self, other: Detail) -> bool:
        """ "A jug" in passing does not replace the blue one, but "a blue jug" or "a new jug" does."""
        own = set(self.earlier.read.modifiers)
        return not own or not own.union(["new"]).isdisjoint(other.read.modifiers)

    def probes(self) -> dict[str, Probe]:
        ending, use = self.both
        text, noun = ending.sentence_text(), ending.read.noun
        since = " ".join(one.read.verb for one in (*self.between, use) if not one.has(Cue.NEGATED))
        return {
            DESTROYED: Entails(text, f"The {noun} is destroyed."),
            LOST: Entails(
                text, f"{SOMEONE} no longer has the {noun}." if ending.doer else f"The {noun} is lost."
            ),
            **{f"verb {fate}": Near(ending.read.verb, ideas) for fate, ideas in _FATES.items()},
            "regained": Near(since, _REGAINING),
            "from afar": Near(" ".join((use.read.verb, *use.read.modifiers)), _FROM_AFAR),
            "solid": Near(ending.read.noun, ("tool", "jewellery", "vehicle", "weapon", "book", "container")),
        }

    def _fate(self, answers: Answers) -> str:
        leads = {DESTROYED: answers[DESTROYED], LOST: answers[LOST] / 2, GIVEN: answers[LOST] / 2}
        fates = _FATES if answers[f"verb {GIVEN}"] >= _MAY_END else (DESTROYED, LOST)
        return max(fates, key=lambda fate: answers[f"verb {fate}"] + leads[fate])

    def answered(self, answers: Answers) -> Features:
        is_given, ending, use = self._fate(answers) == GIVEN, self.earlier, self.later
        return {
            "solid": answers["solid"],
            **{name: -needed(1 - answers[name]) / 2 for name in ("regained", "from afar")},
            "some sign of an end": needed(max(self.verb_ends, answers[DESTROYED], ending.read.weight)),
            "ended": max(answers[DESTROYED], answers[LOST]),
            "another has it": 2 * (is_given and (use.doer is None or use.doer != ending.doer)),
        }

    def slip(self, answers: Answers, confidence: float) -> FoundSlip:
        ending, fate = self.earlier, self._fate(answers)
        thing = " ".join((*ending.read.modifiers, ending.read.noun))
        name = self.story.name(ending.thing) if ending.thing else thing
        name = name if name[0].isupper() else f"The {name.removeprefix('the ')}"
        uses = [one for one in self.uses if fate != GIVEN or one.doer == ending.doer or one is self.later]
        return FoundSlip(
            SlipKind.ITEM,
            ending.thing,
            fate if ending.thing else f"{thing} {fate}",
            f"{name} is used after it was {fate}",
            confidence,
            [
                FoundSide(f"{name} is {fate}", [ending.span]),
                FoundSide(f"{name} is still at hand", list(dict.fromkeys(one.span for one in uses))),
            ],
        )
