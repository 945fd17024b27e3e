"""Who may use the server: tokens from the environment, and web pages from the settings."""

import os
import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from kg.model.errors import BadInputError
from kg.model.progress import Progress
from kg.runtime import folders
from kg.runtime.files import explaining_disk_errors, locked, write_private
from kg.runtime.settings import load_settings

SHORTEST_TOKEN = 16

_ORIGIN = re.compile(r"[a-z][a-z0-9+.-]*://(?:[a-z0-9._-]+|\[[0-9a-f:.]+\])(?::[0-9]{1,5})?")
# A browser leaves these out of the origins that it sends.
_USUAL_PORT = re.compile(r"^(http://.*):80$|^(https://.*):443$")


@dataclass(frozen=True, slots=True)
class Access:
    tokens: tuple[str, ...] = field(default=(), repr=False)
    read_tokens: tuple[str, ...] = field(default=(), repr=False)
    origins: tuple[str, ...] = ()
    # Where no other token is set, a connection that is not the user's own needs this one.
    # It is None only for an app that is called within one process.
    local_token: str | None = field(default=None, repr=False)
    # For those of `tokens` that have one, the name that the history gives to their changes.
    names: Mapping[str, str] = field(default_factory=dict, repr=False)

    @property
    def needs_token(self) -> bool:
        return bool(self.tokens or self.read_tokens)


def load_access() -> Access:
    unnamed, read_tokens = _tokens("KG_TOKEN"), _tokens("KG_READ_TOKEN")
    names = _token_names(taken=(*unnamed, *read_tokens))
    access = Access((*unnamed, *names), read_tokens, _origins(), names=names)
    if set(access.tokens) & set(access.read_tokens):
        raise BadInputError("KG_TOKEN and KG_READ_TOKEN have a token in common. Give each its own.")
    return access


def local_token_file() -> Path:
    return folders.home() / "server-token"


def local_token() -> str:
    """Made at the first call, in a file that only the user can read."""
    file = local_token_file()
    with explaining_disk_errors(file.parent, "KG_HOME"):
        file.parent.mkdir(folders.OWNER_ONLY, parents=True, exist_ok=True)
        with locked(file, Progress()):
            token = file.read_text(encoding="ascii", errors="ignore").strip() if file.exists() else ""
            if len(token) < SHORTEST_TOKEN:
                token = secrets.token_hex(SHORTEST_TOKEN)
                write_private(file, token)
    return token


def _tokens(variable: str) -> tuple[str, ...]:
    tokens = tuple(os.environ.get(variable, "").split())
    if not all(map(_is_usable, tokens)):
        raise BadInputError(
            f"{variable} should be {SHORTEST_TOKEN} or more ASCII characters, with spaces only between "
            "several tokens. Set a longer one."
        )
    return tokens


def _token_names(taken: tuple[str, ...]) -> dict[str, str]:
    names: dict[str, str] = {}
    for pair in os.environ.get("KG_NAMED_TOKENS", "").split():
        name, _, token = pair.partition("=")
        if not (name and name.isprintable() and _is_usable(token)):
            raise BadInputError(
                "KG_NAMED_TOKENS should be NAME=TOKEN, with spaces only between several of them. "
                f"Each token needs {SHORTEST_TOKEN} or more ASCII characters."
            )
        if token in names or token in taken:
            raise BadInputError(f"KG_NAMED_TOKENS gives {name} a token that is in use. Give each its own.")
        names[token] = name
    return names


def _is_usable(token: str) -> bool:
    return len(token) >= SHORTEST_TOKEN and token.isascii()


def _origins() -> tuple[str, ...]:
    settings = load_settings()
    section = settings.values.get("server", {})
    if not isinstance(section, dict):
        raise settings.error("server", "it should be a section. Write [server].")
    for name in section.keys() - {"allowed_origins"}:
        raise settings.error(f"server.{name}", "there is no such setting. Check its spelling.")
    given = section.get("allowed_origins", [])
    origins = [str(origin).lower().removesuffix("/") for origin in given] if isinstance(given, list) else [""]
    if not all(map(_ORIGIN.fullmatch, origins)):
        raise settings.error(
            "server.allowed_origins", 'list whole origins, with no path or *: ["http://localhost:3000"].'
        )
    return tuple(_USUAL_PORT.sub(r"\1\2", origin) for origin in origins)
