"""Commands that show what a retcon breaks."""

from enum import StrEnum
from typing import Annotated

import typer

from kg.cli.changing import change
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
    RENAME = "rename"
    SUPPOSE = "suppose"


@commands.command()
def retcon(
    verb: Annotated[Verb, typer.Argument(help="What you would do.")],
    target: Annotated[
        str,
        typer.Argument(
            help="A name, a thing in the text, a fact's id, a chapter or scene, or what to suppose."
        ),
    ],
    since: Annotated[
        str | None,
        typer.Option("--since", "--from", metavar="POSITION", help="From the start of this position."),
    ] = None,
    to: Annotated[
        str | None, typer.Option(metavar="TEXT", help='The new name, state or fact: "is in Karn".')
    ] = None,
    before: Annotated[str | None, typer.Option(metavar="POSITION", help="Where a moved scene goes.")] = None,
    after: Annotated[str | None, typer.Option(metavar="POSITION", help="Where a moved scene goes.")] = None,
    apply: Annotated[bool, typer.Option("--apply", help="Put what breaks on the to-do list.")] = False,
    everything: Everything = False,
    story: StoryName = None,
    as_json: AsJson = False,
) -> None:
    """List the lines that a change to the story would break. Nothing changes without --apply."""
    from kg.canon.retcons.report_text import retcon_lines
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
        lambda _: lines(retcon_lines(report, everything=everything)),
    )


@commands.command()
def todo(story: StoryName = None, as_json: AsJson = False) -> None:
    """What applied retcons have left to mend."""
    from kg.cli import render

    with open_story(story) as opened:
        needs = opened.to_do()
    emit(needs, as_json, render.to_do)
