"""The types that refer to each other: entities, with their facts, claims, excerpts and beliefs."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from operator import itemgetter
from typing import Annotated

import strawberry
from strawberry import ID, field

from kg.api.appearances import Appearances
from kg.api.cursors import Key
from kg.api.ids import Identified
from kg.api.operation import Batch, InView, Scope
from kg.api.paging import PAGE, Connection, First, Pager, check_size, place
from kg.api.values import Evidence, Position, described, maybe_id
from kg.canon.views.beliefs import beliefs_of
from kg.canon.views.excerpts import excerpts_about
from kg.canon.views.facts import claims_about, facts_about
from kg.canon.views.ranking import fate_among, ranked, synopsis
from kg.canon.views.relationships import memberships, relationships
from kg.canon.views.view_filter import ViewFilter
from kg.model import bible
from kg.model.bible import Accuracy
from kg.model.vocabulary import Category, EntityType, Learned, Origin

Ended = Annotated[bool, strawberry.argument(description="Add those that no longer hold.")]

_TOP_FACTS = 10
_FACTS_OF = Batch[bible.Fact](partial(facts_about, ended=True), lambda fact: fact.entity.id)
_CLAIMS_OF = Batch[bible.Claim](claims_about, lambda claim: claim.entity.id)
_EXCERPTS_OF = Batch[bible.Excerpt](excerpts_about, lambda excerpt: excerpt.entity.id)
_BELIEFS_OF = Batch[bible.Belief](partial(beliefs_of, ended=True), lambda belief: belief.holder.id)


def _at_each_end(view_filter: ViewFilter, entities: Sequence[str]) -> Iterator[tuple[str, bible.Fact]]:
    for fact in relationships(view_filter, entities, ended=True):
        yield from ((end.id, fact) for end in (fact.entity, fact.other) if end)


_RELATIONSHIPS_OF = Batch(_at_each_end, itemgetter(0))
_MEMBERSHIPS_IN = Batch[bible.Fact](
    partial(memberships, ended=True), lambda fact: (fact.other or fact.entity).id
)


@strawberry.type(description="A detail that the author keeps on an entity.")
class Property:
    name: str
    value: str


@strawberry.type(description="A character, location, item, faction, event or piece of lore.")
class Entity(Appearances):
    found: strawberry.Private[bible.Entity]
    type: EntityType
    name: str
    aliases: list[str]
    origin: Origin
    mention_count: int
    scene_count: int
    first_told: Position | None
    properties: list[Property]

    @described("The author's own, or else a sentence made from the weightiest facts.")
    async def synopsis(self) -> str:
        return synopsis(self.found, await self.scope.load(_FACTS_OF, self.stored_id))

    @described("Those that it is the subject of, in the order told.")
    async def facts(
        self,
        category: Category | None = None,
        ended: Ended = False,
        first: First = PAGE,
        after: str | None = None,
    ) -> Connection["Fact"]:
        facts = await self.scope.load(_FACTS_OF, self.stored_id)
        return FACTS.page(self.scope, chosen_facts(facts, category, ended=ended), first, after)

    @described("The facts that matter most: the author's own, then by weight and citations.")
    async def top_facts(self, first: First = _TOP_FACTS) -> "list[Fact]":
        check_size(first)
        facts = chosen_facts(await self.scope.load(_FACTS_OF, self.stored_id), None, ended=False)
        return Fact.each(self.scope, ranked(facts)[:first])

    @described("With other entities, whichever of the two is the subject, in the order told.")
    async def relationships(
        self,
        category: Category | None = None,
        ended: Ended = False,
        first: First = PAGE,
        after: str | None = None,
    ) -> Connection["Relationship"]:
        facts = (fact for _, fact in await self.scope.load(_RELATIONSHIPS_OF, self.stored_id))
        pager = Pager("relationships", as_told, partial(Relationship.of, seen_from=self.stored_id))
        return pager.page(self.scope, chosen_facts(facts, category, ended=ended), first, after)

    @described("Of a faction, most-mentioned first.")
    async def members(
        self, ended: Ended = False, first: First = PAGE, after: str | None = None
    ) -> Connection["Entity"]:
        facts = chosen_facts(await self.scope.load(_MEMBERSHIPS_IN, self.stored_id), None, ended=ended)
        cast = self.scope.view_filter.cast.entities
        return ENTITIES.page(
            self.scope, (cast[key] for key in {fact.entity.id for fact in facts}), first, after
        )

    @described("The fact that tells of its death or destruction.")
    async def fate(self) -> "Fact | None":
        return Fact.maybe(self.scope, fate_among(await self.scope.load(_FACTS_OF, self.stored_id)))

    @described("The book's own sentences about it, the weightiest first.")
    async def excerpts(
        self, category: Category | None = None, first: First = PAGE, after: str | None = None
    ) -> Connection["Excerpt"]:
        found = await self.scope.load(_EXCERPTS_OF, self.stored_id)
        return EXCERPTS.page(self.scope, (e for e in found if category in (None, e.category)), first, after)

    @described("What characters say of it, in the order told.")
    async def claims(self, first: First = PAGE, after: str | None = None) -> Connection["Claim"]:
        return _CLAIMS.page(self.scope, await self.scope.load(_CLAIMS_OF, self.stored_id), first, after)

    @described("What this character believes.")
    async def beliefs(self, ended: Ended = False) -> "Beliefs":
        beliefs = await self.scope.load(_BELIEFS_OF, self.stored_id)
        return Beliefs(scope=self.scope, all=[belief for belief in beliefs if ended or belief.held])

    @staticmethod
    def of(scope: Scope, entity: bible.Entity | bible.Named) -> "Entity":
        found = scope.view_filter.cast.entities[entity.id]
        return Entity(
            scope=scope,
            found=found,
            stored_id=ID(found.id),
            variant=scope.view_key,
            type=found.type,
            name=found.name,
            aliases=list(found.aliases),
            origin=found.origin,
            mention_count=found.mentions,
            scene_count=found.scenes,
            first_told=Position.maybe(found.first_told),
            properties=[Property(name=name, value=value) for name, value in found.properties.items()],
        )

    @staticmethod
    def maybe(scope: Scope, entity: bible.Named | None) -> "Entity | None":
        return Entity.of(scope, entity) if entity else None


@strawberry.type(description="Something true of an entity. Relationships and events are facts too.")
class Fact(Identified):
    entity: Entity
    text: str = field(description='Without its subject: "has red hair".')
    wordings: list[str] = field(description="Every way that it is put.")
    category: Category
    attribute: str | None = field(description='Such as "eye colour", "kin", "location" or "holder".')
    value: str | None
    other: Entity | None = field(description="The other side of a relationship.")
    negated: bool
    lasting: bool = field(description="False for what may change, such as where someone is.")
    constant: bool | None = field(
        description="In a branching story, whether every route to an ending tells it. Null in a linear one."
    )
    origin: Origin
    confidence: float = field(description="From 0 to 1.")
    weight: float = field(description="How much it matters, from 0 to 1.")
    since: Position | None
    until: Position | None
    holds: bool = field(description="Whether it still holds at the view's position.")
    evidence: list[Evidence]

    @staticmethod
    def of(scope: Scope, fact: bible.Fact) -> "Fact":
        return Fact(
            stored_id=ID(fact.id),
            variant=(scope.view_key, fact.includes),
            entity=Entity.of(scope, fact.entity),
            text=fact.text,
            wordings=list(fact.wordings),
            category=fact.category,
            attribute=fact.attribute,
            value=fact.value,
            other=Entity.maybe(scope, fact.other),
            negated=fact.negated,
            lasting=fact.lasting,
            constant=fact.constant,
            origin=fact.origin,
            confidence=fact.confidence,
            weight=fact.weight,
            since=Position.maybe(fact.since),
            until=Position.maybe(fact.until),
            holds=fact.holds,
            evidence=[Evidence.of(citation) for citation in fact.evidence],
        )

    @staticmethod
    def maybe(scope: Scope, fact: bible.Fact | None) -> "Fact | None":
        return Fact.of(scope, fact) if fact else None

    @staticmethod
    def each(scope: Scope, facts: Iterable[bible.Fact]) -> "list[Fact]":
        shown = [Fact.of(scope, fact) for fact in facts]
        scope.operation.count(len(shown))
        return shown


@strawberry.type(description="A fact that relates two entities, as seen from one of them.")
class Relationship:
    fact: Fact
    other: Entity
    outgoing: bool = field(description="False if `other` is the fact's subject.")

    @staticmethod
    def of(scope: Scope, fact: bible.Fact, *, seen_from: str) -> "Relationship":
        outgoing = fact.entity.id == seen_from
        other = fact.other if outgoing and fact.other else fact.entity
        return Relationship(fact=Fact.of(scope, fact), other=Entity.of(scope, other), outgoing=outgoing)


@strawberry.type(description="What a character says. It is not a fact unless the author promotes it.")
class Claim(Identified):
    entity: Entity
    text: str
    category: Category
    by: Entity | None
    evidence: Evidence

    @staticmethod
    def of(scope: Scope, claim: bible.Claim) -> "Claim":
        return Claim(
            stored_id=ID(claim.id),
            variant=scope.view_key,
            entity=Entity.of(scope, claim.entity),
            text=claim.text,
            category=claim.category,
            by=Entity.maybe(scope, claim.by),
            evidence=Evidence.of(claim.evidence),
        )


@strawberry.type(description="A sentence about an entity. Nothing rests on it unless the author promotes it.")
class Excerpt(Identified):
    entity: Entity
    category: Category
    words: str = field(description="The words of the sentence that matter.")
    words_start: int = field(description="Where they start, in Unicode code points of the scene's text.")
    weight: float = field(description="How much it matters, from 0 to 1.")
    evidence: Evidence

    @staticmethod
    def of(scope: Scope, excerpt: bible.Excerpt) -> "Excerpt":
        return Excerpt(
            stored_id=ID(excerpt.id),
            variant=scope.view_key,
            entity=Entity.of(scope, excerpt.entity),
            category=excerpt.category,
            words=excerpt.words,
            words_start=excerpt.words_start,
            weight=excerpt.weight,
            evidence=Evidence.of(excerpt.evidence),
        )


@strawberry.type(description="What a character takes to be so.")
class Belief(Identified):
    holder: Entity
    about: Entity | None
    text: str
    category: Category
    accuracy: Accuracy
    confidence: float = field(description="How sure the holder is, from 0 to 1.")
    learned: Learned
    source: Entity | None = field(description="Who told the holder.")
    origin: Origin
    since: Position | None
    until: Position | None
    held: bool = field(description="False once it is forgotten or superseded.")
    evidence: Evidence | None
    fact_id: ID | None = field(description="The fact that bears it out or shows it false.")

    @staticmethod
    def of(scope: Scope, belief: bible.Belief) -> "Belief":
        return Belief(
            stored_id=ID(belief.id),
            variant=scope.view_key,
            holder=Entity.of(scope, belief.holder),
            about=Entity.maybe(scope, belief.about),
            text=belief.text,
            category=belief.category,
            accuracy=belief.accuracy,
            confidence=belief.confidence,
            learned=belief.learned,
            source=Entity.maybe(scope, belief.source),
            origin=belief.origin,
            since=Position.maybe(belief.since),
            until=Position.maybe(belief.until),
            held=belief.held,
            evidence=Evidence.maybe(belief.evidence),
            fact_id=maybe_id(belief.fact),
        )


@strawberry.type(description="A character's beliefs in four groups, each in the order learned.")
class Beliefs(InView):
    all: strawberry.Private[list[bible.Belief]]

    @field
    def true(self, first: First = PAGE, after: str | None = None) -> Connection[Belief]:
        return self._group(Accuracy.TRUE, first, after)

    @described("In a spoiler-safe view, only those that the reader has seen through.")
    def false(self, first: First = PAGE, after: str | None = None) -> Connection[Belief]:
        return self._group(Accuracy.FALSE, first, after)

    @described("Held with a confidence under 0.7.")
    def uncertain(self, first: First = PAGE, after: str | None = None) -> Connection[Belief]:
        return self._group(Accuracy.UNCERTAIN, first, after)

    @described("The story has not said whether these are true.")
    def unverified(self, first: First = PAGE, after: str | None = None) -> Connection[Belief]:
        return self._group(Accuracy.UNVERIFIED, first, after)

    def _group(self, accuracy: Accuracy, first: int, after: str | None) -> Connection[Belief]:
        return _BELIEFS.page(self.scope, (b for b in self.all if b.accuracy is accuracy), first, after)


def chosen_facts(facts: Iterable[bible.Fact], category: Category | None, *, ended: bool) -> list[bible.Fact]:
    return [fact for fact in facts if (ended or fact.holds) and category in (None, fact.category)]


def by_mentions(view_filter: ViewFilter, entity: bible.Entity) -> Key:
    return (-entity.mentions, entity.name, entity.id)


def as_told(view_filter: ViewFilter, fact: bible.Fact) -> Key:
    first = next(iter(fact.evidence), None)
    return (*place(view_filter, first.position if first else fact.since, first), fact.id)


def as_learned(view_filter: ViewFilter, belief: bible.Belief) -> Key:
    return (*place(view_filter, belief.since, belief.evidence, world_time=True), belief.id)


def by_weight(view_filter: ViewFilter, excerpt: bible.Excerpt) -> Key:
    cited = excerpt.evidence
    return (-round(excerpt.weight * 1000), *place(view_filter, cited.position, cited), excerpt.id)


EXCERPTS = Pager("excerpts", by_weight, Excerpt.of)
ENTITIES = Pager[bible.Entity, Entity]("entities", by_mentions, Entity.of)
FACTS = Pager("facts", as_told, Fact.of)
_CLAIMS = Pager(
    "claims", lambda view_filter, c: (*place(view_filter, c.evidence.position, c.evidence), c.id), Claim.of
)
_BELIEFS = Pager("beliefs", as_learned, Belief.of)
