"""Continuity slips, and the author's rulings on them."""

from typing import Annotated

import strawberry
from strawberry import ID, argument, field

from kg.api.features.history import Change, revise
from kg.api.features.merging import Reason, Side
from kg.api.features.style import BREACHES, Breach
from kg.api.ids import Identified
from kg.api.operation import Info, Scope
from kg.api.paging import PAGE, Connection, First, Pager
from kg.api.values import Evidence, StoryName, Where, described, maybe_id
from kg.canon.style.breaches import find_breaches
from kg.canon.views.slips import check, place_of
from kg.model import slips as model


@strawberry.type
class SlipSide:
    text: str
    evidence: list[Evidence] = field(description="Empty for the author's own word.")
    fact: ID | None


@strawberry.type(description="One cause of a break in continuity, with the passages that it touches.")
class Slip(Identified):
    kind: model.SlipKind
    summary: str
    entity: Side | None
    attribute: str | None = field(description="What differs, where `letVary` applies.")
    confidence: float
    sides: list[SlipSide]
    status: model.SlipStatus
    reason: str | None = field(description="Why the author ruled as they did.")

    @staticmethod
    def of(found: model.Slip) -> "Slip":
        return Slip(
            stored_id=ID(found.id),
            variant=found,
            kind=found.kind,
            summary=found.summary,
            entity=Side.of(found.entity) if found.entity else None,
            attribute=found.attribute,
            confidence=found.confidence,
            sides=[
                SlipSide(
                    text=side.text,
                    evidence=[Evidence.of(one) for one in side.evidence],
                    fact=maybe_id(side.fact),
                )
                for side in found.sides
            ],
            status=found.status,
            reason=found.reason,
        )


@strawberry.type(description="The side of a slip that the author picked as true, and the others.")
class Settlement:
    true_side: str
    false_sides: list[str]
    reason: str | None


_SLIPS = Pager[model.Slip, Slip]("slips", place_of, lambda _, found: Slip.of(found))


@strawberry.type(description="`slips`, `lies` and `dismissed` are in reading order.")
class CheckReport:
    scope: strawberry.Private[Scope]
    report: strawberry.Private[model.CheckReport]
    unsure: int = field(description="How many open slips are under `minConfidence`.")

    @described("What is open, and sure enough.")
    def slips(self, first: First = PAGE, after: str | None = None) -> Connection[Slip]:
        return _SLIPS.page(self.scope, self.report.slips, first, after)

    @described("Lie or slip? Clashes in which a side is only what a character says.")
    def lies(self, first: First = PAGE, after: str | None = None) -> Connection[Slip]:
        return _SLIPS.page(self.scope, self.report.lies, first, after)

    @described("The likeliest few of those under `minConfidence`, the likeliest first.")
    def worth_a_look(self) -> list[Slip]:
        return [Slip.of(found) for found in self.report.worth_a_look]

    @described("Where the text breaks the author's style rules.")
    async def breaches(self, first: First = PAGE, after: str | None = None) -> Connection[Breach]:
        return BREACHES.page(self.scope, await self.scope.read(find_breaches), first, after)

    @described("What the author has ruled on, and the text still has.")
    def dismissed(self, first: First = PAGE, after: str | None = None) -> Connection[Slip]:
        return _SLIPS.page(self.scope, self.report.dismissed, first, after)

    @described("The slips that are no longer found because the author picked a true side.")
    def settled(self) -> list[Settlement]:
        return [
            Settlement(true_side=one.true_side, false_sides=list(one.false_sides), reason=one.reason)
            for one in self.report.settled
        ]


@strawberry.type(description="The slips that involve a passage. It is not saved, so they cannot be ruled on.")
class PassageReport:
    slips: list[Slip]
    lies: list[Slip] = field(description="Clashes in which a side is only what a character says.")
    worth_a_look: list[Slip] = field(description="The likeliest few of those under `minConfidence`.")


@strawberry.type
class Queries:
    @described("Continuity slips, grouped by cause. They give away the whole story.")
    async def check(
        self, info: Info, story: StoryName = None, min_confidence: float = model.DEFAULT_CONFIDENCE
    ) -> CheckReport | None:
        scope = await info.context.scope(story)
        report = await scope.read(check, min_confidence)
        return CheckReport(scope=scope, report=report, unsure=report.unsure)


@strawberry.type
class Mutations:
    @described("Check new prose as a scene, by default the last. It queues with writes, but saves nothing.")
    async def check_passage(
        self,
        info: Info,
        text: str,
        before: Where | None = None,
        after: Where | None = None,
        min_confidence: float = model.DEFAULT_CONFIDENCE,
        story: StoryName = None,
    ) -> PassageReport | None:
        report = await info.context.change(
            story,
            lambda found: found.check_passage(
                text, before=before, after=after, min_confidence=min_confidence
            ),
        )
        return PassageReport(
            slips=[Slip.of(found) for found in report.slips],
            lies=[Slip.of(found) for found in report.lies],
            worth_a_look=[Slip.of(found) for found in report.worth_a_look],
        )

    @described("Keep the text as it is, and stop listing the slip.")
    async def mark_intentional(
        self, info: Info, slip: ID, reason: Reason = None, story: StoryName = None
    ) -> Change | None:
        return await revise(info, story, lambda found: found.mark_intentional(slip, reason=reason))

    @described("Say which side of a slip is true. The facts that clash with it leave the bible.")
    async def pick_side(
        self,
        info: Info,
        slip: ID,
        side: Annotated[int, argument(description="Counted from 1.")],
        reason: Reason = None,
        story: StoryName = None,
    ) -> Change | None:
        return await revise(info, story, lambda found: found.pick_side(slip, side, reason=reason))

    @described("Let an attribute of one entity change, so that no value of it is a slip.")
    async def let_vary(
        self,
        info: Info,
        item: Annotated[str, argument(description="A slip's id, or an entity with `attribute`.")],
        attribute: str | None = None,
        reason: Reason = None,
        story: StoryName = None,
    ) -> Change | None:
        return await revise(info, story, lambda found: found.let_vary(item, attribute, reason=reason))
