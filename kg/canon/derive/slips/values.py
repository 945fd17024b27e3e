"""What the checks look at, and what they report."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from kg.canon.derive.assertions import Assertion
from kg.canon.derive.beliefs import HeldBelief
from kg.canon.derive.cast import Cast
from kg.canon.derive.dependencies import DerivedDependency
from kg.canon.derive.facts import FactGroup
from kg.canon.derive.identity import Identities
from kg.canon.derive.scenes import ResolvedScene
from kg.canon.derive.timeline import TimedSpan
from kg.model.moments import BACKGROUND
from kg.model.slips import SlipKind
from kg.model.text import sentence, words

_PRONOUNS = frozenset("he him his himself she her hers herself they them their it its you your".split())
_LONGEST_PRONOUN = 10


@dataclass(frozen=True, slots=True)
class SlipSide:
    text: str
    spots: Sequence[TimedSpan] = ()
    fact: str | None = None
    # Where the sides are names: whose this one is.
    entity: str | None = None


@dataclass(frozen=True, slots=True)
class FoundSlip:
    """Kind, entity and topic are its cause, by which it is known in every draft."""

    kind: SlipKind
    entity: str | None
    topic: str
    summary: str
    confidence: float
    sides: Sequence[SlipSide]
    attribute: str | None = None
    # The ids of facts that cannot both be true.
    pairs: Sequence[tuple[str, str]] = ()
    # Where the reader learns that the sides are about one entity.
    told: int = BACKGROUND


@dataclass(frozen=True, slots=True)
class CheckedStory:
    """The story as it was read, with the author's corrections."""

    stages: Sequence[ResolvedScene]
    cast: Cast
    identities: Identities
    facts: Sequence[FactGroup]
    said: Sequence[Assertion]
    beliefs: Sequence[HeldBelief]
    needs: Sequence[DerivedDependency]

    def who(self, entity: str | None) -> str:
        return self.identities.survivor(entity or "")

    def name(self, entity: str | None) -> str:
        return self.cast.members[self.who(entity)].name

    def stage(self, spot: TimedSpan) -> ResolvedScene:
        return self.stages[spot.scene.index]

    def leads(self, earlier: Iterable[Assertion], later: Sequence[Assertion | TimedSpan]) -> bool:
        """Whether a route can go from one of these to one of those. In a linear story it always can."""
        return any(self.cast.routes.leads(a.told, b.told) for a in earlier for b in later)

    def meet(self, these: Sequence[Assertion], those: Sequence[Assertion]) -> bool:
        return self.leads(these, those) or self.leads(those, these)

    def worded(self, assertion: Assertion) -> str:
        return sentence(self.name(assertion.subject), assertion.statement.text)

    def side(self, fact: FactGroup) -> SlipSide:
        return SlipSide(self.worded(fact.first), spots_of(fact.members), fact.id)


def spots_of(assertions: Iterable[Assertion]) -> list[TimedSpan]:
    spots = (one.span for one in assertions if one.span and one.span.quote)
    return list({spot.told: spot for spot in spots}.values())


def is_by_name(mention: str) -> bool:
    return mention.lower() not in _PRONOUNS


def is_named_in(assertion: Assertion) -> bool:
    """Its subject is no pronoun or description, which the reader may have taken for the wrong person."""
    if not assertion.claim or not assertion.span:
        return True
    start = assertion.claim.mention
    mention = assertion.span.scene.text[start : start + _LONGEST_PRONOUN].removeprefix("the ")
    return not mention[:1].islower() and all(map(is_by_name, words(mention)[:1]))
