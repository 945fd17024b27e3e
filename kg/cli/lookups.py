"""Commands that look things up. With --at they are spoiler-safe, unless --author is given."""

from typing import Annotated

import typer

from kg.cli.options import AsJson, At, EntityName, SpoilerSafe, StoryName, WorldTime, open_view, term_option
from kg.cli.output import emit
from kg.model.errors import BadInputError
from kg.model.time_travel import World
from kg.model.vocabulary import Category, EntityType

commands = typer.Typer()

OptionalName = Annotated[str | None, typer.Argument(metavar="[NAME]", help="A name, alias or id.")]
Everything = Annotated[bool, typer.Option("--all", help="Do not shorten lists.")]
Ids = Annotated[bool, typer.Option("--ids", help="Show the ids by which things are edited.")]
_CAST_SHOWN = 40


@commands.command()
def show(
    name: OptionalName = None,
    story: StoryName = None,
    at: At = None,
    spoiler_safe: SpoilerSafe = None,
    type: Annotated[EntityType | None, term_option(EntityType, "List only this type.")] = None,
    category: Annotated[
        Category | None, term_option(Category, "Show all of an entity's facts and excerpts of this category.")
    ] = None,
    everything: Everything = False,
    ids: Ids = False,
    as_json: AsJson = False,
) -> None:
    """Show an entity with its best facts and excerpts, or list the cast."""
    from kg.canon.views.profile_text import profile_lines
    from kg.cli import render

    if category and name is None:
        raise BadInputError("--category needs a name: kg show NAME --category looks")
    with open_view(story, at, spoiler_safe) as view:
        found = view.entities(type) if name is None else view.profile(name)
    if isinstance(found, list):
        emit(
            found, as_json, lambda cast: render.cast(cast, limit=None if everything else _CAST_SHOWN, ids=ids)
        )
    else:
        shown = profile_lines(found, everything=everything, category=category)
        emit(found, as_json, lambda _: render.lines(shown, ids=ids))


@commands.command()
def search(
    text: str,
    story: StoryName = None,
    at: At = None,
    spoiler_safe: SpoilerSafe = None,
    limit: Annotated[int, typer.Option(min=1)] = 10,
    words_only: Annotated[
        bool, typer.Option("--words-only", help="Not by meaning, so with no model.")
    ] = False,
    ids: Ids = False,
    as_json: AsJson = False,
) -> None:
    """Search names, facts, excerpts and passages."""
    from kg.canon.base import result_text
    from kg.cli.render import lines

    with open_view(story, at, spoiler_safe) as view:
        hits = view.search(text, limit=limit, words_only=words_only)
    emit(hits, as_json, lambda found: lines(map(result_text.hit_line, found), ids=ids))


@commands.command()
def state(
    name: OptionalName = None,
    story: StoryName = None,
    at: At = None,
    spoiler_safe: SpoilerSafe = None,
    world_time: WorldTime = False,
    everything: Everything = False,
    ids: Ids = False,
    as_json: AsJson = False,
) -> None:
    """Who is alive, where, holding what and related how: one entity, or the whole world."""
    from kg.canon.base import result_text
    from kg.cli.render import lines

    limit = None if everything else result_text.SHORT_LIST
    with open_view(story, at, spoiler_safe, world_time) as view:
        found = view.world() if name is None else view.state(name)
    said = (
        result_text.world_lines(found, limit)
        if isinstance(found, World)
        else result_text.state_lines(found, limit)
    )
    emit(found, as_json, lambda _: lines(said, ids=ids))


@commands.command()
def timeline(
    name: EntityName,
    story: StoryName = None,
    at: At = None,
    spoiler_safe: SpoilerSafe = None,
    world_time: WorldTime = False,
    ids: Ids = False,
    as_json: AsJson = False,
) -> None:
    """What happens to an entity, in order."""
    from kg.canon.base import result_text
    from kg.cli.render import lines

    with open_view(story, at, spoiler_safe, world_time) as view:
        entries = view.timeline(name)
    emit(entries, as_json, lambda found: lines(result_text.timeline_lines(found), ids=ids))


@commands.command()
def changes(
    since: Annotated[str, typer.Option(metavar="POSITION", help="The earlier position.")],
    story: StoryName = None,
    at: At = None,
    spoiler_safe: SpoilerSafe = None,
    world_time: WorldTime = False,
    everything: Everything = False,
    as_json: AsJson = False,
) -> None:
    """What changes in the story's world between two positions."""
    from kg.canon.base import result_text
    from kg.cli.render import lines

    with open_view(story, at, spoiler_safe, world_time) as view:
        found = view.changes_since(since)
    emit(
        found,
        as_json,
        lambda _: lines(result_text.difference_lines(found, None if everything else result_text.SHORT_LIST)),
    )


@commands.command()
def beliefs(
    name: EntityName,
    story: StoryName = None,
    at: At = None,
    spoiler_safe: SpoilerSafe = None,
    world_time: WorldTime = False,
    ended: Annotated[bool, typer.Option("--ended", help="Also those forgotten or superseded.")] = False,
    everything: Everything = False,
    ids: Ids = False,
    as_json: AsJson = False,
) -> None:
    """What a character believes: true, false, uncertain and unverified."""
    from kg.canon.base import result_text
    from kg.cli.render import lines

    with open_view(story, at, spoiler_safe, world_time) as view:
        found = view.beliefs(name, ended=ended)
    emit(
        found,
        as_json,
        lambda _: lines(
            result_text.belief_lines(found, None if everything else result_text.SHORT_LIST), ids=ids
        ),
    )


@commands.command()
def scene(
    position: Annotated[str, typer.Argument(help="A chapter or a scene.")],
    story: StoryName = None,
    as_json: AsJson = False,
) -> None:
    """Who is in a scene, and what it takes for granted."""
    from kg.cli import render

    with open_view(story, None, None) as view:
        scenes, needs = view.scenes(position), view.dependencies(position)
    paired = [(one, [need for need in needs if need.position.scene == one.id]) for one in scenes]
    emit({"scenes": scenes, "dependencies": needs}, as_json, lambda _: render.scenes(paired))


@commands.command()
def conflicts(
    story: StoryName = None,
    at: At = None,
    spoiler_safe: SpoilerSafe = None,
    ids: Ids = False,
    as_json: AsJson = False,
) -> None:
    """Facts that clash, with both quotes."""
    from kg.canon.base import result_text
    from kg.cli.render import lines

    with open_view(story, at, spoiler_safe) as view:
        found = view.conflicts()
    emit(found, as_json, lambda _: lines(result_text.conflict_lines(found), ids=ids, empty="No facts clash."))
