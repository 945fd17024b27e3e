"""Who may use the server: tokens from the environment, and web pages from the settings."""

import os
import re
from dataclasses import dataclass, field

from kg.model.errors import BadInputError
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

    @property
    def needs_token(self) -> bool:
        return bool(self.tokens or self.read_tokens)


def load_access() -> Access:
    access = Access(_tokens("KG_TOKEN"), _tokens("KG_READ_TOKEN"), _origins())
    if set(access.tokens) & set(access.read_tokens):
        raise BadInputError("KG_TOKEN and KG_READ_TOKEN have a token in common. Give each its own.")
    return access


def _tokens(variable: str) -> tuple[str, ...]:
    tokens = tuple(os.environ.get(variable, "").split())
    if not all(len(token) >= SHORTEST_TOKEN and token.isascii() for token in tokens):
        raise BadInputError(
            f"{variable} should be {SHORTEST_TOKEN} or more ASCII characters, with spaces only between "
            "several tokens. Set a longer one."
        )
    return tokens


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
