"""The command with which the author confirms the main people, their families and their fates."""

import sys
from collections.abc import Sequence
from itertools import groupby
from typing import Annotated

import typer

from kg.cli.changing import change
from kg.cli.options import AsJson, At, SpoilerSafe, StoryName, open_view
from kg.cli.output import cite, emit, heading, say
from kg.model.errors import BadInputError
from kg.model.first_look import LOOK_HEADINGS, LookItem

commands = typer.Typer()

_KEYS = ("y", "n", "s", "q")


@commands.command("first-look")
def first_look(
    right: Annotated[str | None, typer.Option(metavar="ID", help="Confirm this item.")] = None,
    wrong: Annotated[str | None, typer.Option(metavar="ID", help="Say that this item is wrong.")] = None,
    only_list: Annotated[bool, typer.Option("--list", help="List the items, and ask nothing.")] = False,
    story: StoryName = None,
    at: At = None,
    spoiler_safe: SpoilerSafe = None,
    as_json: AsJson = False,
) -> None:
    """Confirm the main people, their families and their fates, with one key for each."""
    if right is not None and wrong is not None:
        raise BadInputError("One item is answered at a time. Give either --right or --wrong.")
    if (item := wrong if right is None else right) is not None:
        _answer(story, item, right=wrong is None, as_json=as_json)
        return
    if not (only_list or as_json or at or spoiler_safe) and sys.stdin.isatty() and sys.stdout.isatty():
        _ask(story)
        return
    with open_view(story, at, spoiler_safe) as view:
        items = view.first_look()
    emit(items, as_json, _show)


def _show(items: Sequence[LookItem]) -> None:
    if not items:
        say("No character has been found.")
    for kind, group in groupby(items, lambda item: item.kind):
        heading(LOOK_HEADINGS[kind])
        for item in group:
            say(f"{item.text}  [{'confirmed' if item.confirmed else item.id}]", indent=2)
            cite(None if item.confirmed else item.evidence)


def _ask(story: str | None) -> None:
    """The items are listed again after each answer, which may settle others."""
    asked: set[str] = set()
    while left := [one for one in _unconfirmed(story) if one.id not in asked]:
        item = left[0]
        asked.add(item.id)
        heading(f"{item.text} ({len(left)} left)")
        cite(item.evidence, indent=2)
        say(f"[y]es, [n]o ({item.if_wrong.lower()}), [s]kip or [q]uit?", indent=2)
        key = _key()
        if key == "q":
            return
        if key != "s":
            _answer(story, item.id, right=key == "y")
    say()
    say("Nothing is left to ask. `kg undo` takes an answer back.")


def _unconfirmed(story: str | None) -> list[LookItem]:
    with open_view(story, None, None) as view:
        return [item for item in view.first_look() if not item.confirmed]


def _answer(story: str | None, item: str, *, right: bool, as_json: bool = False) -> None:
    change(story, as_json, lambda opened: opened.answer_first_look(item, right=right))


def _key() -> str:
    while (key := typer.getchar().lower() or "q") not in _KEYS:
        pass
    return key
