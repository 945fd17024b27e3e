"""Loose threads."""

from typing import Annotated

import strawberry
from strawberry import argument, field

from kg.api.bible import Entity
from kg.api.features.history import Change, revise
from kg.api.operation import Info, InView, Scope
from kg.api.values import Evidence, StoryName, Where, described
from kg.canon.threads.loose_threads import loose_threads
from kg.model import threads as model


@strawberry.type(description="What the story drops, or uses before introducing it. It may be intended.")
class LooseThread:
    key: str = field(description="For `dismissThread`.")
    kind: model.ThreadKind
    entity: Entity
    text: str = field(description="Why it is listed.")
    evidence: list[Evidence] = field(
        description="The first and last mention, the aim, or the use and the introduction."
    )

    @staticmethod
    def of(scope: Scope, thread: model.LooseThread) -> "LooseThread":
        return LooseThread(
            key=thread.id,
            kind=thread.kind,
            entity=Entity.of(scope, thread.entity),
            text=thread.text,
            evidence=list(map(Evidence.of, thread.evidence)),
        )


@strawberry.type
class StoryFields(InView):
    @described("By kind, the weightiest first, and at most six of a kind.")
    async def loose_threads(self) -> list[LooseThread] | None:
        threads = await self.scope.read(loose_threads)
        self.scope.operation.count(len(threads))
        return [LooseThread.of(self.scope, one) for one in threads]


@strawberry.type
class Mutations:
    @described("Take a loose thread off the list, in later drafts too.")
    async def dismiss_thread(
        self,
        info: Info,
        key: str,
        at: Annotated[Where | None, argument(description="That of the view that lists it.")] = None,
        story: StoryName = None,
    ) -> Change | None:
        return await revise(info, story, lambda found: found.dismiss_thread(key, at=at))
