"""Preview a retcon, apply it, and list what there is to mend."""

import strawberry
from strawberry import field

from kg.api.bible import FACTS, Belief, Entity, Fact, as_learned
from kg.api.features.history import Change, revise
from kg.api.features.text import DEPENDENCIES, Dependency
from kg.api.operation import Info, InView, Scope
from kg.api.paging import PAGE, Connection, First, Pager, by_quote
from kg.api.values import Evidence, Position, StoryName, Where, described
from kg.canon.retcons.preview import preview
from kg.canon.views.dependencies import to_do
from kg.model import retcon as model

_CHAIN = "The steps between the retcon and this. Empty for a direct effect."

strawberry.enum(model.Severity, description="By the paragraphs to rewrite: over 3, and over 10.")


@strawberry.input(description="A change to what has already been told.")
class RetconInput:
    kind: model.RetconKind
    target: Where = field(
        description="A name, a thing in the text, a fact's id, a position, or what to suppose."
    )
    since: Where | None = field(
        default=None, description="From the start of here. Without it, it always was so."
    )
    to: str | None = field(default=None, description='The new name, state or wording: "is in Karn".')
    before: Where | None = field(default=None, description="Where a moved scene goes.")
    after: Where | None = field(default=None, description="Where a moved scene goes.")

    def meant(self) -> model.Retcon:
        return model.Retcon(self.kind, self.target, self.since, self.to, self.before, self.after)


@strawberry.type
class Break:
    dependency: Dependency
    chain: list[str] = field(description=_CHAIN)


@strawberry.type(description="A sentence that would have to change, with the hardest reason why.")
class AffectedLine:
    kind: model.LineKind
    reason: str
    evidence: Evidence | None = field(description="Null for a dependency that was entered without a quote.")
    likely: bool = field(description="It was found by meaning or by a shared word, or may be able to stand.")
    chain: list[str] = field(description=_CHAIN)
    source: Evidence | None = field(description="The earlier sentence that it relies on.")
    rewritten: str | None = field(description="After a rename, the sentence with the new name.")

    @staticmethod
    def of(line: model.AffectedLine) -> "AffectedLine":
        return AffectedLine(
            kind=line.kind,
            reason=line.reason,
            evidence=Evidence.maybe(line.evidence),
            likely=line.likely,
            chain=list(line.chain),
            source=Evidence.maybe(line.source),
            rewritten=line.rewritten,
        )


@strawberry.type(description="One way that the text writes a name that changes.")
class NameForm:
    old: str
    new: str | None = field(description="Null where the author has to choose, as for a nickname.")
    count: int
    bearer: Entity | None = field(description="The other entity that the text seems to mean by it.")


@strawberry.type
class AffectedScene(InView):
    found: strawberry.Private[model.AffectedScene]
    position: Position
    breaks: list[Break]

    @described("The hardest first. They include those of `breaks`.")
    def lines(self, first: First = PAGE, after: str | None = None) -> Connection[AffectedLine]:
        return _LINES.page(self.scope, enumerate(self.found.lines), first, after)

    @staticmethod
    def of(scope: Scope, scene: model.AffectedScene) -> "AffectedScene":
        breaks = [
            Break(dependency=Dependency.of(scope, b.dependency), chain=list(b.chain)) for b in scene.breaks
        ]
        return AffectedScene(scope=scope, found=scene, position=Position.of(scene.position), breaks=breaks)


@strawberry.type
class LostBelief:
    belief: Belief
    chain: list[str] = field(description=_CHAIN)

    @staticmethod
    def of(scope: Scope, lost: model.LostBelief) -> "LostBelief":
        return LostBelief(belief=Belief.of(scope, lost.belief), chain=list(lost.chain))


@strawberry.type(description="What a retcon would break.")
class RetconReport(InView):
    found: strawberry.Private[model.RetconReport]
    description: str
    severity: model.Severity
    advice: str
    mere_mentions: int = field(description="How many of the scenes only mention the entity.")
    forms: list[NameForm] = field(description="For a rename. The commonest first.")

    @described("The hardest hit first.")
    def scenes(self, first: First = PAGE, after: str | None = None) -> Connection[AffectedScene]:
        return _SCENES.page(self.scope, enumerate(self.found.scenes), first, after)

    @described("Those that lose their footing, in the order learned.")
    def beliefs(self, first: First = PAGE, after: str | None = None) -> Connection[LostBelief]:
        return _BELIEFS.page(self.scope, self.found.beliefs, first, after)

    @described("Those left with no evidence at all.")
    def facts(self, first: First = PAGE, after: str | None = None) -> Connection[Fact]:
        return FACTS.page(self.scope, self.found.facts, first, after)

    @staticmethod
    def of(scope: Scope, report: model.RetconReport) -> "RetconReport":
        return RetconReport(
            scope=scope,
            found=report,
            description=report.description,
            severity=report.severity,
            advice=report.advice,
            mere_mentions=report.mere_mentions,
            forms=[
                NameForm(
                    old=form.old, new=form.new, count=form.count, bearer=Entity.maybe(scope, form.bearer)
                )
                for form in report.forms
            ],
        )


_SCENES = Pager[tuple[int, model.AffectedScene], AffectedScene](
    "affected scenes",
    lambda _, ranked: (ranked[0],),
    lambda scope, ranked: AffectedScene.of(scope, ranked[1]),
    lambda ranked: ranked[1].position.scene,
)
_LINES = Pager[tuple[int, model.AffectedLine], AffectedLine](
    "affected lines",
    lambda _, ranked: (ranked[0],),
    lambda _, ranked: AffectedLine.of(ranked[1]),
    lambda ranked: by_quote(ranked[1].evidence),
)
_BELIEFS = Pager(
    "lost beliefs",
    lambda view_filter, lost: as_learned(view_filter, lost.belief),
    LostBelief.of,
    lambda lost: lost.belief.id,
)


@strawberry.type
class Queries:
    @described("What a retcon would break, in the author's view. Nothing is changed.")
    async def preview_retcon(
        self, info: Info, retcon: RetconInput, story: StoryName = None
    ) -> RetconReport | None:
        scope = await info.context.scope(story)
        return RetconReport.of(scope, await scope.read(preview, retcon.meant()))

    @described("What applied retcons have broken. An item goes when its passage is rewritten.")
    async def to_do(
        self, info: Info, story: StoryName = None, first: First = PAGE, after: str | None = None
    ) -> Connection[Dependency] | None:
        scope = await info.context.scope(story)
        return DEPENDENCIES.page(scope, await scope.read(to_do), first, after)


@strawberry.type
class Mutations:
    @described("Mark what a retcon breaks, for `toDo`. The text and the facts stay as they are.")
    async def apply_retcon(self, info: Info, retcon: RetconInput, story: StoryName = None) -> Change | None:
        return await revise(info, story, lambda found: found.apply_retcon(retcon.meant()))
