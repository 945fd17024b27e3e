"""Commands that run servers: the pages and the API, and the local Neo4j."""

import sys
from typing import Annotated

import typer

from kg.cli.options import AsJson, open_library
from kg.cli.output import emit, say

commands = typer.Typer()
_db = typer.Typer(
    help="Start, stop and open the local Neo4j. Other commands start it as needed.", no_args_is_help=True
)
commands.add_typer(_db, name="db")

_NOT_RUNNING = 3


@commands.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65_535)] = 8000,
    workers: Annotated[int, typer.Option(min=1, max=64, metavar="N", help="How many processes serve.")] = 1,
    story: Annotated[
        str | None, typer.Option("--story", "-s", metavar="NAME", help="Open the browser at this story.")
    ] = None,
    browse: Annotated[
        bool, typer.Option("--open/--no-open", help="Open the browser, when run in a terminal.")
    ] = True,
) -> None:
    """Serve the story bible's pages and the GraphQL API."""
    from kg.api.server import serve
    from kg.web.addresses import address

    # The first start may download Neo4j, which deserves a progress bar.
    with open_library() as library:
        page = address("story", {"story": library.story(story).name}) if story else "/"
    serve(host, port, workers=workers, open_page=page if browse and sys.stdout.isatty() else None)


@_db.command()
def start() -> None:
    """Start it, fetching it first if need be."""
    with open_library():
        pass
    status()


@_db.command()
def stop() -> None:
    """Stop it. Your stories stay on disk."""
    from kg.runtime import server

    say("Neo4j has stopped." if server.stop() else "The local Neo4j is not running.")


@_db.command()
def status(as_json: AsJson = False) -> None:
    """Say whether it is running. The exit code is 3 if not."""
    from kg.runtime import connection, server

    if own := connection.own_server():
        with open_library():
            emit(
                {"running": True, "uri": own.uri},
                as_json,
                lambda _: say(f"Using your own Neo4j at {own.uri}."),
            )
    elif local := server.status():
        found = {"running": True, "uri": local.bolt_uri, "pid": local.pid, "folder": local.folder}
        emit(
            found,
            as_json,
            lambda _: say(f"Neo4j is running at {local.bolt_uri} (process {local.pid}), in {local.folder}."),
        )
    else:
        emit(
            {"running": False},
            as_json,
            lambda _: say("The local Neo4j is not running. Any command starts it."),
        )
        raise typer.Exit(_NOT_RUNNING)


@_db.command()
def browser() -> None:
    """Show the address and login of Neo4j Browser, and where its saved queries are."""
    from kg.graph.queries import BROWSER_FILES
    from kg.runtime import connection, server

    with open_library():
        own = connection.own_server()
    if own:
        say(f"NEO4J_URI selects your own server. In its Browser, connect to {own.uri} as {own.username}.")
    elif local := server.status():
        say(f"Open      {local.browser_url}")
        say(f"Connect   {local.bolt_uri}")
        say(f"Username  {local.username}")
        say(f"Password  {local.password}")
    say(f"Drag the style sheet and the saved queries into it from {BROWSER_FILES}")
