"""What the checks look at."""

from collections.abc import Sequence
from dataclasses import dataclass

from kg.canon.derive.assertions import Assertion
from kg.canon.derive.beliefs import HeldBelief
from kg.canon.derive.cast import Cast
from kg.canon.derive.dependencies import DerivedDependency
from kg.canon.derive.excerpts import FiledExcerpt
from kg.canon.derive.facts import FactGroup
from kg.canon.derive.identity import Identities
from kg.canon.derive.scenes import ResolvedScene
from kg.canon.derive.slips.detailed_story import DetailedStory
from kg.canon.derive.slips.found import FoundSide, spans_of
from kg.canon.derive.timeline import TimedSpan
from kg.judges.probes import Prober
from kg.model.text import sentence


@dataclass(frozen=True, slots=True)
class CheckedStory:
    """The story as it was read, with the author's corrections."""

    scenes: Sequence[ResolvedScene]
    cast: Cast
    identities: Identities
    facts: Sequence[FactGroup]
    said: Sequence[Assertion]
    excerpts: Sequence[FiledExcerpt]
    beliefs: Sequence[HeldBelief]
    needs: Sequence[DerivedDependency]
    details: DetailedStory
    prober: Prober

    def who(self, entity: str | None) -> str:
        """The entity that it has been merged into, or itself."""
        return self.details.who(entity)

    def name(self, entity: str | None) -> str:
        return self.details.name(entity)

    def scene_of(self, span: TimedSpan) -> ResolvedScene:
        return self.scenes[span.scene.index]

    def share_a_route(self, these: Sequence[Assertion], those: Sequence[Assertion]) -> bool:
        return self.details.can_precede(these, those) or self.details.can_precede(those, these)

    def worded(self, assertion: Assertion) -> str:
        return sentence(self.name(assertion.subject), assertion.statement.text)

    def side(self, fact: FactGroup) -> FoundSide:
        return FoundSide(self.worded(fact.first), spans_of(fact.members), fact.id)
