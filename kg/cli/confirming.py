"""Ask in a terminal before a change that needs confirmation."""

import sys
from collections.abc import Callable
from typing import TypeVar

import typer

from kg.model.errors import NeedsConfirmationError

T = TypeVar("T")


def confirming(run: Callable[[bool], T], *, yes: bool) -> T:
    """`run` is told whether to force the change. A script gets the error, which names the option."""
    try:
        return run(yes)
    except NeedsConfirmationError as error:
        if not sys.stdin.isatty():
            raise
        typer.confirm(f"{error.at_stake} Go on?", abort=True, err=True)
        return run(True)
