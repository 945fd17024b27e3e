"""Commands that show what a retcon breaks."""

from enum import StrEnum
from typing import Annotated

import typer

from kg.cli.editing import change
from kg.cli.lookups import Everything
from kg.cli.options import AsJson, StoryName, open_story
from kg.cli.output import emit
from kg.model.retcon import Retcon, RetconKind

commands = typer.Typer()


class Verb(StrEnum):
    DELETE_ENTITY = "delete"
    KILL = "kill"
    CHANGE_STATE = "change-state"
    CHANGE_FACT = "change-fact"
    REMOVE_FACT = "remove-fact"
    CUT_SCENE = "cut"
    MOVE_SCENE = "move"


@commands.command()
def retcon(
    verb: Annotated[Verb, typer.Argument(help="What you would do.")],
    target: Annotated[str, typer.Argument(help="An entity's name, a fact's id, or a chapter or scene.")],
    since: Annotated[
        str | None,
        typer.Option("--since", "--from", metavar="POSITION", help="From the start of this position."),
    ] = None,
    to: Annotated[
        str | None, typer.Option(metavar="TEXT", help='The new state or fact: "is in Karn".')
    ] = None,
    before: Annotated[str | None, typer.Option(metavar="POSITION", help="Where a moved scene goes.")] = None,
    after: Annotated[str | None, typer.Option(metavar="POSITION", help="Where a moved scene goes.")] = None,
    apply: Annotated[bool, typer.Option("--apply", help="Put what breaks on the to-do list.")] = False,
    everything: Everything = False,
    story: StoryName = None,
    as_json: AsJson = False,
) -> None:
    """Show what a change to the story would break. Nothing changes without --apply."""
    from kg.canon.base import result_text
    from kg.cli.render import lines

    wanted = Retcon(RetconKind[verb.name], target, since, to, before, after)
    if apply:
        change(story, as_json, lambda opened: opened.apply_retcon(wanted))
        return
    with open_story(story) as opened:
        report = opened.preview_retcon(wanted)
    emit(
        report,
        as_json,
        lambda _: lines(result_text.retcon_lines(report, None if everything else result_text.SHORT_LIST)),
    )


@commands.command()
def todo(story: StoryName = None, as_json: AsJson = False) -> None:
    """What applied retcons have left to mend."""
    from kg.cli import render

    with open_story(story) as opened:
        needs = opened.to_do()
    emit(needs, as_json, render.to_do)
