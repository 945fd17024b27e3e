"""Add, edit and remove what the author enters, and correct what was read."""

from typing import Annotated

import strawberry
from strawberry import ID, field

from kg.api.features import entry_inputs as inputs
from kg.api.features.history import Change, revise
from kg.api.operation import Info
from kg.api.values import EntityName, StoryName, Where, described
from kg.model.entries import AnyEntry, BeliefEntry, DependencyEntry, EntityEntry, FactEntry
from kg.model.validation import build


async def _add(info: Info, story: str | None, kind: type[AnyEntry], entered: object) -> Change:
    entry: AnyEntry = build(kind, **inputs.new_fields(entered))
    return await revise(info, story, lambda found: found.add(entry))


async def _edit(info: Info, story: str | None, item: str, changes: object) -> Change:
    return await revise(info, story, lambda found: found.edit(item, **inputs.changed_fields(changes)))


@strawberry.type
class Mutations:
    @field
    async def add_entity(
        self, info: Info, entity: inputs.EntityInput, story: StoryName = None
    ) -> Change | None:
        return await _add(info, story, EntityEntry, entity)

    @field
    async def edit_entity(
        self, info: Info, name: EntityName, changes: inputs.EntityChanges, story: StoryName = None
    ) -> Change | None:
        return await _edit(info, story, name, changes)

    @field
    async def add_fact(self, info: Info, fact: inputs.FactInput, story: StoryName = None) -> Change | None:
        return await _add(info, story, FactEntry, fact)

    @field
    async def edit_fact(
        self, info: Info, id: ID, changes: inputs.FactChanges, story: StoryName = None
    ) -> Change | None:
        return await _edit(info, story, id, changes)

    @field
    async def add_belief(
        self, info: Info, belief: inputs.BeliefInput, story: StoryName = None
    ) -> Change | None:
        return await _add(info, story, BeliefEntry, belief)

    @field
    async def edit_belief(
        self, info: Info, id: ID, changes: inputs.BeliefChanges, story: StoryName = None
    ) -> Change | None:
        return await _edit(info, story, id, changes)

    @field
    async def add_dependency(
        self, info: Info, dependency: inputs.DependencyInput, story: StoryName = None
    ) -> Change | None:
        return await _add(info, story, DependencyEntry, dependency)

    @field
    async def edit_dependency(
        self, info: Info, id: ID, changes: inputs.DependencyChanges, story: StoryName = None
    ) -> Change | None:
        return await _edit(info, story, id, changes)

    @described("Remove an entity, fact, claim, belief or dependency. It stays out of later drafts.")
    async def remove(self, info: Info, id: ID, story: StoryName = None) -> Change | None:
        return await revise(info, story, lambda found: found.remove(id))

    @described("Make a character's claim a fact.")
    async def promote(self, info: Info, claim: ID, story: StoryName = None) -> Change | None:
        return await revise(info, story, lambda found: found.promote(claim))

    @described("Make an excerpt a fact that cites it: in `text`, or else in the words that matter.")
    async def promote_excerpt(
        self, info: Info, id: ID, text: str | None = None, story: StoryName = None
    ) -> Change | None:
        return await revise(info, story, lambda found: found.promote(id, text))

    @described("Take an excerpt out. It stays out of later drafts.")
    async def dismiss_excerpt(self, info: Info, id: ID, story: StoryName = None) -> Change | None:
        return await revise(info, story, lambda found: found.dismiss(id))

    @described("Say when a scene or chapter happens. With neither bound, it is where it is read.")
    async def set_world_time(
        self,
        info: Info,
        scene: Where,
        before: Where | None = None,
        after: Where | None = None,
        story: StoryName = None,
    ) -> Change | None:
        return await revise(
            info, story, lambda found: found.set_world_time(scene, before=before, after=after)
        )

    @described('Say whose "I" and unmarked thoughts a scene or chapter has.')
    async def set_viewpoint(
        self, info: Info, scene: Where, character: EntityName, story: StoryName = None
    ) -> Change | None:
        return await revise(info, story, lambda found: found.set_viewpoint(scene, character))

    @described("Say who speaks a line.")
    async def set_speaker(
        self,
        info: Info,
        quote: str,
        character: EntityName,
        scene: Where | None = None,
        story: StoryName = None,
        occurrence: Annotated[
            int | None,
            strawberry.argument(description="Which of the times that the words come there, from 1."),
        ] = None,
    ) -> Change | None:
        return await revise(
            info, story, lambda found: found.set_speaker(quote, character, scene=scene, occurrence=occurrence)
        )

    @described("Say whether a character is in a scene.")
    async def set_presence(
        self, info: Info, scene: Where, character: EntityName, present: bool = True, story: StoryName = None
    ) -> Change | None:
        return await revise(info, story, lambda found: found.set_presence(scene, character, present=present))
