"""Make one change to a story and print it, for every command that writes."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from kg.cli.options import open_story
from kg.cli.output import emit
from kg.model.bible import Change

if TYPE_CHECKING:
    from kg import Story


def change(story: str | None, as_json: bool, make: Callable[["Story"], Change]) -> None:
    from kg.cli import render

    with open_story(story) as opened:
        made = make(opened)
    emit(made, as_json, render.change)
