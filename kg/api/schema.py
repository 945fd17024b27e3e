"""The schema, joined from the features. `python -m kg.api.schema` prints it."""

from typing import Annotated

import strawberry
from strawberry import ID, argument, field
from strawberry.schema.config import StrawberryConfig

from kg.api.execution import Schema
from kg.api.features import (
    checking,
    concordance,
    drafts,
    entities,
    entries,
    first_look,
    history,
    jobs,
    knowledge,
    merging,
    resolving,
    retcons,
    stories,
    style,
    summaries,
    text,
    threads,
    time_travel,
)
from kg.api.ids import Identified
from kg.api.operation import Info
from kg.api.validation import Validation
from kg.api.values import WHERE, At, Position, StoryName, Where, WorldTime
from kg.canon.views.view_filter import ViewOptions


@strawberry.type(description="A story as it stands at one position. All that is under it stays in that view.")
class Story(
    Identified,
    stories.StoryFields,
    knowledge.StoryFields,
    time_travel.StoryFields,
    entities.StoryFields,
    text.StoryFields,
    concordance.StoryFields,
    style.StoryFields,
    summaries.StoryFields,
    threads.StoryFields,
    first_look.StoryFields,
):
    name: str
    revision: int
    position: Position | None = field(description="Null for the whole story.")
    spoiler_safe: bool


@strawberry.type
class Query(
    jobs.Queries,
    drafts.Queries,
    history.Queries,
    merging.Queries,
    resolving.Queries,
    checking.Queries,
    retcons.Queries,
    knowledge.Queries,
    stories.Queries,
):
    @field
    async def story(
        self,
        info: Info,
        name: StoryName = None,
        at: At = None,
        spoiler_safe: Annotated[
            bool | None,
            argument(description="True by default when `at` is given. False adds the author's hindsight."),
        ] = None,
        world_time: WorldTime = False,
    ) -> Story | None:
        scope = await info.context.scope(name, ViewOptions(at, spoiler_safe, world_time))
        view_filter = scope.view_filter
        return Story(
            scope=scope,
            stored_id=ID(view_filter.story.name),
            variant=scope.view_key,
            name=view_filter.story.name,
            revision=view_filter.story.revision,
            position=Position.maybe(view_filter.position),
            spoiler_safe=view_filter.spoiler_safe,
        )


@strawberry.type(description="Each is one revision, whole or absent. One that fails is null, with an error.")
class Mutation(
    jobs.Mutations,
    drafts.Mutations,
    history.Mutations,
    merging.Mutations,
    resolving.Mutations,
    checking.Mutations,
    style.Mutations,
    summaries.Mutations,
    threads.Mutations,
    first_look.Mutations,
    retcons.Mutations,
    entries.Mutations,
    stories.Mutations,
):
    pass


@strawberry.type
class Subscription(jobs.Subscriptions, history.Subscriptions):
    pass


schema = Schema(
    Query,
    Mutation,
    Subscription,
    extensions=[Validation],
    config=StrawberryConfig(scalar_map={Where: WHERE}),
)

if __name__ == "__main__":
    print(schema)
