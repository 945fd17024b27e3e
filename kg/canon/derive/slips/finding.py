"""What the checks look at, and what they report."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from kg.canon.derive.assertions import Assertion
from kg.canon.derive.cast import Cast
from kg.canon.derive.facts import FactGroup
from kg.canon.derive.identity import Identities
from kg.canon.derive.scenes import Stage
from kg.canon.derive.timeline import Spot
from kg.model.moments import BACKGROUND
from kg.model.slips import SlipKind
from kg.model.text import sentence


@dataclass(frozen=True, slots=True)
class Side:
    text: str
    spots: Sequence[Spot] = ()
    fact: str | None = None
    # Where the sides are names: whose this one is.
    entity: str | None = None


@dataclass(frozen=True, slots=True)
class Found:
    """Kind, entity and topic are its cause, by which it is known in every draft."""

    kind: SlipKind
    entity: str | None
    topic: str
    summary: str
    confidence: float
    sides: Sequence[Side]
    attribute: str | None = None
    # The ids of facts that cannot both be true.
    pairs: Sequence[tuple[str, str]] = ()
    # Where the reader learns that the sides are about one entity.
    told: int = BACKGROUND


@dataclass(frozen=True, slots=True)
class Telling:
    """The story as it was read, with the author's corrections."""

    stages: Sequence[Stage]
    cast: Cast
    identities: Identities
    facts: Sequence[FactGroup]

    def who(self, entity: str | None) -> str:
        return self.identities.survivor(entity or "")

    def name(self, entity: str | None) -> str:
        return self.cast.members[self.who(entity)].name

    def stage(self, spot: Spot) -> Stage:
        return self.stages[spot.scene.index]

    def worded(self, assertion: Assertion) -> str:
        return sentence(self.name(assertion.subject), assertion.statement.text)

    def side(self, fact: FactGroup) -> Side:
        return Side(self.worded(fact.first), spots_of(fact.members), fact.id)


def spots_of(assertions: Iterable[Assertion]) -> list[Spot]:
    return list(dict.fromkeys(one.spot for one in assertions if one.spot and one.spot.quote))
