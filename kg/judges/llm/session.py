"""HTTP requests to a model server, with errors that say whether its address or its key is wrong."""

import json
import re
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import cache
from http import HTTPStatus

import httpx
from pydantic import ValidationError

from kg.judges.llm.errors import BusyError, NoModelError, UnreachableError
from kg.judges.llm.protocols import Json, protocol_of
from kg.judges.llm.server import ModelServer
from kg.model.text import shorten

_CONNECT_SECONDS = 10
_LONGEST_CAUSE = 200
# Anthropic's 529 means overloaded.
_BUSY_STATUSES = frozenset({408, 429, 500, 502, 503, 504, 529})
# OpenAI and Gemini answer an empty account and a wrong key with statuses that mean other things.
_NO_CREDIT = "insufficient_quota"
_BAD_KEY = re.compile(r"api[ _-]?key", re.I)


class Session:
    def __init__(self, server: ModelServer, http: httpx.AsyncClient) -> None:
        self._server = server
        self._http = http

    async def send(self, path: str, body: Json | None = None) -> httpx.Response:
        """A GET, or with a body a POST. `path` is under the server's URL, unless it starts with a slash."""
        url = self._server.url
        url = url.copy_with(path=path if path.startswith("/") else f"{url.path.rstrip('/')}/{path}")
        try:
            return await self._http.request("GET" if body is None else "POST", url, json=body)
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            raise self._unreachable(error) from None
        except httpx.HTTPError as error:
            raise BusyError(f"the connection failed ({type(error).__name__})") from None

    async def models(self) -> list[str] | None:
        """None if there is no list of models at this address."""
        protocol = protocol_of(self._server)
        response = await self.send(protocol.models_path)
        self.raise_if_refused(response)
        try:
            return protocol.models(response.content)
        except ValidationError:
            return None

    def raise_if_refused(self, response: httpx.Response) -> None:
        """For the failures that have the same cause whatever was asked."""
        status = response.status_code
        if status == HTTPStatus.UNAUTHORIZED or (
            status in (HTTPStatus.BAD_REQUEST, HTTPStatus.FORBIDDEN) and _BAD_KEY.search(response.text)
        ):
            raise self._key_error()
        if status == HTTPStatus.PAYMENT_REQUIRED or (response.is_error and _NO_CREDIT in response.text):
            raise NoModelError(f"the account has no credit left: {self.describe(response)}")
        if status in _BUSY_STATUSES:
            raise BusyError(self.describe(response), _retry_after(response))

    def describe(self, response: httpx.Response) -> str:
        """The status, and the server's own message without the key."""
        message = _message(response)
        if key := self._server.key():
            message = message.replace(key, "…")
        printable = "".join(c if c.isprintable() else " " for c in message[: 2 * _LONGEST_CAUSE])
        return f"{self._who} answered {response.status_code} ({shorten(printable, _LONGEST_CAUSE)})"

    def wrong_address(self) -> NoModelError:
        server = self._server
        if server.is_ollama:
            advice = "for LM Studio, llama.cpp and the like, add a server such as [llm.studio]"
            return NoModelError(
                f"the address is wrong: the server at {server.address} is not Ollama "
                f"(check {server.host_setting}; {advice} in {server.settings_file})"
            )
        return NoModelError(
            f"the address is wrong: there is no OpenAI-compatible API at {server.address} "
            f"(check {server.host_setting}, which usually ends in /v1)"
        )

    @property
    def _who(self) -> str:
        return "Ollama" if self._server.is_ollama else "the server"

    def _unreachable(self, error: httpx.HTTPError) -> NoModelError:
        server = self._server
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            return NoModelError(f"the certificate of {server.address} is not trusted (see SSL_CERT_FILE)")
        return UnreachableError(
            f"{self._who} cannot be reached at {server.address} "
            f"(start it, or correct the address in {server.host_setting})"
        )

    def _key_error(self) -> NoModelError:
        """It leaves out the server's message, which may quote part of the key."""
        server = self._server
        if server.key():
            return NoModelError(f"the key is wrong: {self._who} refused the one in {server.key_source}")
        return NoModelError(
            f"{self._who} needs a key (put it in an environment variable, and name that as "
            f"key_variable under [{server.section}] in {server.settings_file})"
        )


@asynccontextmanager
async def open_session(server: ModelServer) -> AsyncIterator[Session]:
    key = server.key()
    async with httpx.AsyncClient(
        headers={"Authorization": f"Bearer {key}"} if key else None,
        # Neither a proxy nor a redirect may take the manuscript to a host that the user did not name.
        trust_env=False,
        follow_redirects=False,
        # The caller limits the whole call: a timeout for each read would let a reply trickle in for ever.
        timeout=httpx.Timeout(None, connect=_CONNECT_SECONDS),
        verify=_ssl_context(),
    ) as http:
        yield Session(server, http)


@cache
def _ssl_context() -> ssl.SSLContext:
    return httpx.create_ssl_context()


def _message(response: httpx.Response) -> str:
    """Servers put it in `error`, `error.message` or `message`."""
    with suppress(ValueError):
        found = json.loads(response.content)
        for field in ("error", "message"):
            found = found.get(field, found) if isinstance(found, dict) else found
        return str(found)
    return response.reason_phrase


def _retry_after(response: httpx.Response) -> float | None:
    seconds = response.headers.get("Retry-After", "")
    return float(seconds) if re.fullmatch(r"[0-9]+(\.[0-9]+)?", seconds) else None
