"""The command that lists and dismisses loose threads."""

from collections.abc import Sequence
from itertools import groupby
from typing import Annotated

import typer

from kg.cli.changing import change
from kg.cli.options import AsJson, At, SpoilerSafe, StoryName, open_view
from kg.cli.output import cite, emit, heading, say
from kg.model.threads import THREAD_HEADINGS, LooseThread

commands = typer.Typer()


@commands.command()
def threads(
    dismiss: Annotated[
        str | None, typer.Option(metavar="ID", help="Take this one off the list, in later drafts too.")
    ] = None,
    story: StoryName = None,
    at: At = None,
    spoiler_safe: SpoilerSafe = None,
    as_json: AsJson = False,
) -> None:
    """People, objects and aims that never return, and what is used before it is introduced."""
    if dismiss is not None:
        change(story, as_json, lambda opened: opened.dismiss_thread(dismiss, at=at))
        return
    with open_view(story, at, spoiler_safe) as view:
        found = view.loose_threads()
    emit(found, as_json, _show)


def _show(found: Sequence[LooseThread]) -> None:
    if not found:
        say("No loose threads were found.")
    for kind, group in groupby(found, lambda thread: thread.kind):
        heading(THREAD_HEADINGS[kind])
        for thread in group:
            say(f"{thread.entity.name}: {thread.text}  [{thread.id}]", indent=2)
            for citation in thread.evidence:
                cite(citation)
