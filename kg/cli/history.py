"""Commands that list a story's changes and take one back."""

from typing import Annotated

import typer

from kg.cli.changing import change
from kg.cli.confirming import confirming
from kg.cli.options import AsJson, StoryName, open_story
from kg.cli.output import emit

commands = typer.Typer()


@commands.command()
def history(
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="Only the changes to this entity.")
    ] = None,
    limit: Annotated[int, typer.Option(min=1)] = 50,
    story: StoryName = None,
    as_json: AsJson = False,
) -> None:
    """Every change, by import or by hand, newest first. --json has each one's before and after."""
    from kg.cli import render

    with open_story(story) as opened:
        changes = opened.history(name, limit=limit)
    emit(changes, as_json, render.history)


@commands.command()
def undo(
    revision: Annotated[
        int | None, typer.Argument(metavar="[CHANGE]", help="Its number in the history; by default the last.")
    ] = None,
    by: Annotated[
        str | None, typer.Option(metavar="NAME", help="Take back all that this model or assistant found.")
    ] = None,
    yes: Annotated[
        bool, typer.Option("--yes", "-y", help="Go on though most of the story would go.")
    ] = False,
    story: StoryName = None,
    as_json: AsJson = False,
) -> None:
    """Take a change back."""
    if by is not None:
        if revision is not None:
            raise typer.BadParameter("Give a change's number or --by, not both.")
        change(story, as_json, lambda opened: opened.undo_findings(by))
        return
    confirming(
        lambda force: change(story, as_json, lambda opened: opened.undo(revision, force=force)), yes=yes
    )
