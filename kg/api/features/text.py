"""Chapters, scenes, speech, and what scenes depend on."""

import strawberry
from strawberry import ID, field

from kg.api.bible import Entity
from kg.api.ids import Identified
from kg.api.operation import Batch, InView, Scope
from kg.api.paging import PAGE, Connection, First, Pager, by_quote, place
from kg.api.values import Evidence, Position, Where, described, maybe_id
from kg.canon.base.outline import OutlineScene
from kg.canon.views import scenes
from kg.canon.views.dependencies import dependencies_of
from kg.model import bible
from kg.model.vocabulary import Origin

_SCENE = Batch[bible.Scene](scenes.scenes, lambda scene: scene.id)
_SPEECH_OF = Batch[bible.Speech](scenes.speech, lambda line: line.text.position.scene)
_DEPENDENCIES_OF = Batch[bible.Dependency](dependencies_of, lambda need: need.position.scene)


@strawberry.type(description="One quoted span.")
class Speech:
    evidence: Evidence
    speaker: Entity | None = field(description="Null where it is unknown.")
    addressee: Entity | None
    hearers: list[Entity]

    @staticmethod
    def of(scope: Scope, line: bible.Speech) -> "Speech":
        return Speech(
            evidence=Evidence.of(line.text),
            speaker=Entity.maybe(scope, line.speaker),
            addressee=Entity.maybe(scope, line.addressee),
            hearers=[Entity.of(scope, hearer) for hearer in line.hearers],
        )


@strawberry.type(description="Something that a scene takes for granted.")
class Dependency(Identified):
    position: Position
    kind: bible.Need
    assumption: str
    entity: Entity | None
    fact_id: ID | None
    belief_id: ID | None
    evidence: Evidence | None
    origin: Origin
    broken_by: str | None = field(
        description="The applied retcon that broke it. Null in a spoiler-safe view."
    )

    @staticmethod
    def of(scope: Scope, need: bible.Dependency) -> "Dependency":
        return Dependency(
            stored_id=ID(need.id),
            variant=scope.view_key,
            position=Position.of(need.position),
            kind=need.kind,
            assumption=need.assumption,
            entity=Entity.maybe(scope, need.entity),
            fact_id=maybe_id(need.fact),
            belief_id=maybe_id(need.belief),
            evidence=Evidence.maybe(need.evidence),
            origin=need.origin,
            broken_by=need.broken_by,
        )


@strawberry.type
class Scene(Identified, InView):
    position: Position
    file: str | None

    @field
    async def title(self) -> str | None:
        return (await self._scene()).title

    @field
    async def text(self) -> str:
        return (await self._scene()).text

    @field
    async def viewpoint(self) -> Entity | None:
        return Entity.maybe(self.scope, (await self._scene()).viewpoint)

    @field
    async def present(self) -> list[Entity]:
        return [Entity.of(self.scope, entity) for entity in (await self._scene()).present]

    @described("Spoken of, but not there.")
    async def mentioned(self) -> list[Entity]:
        return [Entity.of(self.scope, entity) for entity in (await self._scene()).mentioned]

    @described("In a branching story, the passages in the view that it links to. Null in a linear one.")
    async def leads_to(self) -> list[Position] | None:
        targets = (await self._scene()).leads_to
        return None if targets is None else [Position.of(target) for target in targets]

    @described("In reading order.")
    async def speech(self, first: First = PAGE, after: str | None = None) -> Connection[Speech]:
        return _SPEECH.page(self.scope, await self.scope.load(_SPEECH_OF, self.stored_id), first, after)

    @described("A spoiler-safe view leaves out those that the author entered.")
    async def dependencies(self, first: First = PAGE, after: str | None = None) -> Connection[Dependency]:
        return DEPENDENCIES.page(
            self.scope, await self.scope.load(_DEPENDENCIES_OF, self.stored_id), first, after
        )

    async def _scene(self) -> bible.Scene:
        [scene] = await self.scope.load(_SCENE, self.stored_id)
        return scene

    @staticmethod
    def of(scope: Scope, scene: OutlineScene) -> "Scene":
        return Scene(
            scope=scope,
            stored_id=ID(scene.id),
            variant=scope.view_key,
            position=Position.of(scene.position),
            file=scene.file,
        )


@strawberry.type
class Chapter(Identified):
    number: int | None = field(
        description="Counts through the whole story. Null for a preface, prologue, letter or epilogue."
    )
    title: str
    label: str = field(description="As the book prints it.")
    parts: list[str] = field(description="The headings of the books and parts that it is in.")
    source: str = field(description="Which book of a series it is in.")
    written: bool = field(
        description="False if it is there only for entries that refer to it or a later one."
    )
    scenes: list[Scene]

    @staticmethod
    def of(scope: Scope, chapter: bible.Chapter) -> "Chapter":
        return Chapter(
            stored_id=ID(chapter.id),
            variant=scope.view_key,
            number=chapter.number,
            title=chapter.title,
            label=chapter.label,
            parts=list(chapter.parts),
            source=chapter.source,
            written=chapter.written,
            scenes=[Scene.of(scope, scope.view_filter.outline.by_id[key]) for key in chapter.scene_ids],
        )


DEPENDENCIES = Pager(
    "dependencies", lambda view_filter, d: (*place(view_filter, d.position, d.evidence), d.id), Dependency.of
)
_SPEECH = Pager(
    "speech",
    lambda view_filter, line: place(view_filter, line.text.position, line.text),
    Speech.of,
    lambda line: by_quote(line.text),
)
SCENES = Pager("scenes", lambda view_filter, scene: (scene.order,), Scene.of)
_CHAPTERS = Pager(
    "chapters", lambda view_filter, c: (view_filter.outline.by_id[c.scene_ids[0]].order,), Chapter.of
)


@strawberry.type
class StoryFields(InView):
    @described("In reading order.")
    def chapters(self, first: First = PAGE, after: str | None = None) -> Connection[Chapter]:
        return _CHAPTERS.page(self.scope, scenes.chapters(self.scope.view_filter), first, after)

    @described("In reading order: all of them, or those of one position.")
    def scenes(
        self, position: Where | None = None, first: First = PAGE, after: str | None = None
    ) -> Connection[Scene]:
        view_filter = self.scope.view_filter
        found = (
            view_filter.visible_scenes() if position is None else scenes.find_scenes(view_filter, position)
        )
        return SCENES.page(self.scope, found, first, after)
