"""Look up entities, facts and conflicts, and search."""

from typing import Annotated

import strawberry
from strawberry import ID, argument, field

from kg.api.bible import ENTITIES, EXCERPTS, FACTS, Ended, Entity, Excerpt, Fact, as_told, chosen_facts
from kg.api.ids import Identified
from kg.api.operation import InView, Scope
from kg.api.paging import PAGE, Connection, First, Pager, check_size
from kg.api.values import EntityName, Evidence, described
from kg.canon.views.excerpts import excerpts_about
from kg.canon.views.facts import conflicts, facts_about
from kg.canon.views.items import find_fact
from kg.canon.views.relationships import path_between
from kg.canon.views.search import search
from kg.model import bible
from kg.model.vocabulary import Category, EntityType

_HITS = 10


@strawberry.type(description="Two facts that cannot both be true.")
class Conflict(Identified):
    facts: list[Fact]
    reason: str

    @staticmethod
    def of(scope: Scope, conflict: bible.Conflict) -> "Conflict":
        return Conflict(
            stored_id=ID(conflict.id),
            variant=scope.view_key,
            facts=Fact.each(scope, conflict.facts),
            reason=conflict.reason,
        )


@strawberry.type(description="Its stored id is that of the entity, fact, excerpt or passage.")
class SearchHit(Identified):
    kind: bible.HitKind
    text: str
    score: float = field(description="From 0 to 1, against the best hit.")
    entity: Entity | None
    evidence: Evidence | None

    @staticmethod
    def of(scope: Scope, hit: bible.SearchHit) -> "SearchHit":
        return SearchHit(
            stored_id=ID(hit.id),
            variant=(scope.view_key, hit),
            kind=hit.kind,
            text=hit.text,
            score=hit.score,
            entity=Entity.maybe(scope, hit.entity),
            evidence=Evidence.maybe(hit.evidence),
        )


_CONFLICTS = Pager("conflicts", lambda view_filter, c: (*as_told(view_filter, c.facts[0]), c.id), Conflict.of)


@strawberry.type
class StoryFields(InView):
    @described("Most-mentioned first.")
    async def entities(
        self, type: EntityType | None = None, first: First = PAGE, after: str | None = None
    ) -> Connection[Entity]:
        cast = await self.scope.read(lambda view_filter: list(view_filter.cast.entities.values()))
        found = (entity for entity in cast if type in (None, entity.type))
        return ENTITIES.page(self.scope, found, first, after)

    @field
    def entity(self, name: EntityName) -> Entity | None:
        return Entity.of(self.scope, self.scope.view_filter.cast.find(name))

    @described("A shortest chain of relationships, which may point either way. Null if there is none.")
    async def path(self, start: Annotated[str, argument(name="from")], to: EntityName) -> list[Fact] | None:
        found = await self.scope.read(path_between, start, to)
        return None if found is None else Fact.each(self.scope, found)

    @described("Of every entity, in the order told.")
    async def facts(
        self,
        category: Category | None = None,
        ended: Ended = False,
        first: First = PAGE,
        after: str | None = None,
    ) -> Connection[Fact]:
        facts = await self.scope.read(facts_about, self.scope.view_filter.cast.entities, ended=ended)
        return FACTS.page(self.scope, chosen_facts(facts, category, ended=ended), first, after)

    @field
    async def fact(self, id: ID) -> Fact | None:
        return Fact.of(self.scope, await self.scope.read(find_fact, id))

    @described("Of every entity, the weightiest first.")
    async def excerpts(
        self, category: Category | None = None, first: First = PAGE, after: str | None = None
    ) -> Connection[Excerpt]:
        found = await self.scope.read(excerpts_about, self.scope.view_filter.cast.entities)
        return EXCERPTS.page(self.scope, (e for e in found if category in (None, e.category)), first, after)

    @described("Those that are still open.")
    async def conflicts(self, first: First = PAGE, after: str | None = None) -> Connection[Conflict]:
        return _CONFLICTS.page(self.scope, await self.scope.read(conflicts), first, after)

    @described("Names, facts, excerpts and passages, the best first. `wordsOnly` skips search by meaning.")
    async def search(self, text: str, first: First = _HITS, words_only: bool = False) -> list[SearchHit]:
        check_size(first)
        hits = await self.scope.read(search, text, limit=first, words_only=words_only)
        return [SearchHit.of(self.scope, hit) for hit in hits]
