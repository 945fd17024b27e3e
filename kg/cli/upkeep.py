"""Commands that keep the stories safe."""

import os
import sys
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from kg.cli.options import AsJson, open_library
from kg.cli.output import emit, say
from kg.model.errors import NeedsConfirmationError
from kg.model.health import Checkup
from kg.model.text import counted, listed

commands = typer.Typer()

_MOST_NAMED = 8


@commands.command()
def backup(
    place: Annotated[
        str, typer.Argument(metavar="[PATH]", help="A file, or a folder for a file named by date and time.")
    ] = ".",
    as_json: AsJson = False,
) -> None:
    """Save every story, with its decisions and history, to one file."""
    path = Path(place)
    if path.is_dir() or place.endswith(("/", os.sep)):
        path /= f"loregraph-{datetime.now():%Y-%m-%d-%H%M%S}.zip"
    with open_library() as library:
        names = library.backup(path)
    emit({"file": path, "stories": names}, as_json, lambda _: say(f"Saved {_stories(names)} to {path}."))


@commands.command()
def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A file that `kg backup` made.")],
    story: Annotated[
        str | None, typer.Option("--story", "-s", metavar="NAME", help="Only this story.")
    ] = None,
    name: Annotated[
        str | None, typer.Option("--as", metavar="NEW-NAME", help="Restore one story under another name.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Delete stories of the same names, for good.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask before replacing.")] = False,
    as_json: AsJson = False,
) -> None:
    """Bring back the stories in a backup, exactly as they were."""

    def run(replacing: bool) -> list[str]:
        with open_library() as library:
            return library.restore(file, story=story, name=name, replace=replacing)

    try:
        names = run(replace and yes)
    except NeedsConfirmationError as error:
        if not (replace and sys.stdin.isatty()):
            raise
        typer.confirm(f"{error.at_stake} Replace for good?", abort=True, err=True)
        names = run(replacing=True)
    emit({"stories": names}, as_json, lambda _: say(f"Restored {_stories(names)}."))


@commands.command()
def doctor(
    repair: Annotated[
        bool, typer.Option("--repair", help="Mend what can be worked out or fetched again.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Check the set-up and every story's graph. The exit code is 1 if anything is wrong."""
    from kg.canon.upkeep.doctor import examine
    from kg.cli.progress import TerminalProgress

    with TerminalProgress() as progress:
        results = list(examine(repair=repair, progress=progress))
    emit(results, as_json, _show_checkups)
    if not all(result.ok for result in results):
        raise typer.Exit(1)


def _show_checkups(results: list[Checkup]) -> None:
    for result in results:
        mark, style = ("ok", "") if result.ok else ("PROBLEM", "bold")
        say(f"{mark:8}{result.subject}: {result.detail}", style=style)


def _stories(names: list[str]) -> str:
    if 0 < len(names) <= _MOST_NAMED:
        return listed(f'"{name}"' for name in names)
    return counted(len(names), "story", "stories")
