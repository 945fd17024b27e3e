"""Who knows what, questions in plain words, and context for a writing assistant."""

from typing import Annotated

import strawberry
from strawberry import ID, argument, field

from kg.api.bible import Entity, Fact
from kg.api.errors import ReadOnlyError
from kg.api.ids import Identified
from kg.api.operation import Info, InView, Scope
from kg.api.paging import First, check_size
from kg.api.values import At, EntityName, Evidence, Position, StoryName, WorldTime, described, maybe_id
from kg.canon.ask.answering import ask
from kg.canon.ask.model_answers import ModelAnswerer
from kg.canon.jobs import profiles_for
from kg.canon.knowledge import context, exposure, secrets
from kg.canon.views.view_filter import ViewOptions
from kg.model import answers
from kg.model.vocabulary import Learned

About = Annotated[str, argument(description='A subject in plain words: "the forged will".')]

_SECRETS = 10

strawberry.enum(answers.Contact, description="What a character had to do with a passage.")


@strawberry.type(description="One time that a character came across a subject.")
class Exposure:
    contact: answers.Contact
    learned: Learned
    source: Entity | None
    position: Position | None
    evidence: Evidence | None
    belief_id: ID | None

    @staticmethod
    def of(scope: Scope, found: answers.Exposure) -> "Exposure":
        return Exposure(
            contact=found.contact,
            learned=found.learned,
            source=Entity.maybe(scope, found.source),
            position=Position.maybe(found.position),
            evidence=Evidence.maybe(found.evidence),
            belief_id=maybe_id(found.belief),
        )


@strawberry.type(description="Whether a character knows about a subject.")
class Knowledge:
    character: Entity
    knows: bool = field(description="False means that no sign of it was found.")
    likely: bool = field(description="The first exposure puts it in other words, or is only a suspicion.")
    since: Position | None
    exposures: list[Exposure] = field(description="The earliest few, in order.")

    @staticmethod
    def of(scope: Scope, found: answers.Knowledge) -> "Knowledge":
        return Knowledge(
            character=Entity.of(scope, found.character),
            knows=found.knows,
            likely=found.likely,
            since=Position.maybe(found.since),
            exposures=[Exposure.of(scope, one) for one in found.exposures],
        )


@strawberry.type
class AnswerLine:
    text: str
    depth: int = field(description="0 is a heading, or stands alone. Deeper lines are items under it.")
    evidence: Evidence | None
    item_id: ID | None = field(description="By which the item can be edited.")

    @staticmethod
    def of(line: answers.Line) -> "AnswerLine":
        evidence = Evidence.maybe(line.evidence)
        return AnswerLine(text=line.text, depth=line.depth, evidence=evidence, item_id=maybe_id(line.item))


@strawberry.type
class Answer:
    kind: str = field(
        description='How the question was taken. With "search" it was answered from the text; with '
        '"unclear" the text says what to put right.'
    )
    position: Position | None = field(description="Null for the whole story.")
    text: str = field(description="The lines with their quotes. The first says how far to trust the answer.")
    lines: list[AnswerLine]
    worded_by: str | None = field(description="The language model that wrote the first line, if any did.")
    warning: str | None = field(description="Which model could not be used, and why.")


@strawberry.type(description="A fact, or a belief of the character's.")
class ContextItem(Identified):
    text: str
    is_belief: bool
    entity: Entity | None
    score: float = field(description="From 0 to 1, against the best.")
    evidence: Evidence | None

    @staticmethod
    def of(scope: Scope, item: answers.ContextItem) -> "ContextItem":
        return ContextItem(
            stored_id=ID(item.id),
            variant=(scope.view_key, item),
            text=item.text,
            is_belief=item.is_belief,
            entity=Entity.maybe(scope, item.entity),
            score=item.score,
            evidence=Evidence.maybe(item.evidence),
        )


@strawberry.type
class Context:
    items: list[ContextItem] = field(description="Those that fit the budget, the best first.")
    text: str = field(description="The same, for a prompt.")
    left_out: int = field(description="How many did not fit.")


@strawberry.type
class StoryFields(InView):
    @described("Whether a character knows about something, since when, how and from whom.")
    async def knows(self, name: EntityName, about: About) -> Knowledge | None:
        return Knowledge.of(self.scope, await self.scope.read(exposure.knows, name, about))

    @described("The earliest to know first.")
    async def who_knows(self, about: About) -> list[Knowledge] | None:
        return [Knowledge.of(self.scope, one) for one in await self.scope.read(exposure.who_knows, about)]

    @described("What the reader knows and a character does not, the weightiest first.")
    async def unknown_to(self, name: EntityName, first: First = _SECRETS) -> list[Fact] | None:
        check_size(first)
        return Fact.each(self.scope, await self.scope.read(secrets.unknown_to, name, limit=first))


@strawberry.type
class Queries:
    @described("Answer a question in plain words. With `at`, it is spoiler-safe by default.")
    async def ask(
        self,
        info: Info,
        question: str,
        story: StoryName = None,
        at: At = None,
        spoiler_safe: bool | None = None,
        world_time: WorldTime = False,
        model: Annotated[
            str | None, argument(description="A language model to answer from the evidence. See `models`.")
        ] = None,
    ) -> Answer | None:
        if model is not None and not info.context.may_write:
            raise ReadOnlyError("Asking a language model, which may cost money,")
        profiles = None if model is None else await info.context.read(lambda _: profiles_for(model))
        scope = await info.context.scope(story, ViewOptions(at, spoiler_safe, world_time))
        answer = await scope.read(ModelAnswerer(profiles).ask if profiles else ask, question)
        return Answer(
            kind=answer.kind.value,
            position=Position.maybe(answer.position),
            text=answer.text,
            lines=[AnswerLine.of(line) for line in answer.lines],
            worded_by=answer.worded_by,
            warning=answer.warning,
        )

    @described("The ranked, cited facts that bear on a passage, for a writing assistant.")
    async def context(
        self,
        info: Info,
        text: str,
        story: StoryName = None,
        at: At = None,
        character: Annotated[str | None, argument(description="Only what this character knows.")] = None,
        budget: Annotated[int, argument(description="In characters of `text`.")] = context.DEFAULT_BUDGET,
        spoiler_safe: bool = True,
        world_time: WorldTime = False,
    ) -> Context | None:
        scope = await info.context.scope(story, ViewOptions(at, spoiler_safe, world_time))
        found = await scope.read(context.context, text, character, budget)
        items = [ContextItem.of(scope, item) for item in found.items]
        return Context(items=items, text=found.text, left_out=found.left_out)
