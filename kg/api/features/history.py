"""The audit trail, a subscription to it, and undo."""

import asyncio
import json
from collections.abc import AsyncGenerator, Callable
from datetime import datetime
from typing import Annotated

import strawberry
from strawberry import ID, argument, field
from strawberry.scalars import JSON

from kg.api.operation import POLL_SECONDS, Info
from kg.api.paging import PAGE, Connection, First, Pager
from kg.api.values import StoryName, described
from kg.canon.revisions.history import history
from kg.canon.story import Story
from kg.canon.views.view_filter import ViewFilter
from kg.model import bible
from kg.model.errors import NotFoundError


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


CHANGES = Pager[bible.Change, Change]("history", lambda _, c: (-c.revision,), lambda _, c: Change.of(c))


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
        return CHANGES.page(scope, await scope.read(history, entity), first, after)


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

    @described("Take back, as one change, all that a model or an assistant found. `by` is as in `history`.")
    async def undo_findings(self, info: Info, by: str, story: StoryName = None) -> Change | None:
        return await revise(info, story, lambda found: found.undo_findings(by))

    @described("Set the reading order of a series. Name every book.")
    async def order_books(self, info: Info, books: list[str], story: StoryName = None) -> Change | None:
        return await revise(info, story, lambda found: found.order_books(books))


def _changes_after(view_filter: ViewFilter, revision: int | None) -> list[bible.Change]:
    """The oldest first. Without a revision, only the latest."""
    story = view_filter.story
    if revision is not None and not 0 <= revision <= story.revision:
        raise NotFoundError(f'"{story.name}" has no revision {revision}. It is at {story.revision}.')
    return history(view_filter, limit=1 if revision is None else story.revision - revision)[::-1]


@strawberry.type
class Subscriptions:
    @strawberry.subscription(description="Each change to a story, in order. They give away the whole story.")  # type: ignore[untyped-decorator]
    async def revisions(
        self,
        info: Info,
        story: StoryName = None,
        after: Annotated[
            int | None, argument(description="The last revision seen. By default, the latest is sent first.")
        ] = None,
    ) -> AsyncGenerator[Change, None]:
        followed = await info.context.read(lambda library: library.story(story))

        def read(view_filter: ViewFilter) -> tuple[ViewFilter, list[bible.Change]]:
            return view_filter, _changes_after(view_filter, after)

        while True:
            seen, changes = await asyncio.to_thread(followed.read, None, read)
            after = seen.story.revision
            for change in changes:
                yield Change.of(change)
            # Other workers and commands write too, and only the graph knows of that.
            while await asyncio.to_thread(seen.is_current):
                await asyncio.sleep(POLL_SECONDS)
