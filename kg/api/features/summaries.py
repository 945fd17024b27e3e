"""The outline, the timeline of the whole story, and the story so far."""

from operator import attrgetter

import strawberry
from strawberry import field

from kg.api.bible import Entity
from kg.api.features.history import Change, revise
from kg.api.operation import Info, InView, Scope
from kg.api.paging import PAGE, Connection, First, Pager, place
from kg.api.values import Evidence, Position, StoryName, Where, described
from kg.canon.summaries.recap import recap
from kg.canon.summaries.scene_summaries import outline
from kg.model import summaries as model


@strawberry.type(description="A weighty sentence of a scene, or the author's summary of it.")
class SummaryLine:
    position: Position
    text: str
    evidence: Evidence | None = field(description="Null for a summary by the author or a language model.")

    @staticmethod
    def of(line: model.SummaryLine) -> "SummaryLine":
        return SummaryLine(
            position=Position.of(line.position), text=line.text, evidence=Evidence.maybe(line.evidence)
        )


@strawberry.type(description="One scene's entry in the outline.")
class SceneSummary:
    position: Position
    title: str | None
    summary: str = field(description="The author's, or a language model's, or else the weightiest events.")
    by_author: bool = field(description="Never in a spoiler-safe view.")
    by_model: bool
    outdated: bool = field(description="The scene has changed since the author wrote its summary.")
    words: int
    viewpoint: Entity | None
    present: list[Entity]
    places: list[Entity]
    places_guessed: bool = field(description="The narration only names the places.")
    times: list[Evidence] = field(description="The days, dates and times that the narration states.")
    out_of_order: bool = field(description="It does not happen where it is read.")
    events: list[SummaryLine] = field(description="The weightiest sentence of each stretch of the scene.")

    @staticmethod
    def of(scope: Scope, scene: model.SceneSummary) -> "SceneSummary":
        return SceneSummary(
            position=Position.of(scene.position),
            title=scene.title,
            summary=scene.summary,
            by_author=scene.by_author,
            by_model=scene.by_model,
            outdated=scene.outdated,
            words=scene.words,
            viewpoint=Entity.maybe(scope, scene.viewpoint),
            present=[Entity.of(scope, one) for one in scene.present],
            places=[Entity.of(scope, one) for one in scene.places],
            places_guessed=scene.places_guessed,
            times=list(map(Evidence.of, scene.times)),
            out_of_order=scene.out_of_order,
            events=list(map(SummaryLine.of, scene.events)),
        )


_OUTLINE = Pager[model.SceneSummary, SceneSummary](
    "outline",
    lambda view_filter, one: place(view_filter, one.position, None),
    SceneSummary.of,
    attrgetter("position.scene"),
)
_TIMELINE = Pager[model.SceneSummary, SceneSummary](
    "story timeline",
    lambda view_filter, one: place(view_filter, one.position, None, world_time=True),
    SceneSummary.of,
    attrgetter("position.scene"),
)


@strawberry.type
class StoryFields(InView):
    @described("A summary of each scene, in reading order.")
    async def outline(self, first: First = PAGE, after: str | None = None) -> Connection[SceneSummary] | None:
        return _OUTLINE.page(self.scope, await self.scope.read(outline), first, after)

    @described("The outline, in the order in which the scenes happen.")
    async def story_timeline(
        self, first: First = PAGE, after: str | None = None
    ) -> Connection[SceneSummary] | None:
        return _TIMELINE.page(self.scope, await self.scope.read(outline), first, after)

    @described("The story so far, in at most 20 lines.")
    async def recap(self) -> list[SummaryLine] | None:
        return list(map(SummaryLine.of, await self.scope.read(recap)))


@strawberry.type
class Mutations:
    @described("Rewrite a scene's summary. A null text removes the author's summary.")
    async def set_summary(
        self, info: Info, scene: Where, text: str | None, story: StoryName = None
    ) -> Change | None:
        return await revise(info, story, lambda found: found.set_summary(scene, text))
