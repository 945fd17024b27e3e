"""The command that serves the bible to an assistant."""

from typing import Annotated

import typer

from kg.cli.options import open_library

commands = typer.Typer()


@commands.command()
def mcp(
    story: Annotated[
        str | None, typer.Option("--story", "-s", metavar="NAME", help="Offer only this story.")
    ] = None,
    at: Annotated[
        str | None,
        typer.Option(metavar="POSITION", help="Show only what the reader has by the end of this position."),
    ] = None,
    read_only: Annotated[
        bool, typer.Option("--read-only", help="Accept no readings from the assistant. --at implies it.")
    ] = False,
) -> None:
    """Let an assistant use and improve the bible: an MCP server on standard input and output."""
    from kg.mcp.server import create_server

    with open_library() as library:
        create_server(library, story=story, at=at, read_only=read_only).run()
