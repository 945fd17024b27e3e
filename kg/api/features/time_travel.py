"""States, the world, timelines, and what changed between two positions."""

from operator import attrgetter

import strawberry
from strawberry import field

from kg.api.bible import ENTITIES, FACTS, Entity, Fact, by_mentions
from kg.api.cursors import Key
from kg.api.operation import InView, Scope
from kg.api.paging import PAGE, Connection, First, Pager, place
from kg.api.values import EntityName, Evidence, Position, Where, described
from kg.canon.views import time_travel
from kg.canon.views.scenes import find_scenes
from kg.canon.views.view_filter import ViewFilter
from kg.model import bible
from kg.model import time_travel as model
from kg.model.vocabulary import EntityType


@strawberry.type(description="How an entity stands at the view's position.")
class State:
    entity: Entity
    life: str | None = field(
        description='"alive", "dead", "ghost", "returned", "destroyed", or "unknown" for a character who is '
        "only spoken of. Null for a thing that was never destroyed."
    )
    life_fact: Fact | None
    place: Entity | None = field(description="The last link of `whereabouts`, if that is a place.")
    whereabouts: list[Fact] = field(description="Where it is or who holds it, then where that is, and so on.")
    holding: list[Fact]
    relationships: list[Fact]

    @staticmethod
    def of(scope: Scope, state: model.State) -> "State":
        return State(
            entity=Entity.of(scope, state.entity),
            life=state.life,
            life_fact=Fact.maybe(scope, state.life_fact),
            place=Entity.maybe(scope, state.place),
            whereabouts=Fact.each(scope, state.whereabouts),
            holding=Fact.each(scope, state.holding),
            relationships=Fact.each(scope, state.relationships),
        )


@strawberry.type(description="How everything stands at the view's position.")
class World(InView):
    found: strawberry.Private[model.World]

    @described("Most-mentioned first.")
    def states(
        self, type: EntityType | None = None, first: First = PAGE, after: str | None = None
    ) -> Connection[State]:
        return _STATES.page(
            self.scope, (s for s in self.found.states if type in (None, s.entity.type)), first, after
        )

    @described("In the order that they happened.")
    def events(self, first: First = PAGE, after: str | None = None) -> Connection[Fact]:
        return _EVENTS.page(self.scope, self.found.events, first, after)


@strawberry.type
class TimelineEntry:
    position: Position | None
    text: str
    fact: Fact | None
    evidence: Evidence | None

    @staticmethod
    def of(scope: Scope, entry: model.TimelineEntry) -> "TimelineEntry":
        return TimelineEntry(
            position=Position.maybe(entry.position),
            text=entry.text,
            fact=Fact.maybe(scope, entry.fact),
            evidence=Evidence.maybe(entry.evidence),
        )


@strawberry.type(description="What changed between an earlier position and the view's.")
class Difference(InView):
    found: strawberry.Private[model.Difference]

    @field
    def new_entities(self, first: First = PAGE, after: str | None = None) -> Connection[Entity]:
        return ENTITIES.page(self.scope, self.found.new_entities, first, after)

    @described("Facts that have begun to hold.")
    def gained(self, first: First = PAGE, after: str | None = None) -> Connection[Fact]:
        return FACTS.page(self.scope, self.found.gained, first, after)

    @described("Facts that have stopped holding.")
    def ended(self, first: First = PAGE, after: str | None = None) -> Connection[Fact]:
        return FACTS.page(self.scope, self.found.ended, first, after)


def _as_happened(view_filter: ViewFilter, fact: bible.Fact) -> Key:
    return (*place(view_filter, fact.since, next(iter(fact.evidence), None), world_time=True), fact.id)


def _on_timeline(view_filter: ViewFilter, entry: model.TimelineEntry) -> Key:
    when = place(view_filter, entry.position, entry.evidence, world_time=view_filter.world_time)
    return (*when, entry.fact.id if entry.fact else "", entry.text)


_STATES = Pager(
    "states",
    lambda view_filter, state: by_mentions(view_filter, state.entity),
    State.of,
    attrgetter("entity.id"),
)
_EVENTS = Pager("events", _as_happened, Fact.of)
_TIMELINE = Pager(
    "timeline", _on_timeline, TimelineEntry.of, lambda entry: (entry.fact and entry.fact.id, entry.text)
)


@strawberry.type
class StoryFields(InView):
    @field
    async def state(self, name: EntityName) -> State | None:
        return State.of(self.scope, await self.scope.read(time_travel.state, name))

    @field
    async def world(self) -> World:
        return World(scope=self.scope, found=await self.scope.read(time_travel.world))

    @described("What has happened to an entity, the earliest first.")
    async def timeline(
        self, name: EntityName, first: First = PAGE, after: str | None = None
    ) -> Connection[TimelineEntry] | None:
        return _TIMELINE.page(self.scope, await self.scope.read(time_travel.timeline, name), first, after)

    @described("What has changed since the end of an earlier position.")
    async def changes(self, since: Where) -> Difference | None:
        # Refuses a later position without saying whether there is one.
        find_scenes(self.scope.view_filter, since)
        return Difference(scope=self.scope, found=await self.scope.read(time_travel.difference, since))
