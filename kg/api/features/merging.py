"""Find, review, merge and part entities and facts that are one."""

from datetime import datetime
from typing import Annotated

import strawberry
from strawberry import ID, argument, field

from kg.api.features.history import Change, revise
from kg.api.ids import Identified
from kg.api.operation import Info
from kg.api.paging import PAGE, Connection, First, Pager
from kg.api.values import StoryName, Where, described
from kg.canon.views.candidates import candidates
from kg.model import likeness, merging
from kg.model.bible import Named
from kg.model.verdicts import Certainty

Item = Annotated[str, argument(description="An entity's id or name, or a fact's id.")]
Reason = Annotated[str | None, argument(description="Why, for the record.")]

strawberry.enum(merging.Status, name="CandidateStatus")


@strawberry.type(description="An entity with its name, or a fact with its wording.")
class Side(Identified):
    name: str

    @staticmethod
    def of(named: Named) -> "Side":
        return Side(stored_id=ID(named.id), variant=named, name=named.name)


@strawberry.type
class Signal:
    kind: likeness.SignalKind
    strength: float = field(description="From -1, against, to 1, for.")
    reason: str

    @staticmethod
    def of(signal: likeness.Signal) -> "Signal":
        return Signal(kind=signal.kind, strength=signal.strength, reason=signal.reason)


@strawberry.type(description="Two entities, or two facts, that are or may be one. Approving merges b into a.")
class Candidate(Identified):
    kind: merging.CandidateKind
    a: Side
    b: Side
    subject: Side | None = field(description="Whom two facts are about.")
    score: float | None = field(description="For entities.")
    signals: list[Signal]
    certainty: Certainty | None = field(description="For facts.")
    advised: bool
    status: merging.Status
    by: str | None
    at: datetime | None
    reason: str | None

    @staticmethod
    def of(found: merging.Candidate) -> "Candidate":
        return Candidate(
            stored_id=ID(found.id),
            variant=found,
            kind=found.kind,
            a=Side.of(found.a),
            b=Side.of(found.b),
            subject=Side.of(found.subject) if found.subject else None,
            score=found.score,
            signals=list(map(Signal.of, found.signals)),
            certainty=found.certainty,
            advised=found.advised,
            status=found.status,
            by=found.by,
            at=found.at,
            reason=found.reason,
        )


@strawberry.type
class Count:
    of: str
    count: int


@strawberry.type
class MergeReport:
    merged: Side
    into: Side
    counts: list[Count] = field(description="What moves to the survivor.")
    change: Change | None = field(description="Null after a dry run.")


@strawberry.type
class ScanReport:
    candidates: list[Candidate]
    auto_merged: list[Candidate]
    facts_before: int = field(description="After exact matching alone.")
    facts_after: int
    verdicts: list[Count] = field(description="By certainty.")
    conflicts: int


_CANDIDATES = Pager[merging.Candidate, Candidate](
    "candidates",
    lambda _, found: (-round(1000 * (found.score or 0)), found.id),
    lambda _, found: Candidate.of(found),
)


@strawberry.type
class Queries:
    @described("Pairs that may be one, the likeliest first. They give away the whole story.")
    async def candidates(
        self,
        info: Info,
        story: StoryName = None,
        status: merging.Status | None = merging.Status.PENDING,
        kind: merging.CandidateKind | None = None,
        first: First = PAGE,
        after: str | None = None,
    ) -> Connection[Candidate] | None:
        scope = await info.context.scope(story)
        return _CANDIDATES.page(scope, await scope.read(candidates, status, kind), first, after)


@strawberry.type
class Mutations:
    @described("Look for entities and facts that are one. The story keeps threshold, limit and mergeFrom.")
    async def scan(
        self,
        info: Info,
        story: StoryName = None,
        threshold: float | None = None,
        limit: int | None = None,
        merge_from: Certainty | None = None,
        auto_merge: bool = False,
    ) -> ScanReport | None:
        report = await info.context.change(
            story,
            lambda found: found.scan(
                threshold=threshold, limit=limit, merge_from=merge_from, auto_merge=auto_merge
            ),
        )
        return ScanReport(
            candidates=[Candidate.of(found) for found in report.candidates],
            auto_merged=[Candidate.of(found) for found in report.auto_merged],
            facts_before=report.facts.before,
            facts_after=report.facts.after,
            verdicts=[
                Count(of=certainty.name, count=count) for certainty, count in report.facts.verdicts.items()
            ],
            conflicts=report.conflicts,
        )

    @field
    async def approve(
        self, info: Info, candidate: ID, reason: Reason = None, story: StoryName = None
    ) -> Change | None:
        return await revise(info, story, lambda found: found.approve(candidate, reason=reason))

    @described("Merge several pairs in one change.")
    async def approve_all(
        self, info: Info, candidates: list[ID], reason: Reason = None, story: StoryName = None
    ) -> Change | None:
        return await revise(info, story, lambda found: found.approve(candidates, reason=reason))

    @described("The pair is never proposed again. If it was merged, it is parted.")
    async def reject(
        self, info: Info, candidate: ID, reason: Reason = None, story: StoryName = None
    ) -> Change | None:
        return await revise(info, story, lambda found: found.reject(candidate, reason=reason))

    @field
    async def merge(
        self,
        info: Info,
        item: Item,
        into: Item,
        reveal: Annotated[Where | None, argument(description="Until here, readers see two entities.")] = None,
        reason: Reason = None,
        dry_run: bool = False,
        story: StoryName = None,
    ) -> MergeReport | None:
        report = await info.context.change(
            story, lambda found: found.merge(item, into=into, reveal=reveal, reason=reason, dry_run=dry_run)
        )
        return MergeReport(
            merged=Side.of(report.merged),
            into=Side.of(report.into),
            counts=[Count(of=what, count=count) for what, count in report.counts.items()],
            change=Change.of(report.change) if report.change else None,
        )

    @described("Part an entity from the one it was merged into, or a fact into its wordings.")
    async def unmerge(self, info: Info, item: Item, story: StoryName = None) -> Change | None:
        return await revise(info, story, lambda found: found.unmerge(item))

    @described("Move some names or scenes to a new entity, or some wordings (as `aliases`) to a new fact.")
    async def split(
        self,
        info: Info,
        item: Item,
        aliases: list[str] | None = None,
        scenes: list[Where] | None = None,
        name: str | None = None,
        story: StoryName = None,
    ) -> Change | None:
        return await revise(
            info,
            story,
            lambda found: found.split(item, aliases=aliases or (), scenes=scenes or (), name=name),
        )
