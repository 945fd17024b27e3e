"""`kg set`: commands by which the author corrects what was read of a scene."""

from typing import Annotated

import typer

from kg.cli.changing import change
from kg.cli.options import AsJson, EntityName, Position, StoryName
from kg.model.errors import BadInputError

commands = typer.Typer()
_set = typer.Typer(
    help="Correct a scene's world time, viewpoint, summary, speaker or who is present.", no_args_is_help=True
)
commands.add_typer(_set, name="set")


@_set.command("world-time")
def set_world_time(
    position: Position,
    before: Annotated[str | None, typer.Option(metavar="POSITION")] = None,
    after: Annotated[str | None, typer.Option(metavar="POSITION")] = None,
    story: StoryName = None,
    as_json: AsJson = False,
) -> None:
    """Say when a flashback happens. With neither option, it happens where it is read."""
    change(story, as_json, lambda opened: opened.set_world_time(position, before=before, after=after))


@_set.command("viewpoint")
def set_viewpoint(
    position: Position, name: EntityName, story: StoryName = None, as_json: AsJson = False
) -> None:
    """Say whose eyes a scene is seen through."""
    change(story, as_json, lambda opened: opened.set_viewpoint(position, name))


@_set.command("summary")
def set_summary(
    position: Position,
    text: Annotated[str | None, typer.Argument(help="What happens in the scene.")] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Go back to the book's own sentences.")] = False,
    story: StoryName = None,
    as_json: AsJson = False,
) -> None:
    """Rewrite a scene's summary in the outline."""
    if remove == (text is not None):
        raise BadInputError("Give either the summary or --remove.")
    change(story, as_json, lambda opened: opened.set_summary(position, text))


@_set.command("speaker")
def set_speaker(
    quote: str,
    name: EntityName,
    scene: Annotated[
        str | None, typer.Option(metavar="POSITION", help="Where, if the words come more than once.")
    ] = None,
    occurrence: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Which of the times that the words come there.")
    ] = None,
    story: StoryName = None,
    as_json: AsJson = False,
) -> None:
    """Say who speaks a line."""
    change(story, as_json, lambda opened: opened.set_speaker(quote, name, scene=scene, occurrence=occurrence))


@_set.command("presence")
def set_presence(
    position: Position,
    name: EntityName,
    present: Annotated[bool, typer.Option("--present/--absent")] = True,
    story: StoryName = None,
    as_json: AsJson = False,
) -> None:
    """Say that a character is, or is not, in a scene."""
    change(story, as_json, lambda opened: opened.set_presence(position, name, present=present))
