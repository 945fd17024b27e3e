"""The audit trail, and undo."""

import json
from collections.abc import Callable
from datetime import datetime
from typing import Annotated

import strawberry
from strawberry import ID, field
from strawberry.scalars import JSON

from kg.api.operation import Info
from kg.api.paging import PAGE, Connection, First, Pager
from kg.api.values import StoryName, described
from kg.canon.revisions.history import history
from kg.canon.story import Story
from kg.model import bible


@strawberry.type(description="One revision of a story.")
class Change:
    revision: int
    kind: str = field(description='Such as "import", "add", "edit", "remove", "retcon", "reread" or "undo".')
    summary: str
    by: str
    at: datetime
    items: list[ID] = field(description="What it made or changed. After an addition, the new item is first.")
    before: JSON = field(description="The decisions that it withdrew and the drafts that it replaced.")
    after: JSON = field(description="The decisions and drafts that it brought.")
    undone_by: int | None

    @staticmethod
    def of(change: bible.Change) -> "Change":
        return Change(
            revision=change.revision,
            kind=change.kind,
            summary=change.summary,
            by=change.by,
            at=change.at,
            items=[ID(item) for item in change.items],
            before=json.loads(change.before),
            after=json.loads(change.after),
            undone_by=change.undone_by,
        )


async def revise(info: Info, story: str | None, work: Callable[[Story], bible.Change]) -> Change:
    return Change.of(await info.context.change(story, work))


_CHANGES = Pager[bible.Change, Change]("history", lambda _, c: (-c.revision,), lambda _, c: Change.of(c))


@strawberry.type
class Queries:
    @described("Every change, the newest first. It is for the author, and gives away the whole story.")
    async def history(
        self,
        info: Info,
        story: StoryName = None,
        entity: Annotated[str | None, strawberry.argument(description="Only changes to this one.")] = None,
        first: First = PAGE,
        after: str | None = None,
    ) -> Connection[Change] | None:
        scope = await info.context.scope(story)
        return _CHANGES.page(scope, await scope.read(history, entity), first, after)


@strawberry.type
class Mutations:
    @described("Take back a change: by default, the latest that stands and is no undo.")
    async def undo(
        self,
        info: Info,
        story: StoryName = None,
        revision: int | None = None,
        force: Annotated[
            bool, strawberry.argument(description="Go on though most of the story would go.")
        ] = False,
    ) -> Change | None:
        return await revise(info, story, lambda found: found.undo(revision, force=force))

    @described("Set the reading order of a series. Name every book.")
    async def order_books(self, info: Info, books: list[str], story: StoryName = None) -> Change | None:
        return await revise(info, story, lambda found: found.order_books(books))
