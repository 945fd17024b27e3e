"""Join the commands of every feature."""

from typing import Annotated

import typer

from kg.cli import (
    asking,
    assistants,
    checking,
    concordance,
    corrections,
    database,
    drafts,
    editing,
    exporting,
    first_look,
    history,
    jobs,
    lookups,
    merging,
    retcons,
    stories,
    style,
    summaries,
    threads,
    upkeep,
)
from kg.cli.help import GroupedCommands

app = typer.Typer(
    cls=GroupedCommands,
    help="Loregraph: a story bible that reads the manuscript.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for module in (
    stories,
    exporting,
    drafts,
    asking,
    lookups,
    summaries,
    concordance,
    style,
    threads,
    first_look,
    checking,
    editing,
    corrections,
    history,
    merging,
    retcons,
    jobs,
    upkeep,
    database,
    assistants,
):
    app.add_typer(module.commands)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"Loregraph {version('loregraph')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    pass
