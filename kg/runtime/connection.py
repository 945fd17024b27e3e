"""How to connect to a Neo4j server, and the NEO4J_* variables that name the user's own."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from kg.model.errors import BadInputError

VARIABLES = ("NEO4J_URI", "NEO4J_USERNAME", "NEO4J_PASSWORD", "NEO4J_DATABASE")
DEFAULT_USERNAME = "neo4j"

_SCHEMES = {base + security for base in ("bolt", "neo4j") for security in ("", "+s", "+ssc")}
_EXAMPLE_URI = "bolt://localhost:7687"


@dataclass(frozen=True)
class ConnectionSettings:
    """What a driver needs. A `database` of None means the server's default."""

    uri: str
    username: str
    password: str = field(repr=False)
    database: str | None = None
    # Where the local server keeps its files. None for the user's own server.
    folder: Path | None = field(default=None, compare=False)


def own_server() -> ConnectionSettings | None:
    """The server that the NEO4J_* variables name, or None if none of them is set."""
    uri, username, password, database = (os.environ.get(name) or None for name in VARIABLES)
    if uri is None:
        if stray := [name for name in VARIABLES if os.environ.get(name)]:
            raise BadInputError(
                f"NEO4J_URI is not set, so {' and '.join(stray)} cannot be used. Set it to your "
                f"server's address, such as {_EXAMPLE_URI}, or unset the rest to use the local server."
            )
        return None
    _check_address(uri)
    if password is None:
        raise BadInputError(
            "NEO4J_URI is set but NEO4J_PASSWORD is not. Set it, or unset NEO4J_URI to use the local server."
        )
    return ConnectionSettings(uri, username or DEFAULT_USERNAME, password, database)


def _check_address(uri: str) -> None:
    # The messages leave the value out, since it may hold a password.
    if "@" in uri:
        raise BadInputError("NEO4J_URI holds a login. Move it to NEO4J_USERNAME and NEO4J_PASSWORD.")
    try:
        parts = urlsplit(uri)
        usable = parts.scheme in _SCHEMES and bool(parts.hostname) and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise BadInputError(f"NEO4J_URI is not a Neo4j address. Write it like {_EXAMPLE_URI}.")
