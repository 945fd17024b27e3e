"""A pair of passages that may clash, before the models have read it."""

import math
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from kg.canon.derive.slips.detailed_story import DetailedStory
from kg.canon.derive.slips.details import Detail
from kg.canon.derive.slips.found import FoundSide, FoundSlip
from kg.canon.derive.timeline import TimedSpan
from kg.judges.probes import Probe
from kg.model.details import Cue
from kg.model.slips import SlipKind
from kg.model.text import shorten

# A number for each named thing that bears on whether a suspect is a slip.
Features = dict[str, float]
Answers = Mapping[str, float]

# Of the details that share a key: how many values are compared, and how many details for each value.
_MOST_VALUES = 10
_MOST_FOR_A_VALUE = 3
_SHORT_STORY = 3_000
_LONGEST_SIDE = 90


@dataclass(eq=False)
class Suspect(ABC):
    """Each check has a subclass. The fitted weights are by `check` and by the names of the features."""

    story: DetailedStory
    check: str

    @property
    @abstractmethod
    def spans(self) -> tuple[TimedSpan, TimedSpan]:
        """The two passages."""

    @abstractmethod
    def features(self) -> Features:
        """What can be told with no model."""

    @abstractmethod
    def probes(self) -> dict[str, Probe]:
        """What to ask the models."""

    def answered(self, answers: Answers) -> Features:
        """The features that follow from the models' answers."""
        return dict(answers)

    def is_ruled_out(self, answers: Answers) -> bool:
        """The answers show that both passages can be true, however the features add up."""
        return False

    @abstractmethod
    def slip(self, answers: Answers, confidence: float) -> FoundSlip:
        """How it is reported."""

    @property
    def may_be_a_lie(self) -> bool:
        """The later side is stated outright, and not taken for granted."""
        return True


@dataclass(eq=False)
class DetailPair(Suspect):
    """Two details that clash if they are about the same thing, and if both are read rightly."""

    earlier: Detail
    later: Detail

    @property
    def both(self) -> tuple[Detail, Detail]:
        return self.earlier, self.later

    @property
    def spans(self) -> tuple[TimedSpan, TimedSpan]:
        return self.earlier.span, self.later.span

    @cached_property
    def shared_terms(self) -> list[str]:
        """The words around both details, the rarest first."""
        shared = set(self.earlier.read.terms).intersection(self.later.read.terms)
        shared -= {one.read.noun for one in self.both}
        return sorted(shared, key=lambda term: (self.story.words.uses.get(term, 0), term))

    @property
    def owner(self) -> str | None:
        return self.earlier.owner or self.later.owner

    @property
    def may_be_a_lie(self) -> bool:
        return self.later.is_stated_outright

    def features(self) -> Features:
        a, b, details = self.earlier, self.later, self.story
        shared = details.rarity(self.shared_terms)
        fewest = min(details.rarity(one.read.terms) for one in self.both)
        return {
            **{cue: ((cue in a.read.cues) + (cue in b.read.cues)) / 2 for cue in _WEIGHED_CUES},
            "later is indefinite": b.has(Cue.INDEFINITE),
            "one is plural": a.has(Cue.PLURAL) != b.has(Cue.PLURAL),
            "least weight": min(a.read.weight, b.read.weight, 1),
            "most weight": min(max(a.read.weight, b.read.weight), 1),
            "same owner": a.owner is not None and a.owner == b.owner,
            "shared words": min(shared, 2),
            "share of words": shared / (fewest + 0.5),
            # The more mentions a book has, the more of them are resolved wrongly.
            "doubtful in a long book": book_length(self.story)
            * sum(one.has(Cue.GUESSED, Cue.BY_PRONOUN) for one in self.both)
            / 2,
            "years pass": details.years_between(a.when, b.when) > 0,
        }

    def noun_features(self) -> Features:
        """How likely the book is to have only one thing of that name."""
        a, b, words = self.earlier.read, self.later.read, self.story.words
        own = [set(one.modifiers).difference(one.values) for one in (a, b)]
        return {
            "same thing": self.earlier.thing is not None and self.earlier.thing == self.later.thing,
            "other noun": a.noun != b.noun,
            "plural": self.later.has(Cue.PLURAL) and self.earlier.owner != self.later.owner,
            "noun uses": math.log(max(words.uses.get(a.noun, 0), 3) / 3) / 2,
            "others of its kind": math.log(max(words.indefinite_uses.get(a.noun, 0), 1)) / 2,
            "modifiers agree": bool(own[0] & own[1]),
            "modifiers differ": bool(own[0] and own[1] and not own[0] & own[1]),
        }

    def differing(
        self, entity: str | None, matter: str, sides: Iterable[str], confidence: float
    ) -> FoundSlip:
        """Reported as "Mara: eye colour differs"."""
        topic = f"{matter} differs"
        return FoundSlip(
            SlipKind.FACTS,
            entity,
            topic,
            f"{self.story.name(entity)}: {topic}" if entity else topic[0].upper() + topic[1:],
            confidence,
            [FoundSide(text, [one.span]) for text, one in zip(sides, self.both, strict=True)],
            matter if entity else None,
        )


_WEIGHED_CUES = (Cue.SPOKEN, Cue.UNREAL, Cue.GUESSED, Cue.NEGATED)
_DOUBTFUL = (Cue.GUESSED, Cue.UNREAL, Cue.NEGATED)


def book_length(story: DetailedStory) -> float:
    """0 for a short story, and about 2 for a novel."""
    return 0.6 * math.log(max(story.words.total / _SHORT_STORY, 1))


def needed(chance: float) -> float:
    """As a feature without which there is no slip: 0 if it surely holds, and down to -3."""
    return math.log(max(chance, 0.05))


def own_words(detail: Detail) -> str:
    """Its clause, as the text of a side."""
    start, end = detail.read.clause
    return shorten(detail.scene.scene.text[start:end], _LONGEST_SIDE)


def pairs_by_key(
    details: Iterable[Detail], keys: Callable[[Detail], Iterable[Hashable]]
) -> Iterator[tuple[Detail, Detail]]:
    """Those that share a key, differ in value and lie apart, the earlier first. Each key gives few pairs."""
    groups: dict[Hashable, list[Detail]] = defaultdict(list)
    for detail in details:
        for key in keys(detail):
            groups[key].append(detail)
    seen = set()
    for group in (group for group in groups.values() if len(group) > 1):
        by_value = defaultdict(list)
        for detail in group:
            by_value[detail.read.values].append(detail)
        if len(by_value) == 1:
            continue
        best = [sorted(own, key=_clearest_first)[:_MOST_FOR_A_VALUE] for own in by_value.values()]
        best.sort(key=lambda own: _clearest_first(own[0]))
        for these, those in combinations(best[:_MOST_VALUES], 2):
            for pair in ((a, b) if a.when < b.when else (b, a) for a in these for b in those):
                if pair not in seen and pair[0].is_apart_from(pair[1]):
                    seen.add(pair)
                    yield pair


def _clearest_first(detail: Detail) -> tuple[bool, float]:
    return detail.has(*_DOUBTFUL), -detail.read.weight


def may_share_an_owner(a: Detail, b: Detail) -> bool:
    return a.owner is None or b.owner is None or a.owner == b.owner
