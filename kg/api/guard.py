"""Check each request's host, origin, user or token, and size before it reaches the API or the pages."""

import base64
import hmac
import ipaddress
import re
from collections import deque
from enum import Enum

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kg.api.errors import BadQueryError, ReadOnlyError
from kg.canon.base.users import acting_as
from kg.runtime.access import Access
from kg.runtime.peers import Address, is_own_connection
from kg.web.responses import READ_ONLY, error_page

PATH = "/graphql"
LARGEST_BODY = 32 * 2**20
# Where the guard leaves a request's `Rights` in its ASGI scope.
RIGHTS = "kg.rights"

_HOST = re.compile(r"(?:\[(?P<ipv6>[0-9a-f:.]+)\]|(?P<name>[^:\[\]]+))(?::\d+)?")
_CODES = {401: "UNAUTHENTICATED", 403: "FORBIDDEN", 404: "NOT_FOUND", 413: "TOO_LARGE"}
_REMEMBERED_CONNECTIONS = 256
_LOCAL_TOKEN = "the token in the file server-token, in the KG_HOME of the user who runs `kg serve`"


class Rights(Enum):
    NONE = "none"
    READ = "read"
    WRITE = "write"


class RefusedError(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status

    def page(self, access: Access) -> Response:
        """For a browser, which asks for the token as a password."""
        if self.status != 401:
            return error_page(self.status, str(self))
        token = "your token" if access.needs_token else _LOCAL_TOKEN
        page = error_page(401, f"Load the page again, and as the password give {token}.")
        page.headers["WWW-Authenticate"] = 'Basic realm="Loregraph: any name, and your token as the password"'
        return page

    def response(self) -> Response:
        error = {"message": str(self), "extensions": {"code": _CODES.get(self.status, BadQueryError.code)}}
        challenge = {"WWW-Authenticate": "Bearer"} if self.status == 401 else None
        return JSONResponse({"errors": [error]}, self.status, challenge)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def rights_of(authorization: str, access: Access) -> Rights:
    given = _token_in(authorization)
    write_tokens = (*access.tokens, access.local_token) if access.local_token else access.tokens
    for rights, tokens in ((Rights.WRITE, write_tokens), (Rights.READ, access.read_tokens)):
        if any(hmac.compare_digest(given, token.encode()) for token in tokens):
            return rights
    return Rights.NONE


def holder_of(authorization: str, access: Access) -> str | None:
    """The name of the token, if it is a named one."""
    given = _token_in(authorization)
    named = access.names.items()
    return next((name for token, name in named if hmac.compare_digest(given, token.encode())), None)


class Guard:
    """ASGI middleware. It also answers for any `RefusedError` that the app raises."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app = app
        self._access = access
        self._own_clients: deque[Address] = deque(maxlen=_REMEMBERED_CONNECTIONS)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        try:
            self._check_sender(scope["path"], headers)
            rights = await self._rights(scope, headers)
            if scope.get("method") == "POST":
                _check_post(scope["path"], headers, rights)
            with acting_as(holder_of(headers.get("authorization", ""), self._access)):
                return await self._app(
                    {**scope, RIGHTS: rights, READ_ONLY: rights is not Rights.WRITE}, _limited(receive), send
                )
        except RefusedError as refusal:
            if scope["type"] == "websocket":
                # Before the handshake is accepted, this is a 403.
                return await send({"type": "websocket.close"})
            # A browser that opens the IDE must be asked for the password, as on any page.
            is_page = scope["path"] != PATH or (scope["method"] == "GET" and refusal.status == 401)
            is_browsing = is_page and "text/html" in headers.get("accept", "")
            response = refusal.page(self._access) if is_browsing else refusal.response()
            return await response(scope, receive, send)

    def _check_sender(self, path: str, headers: Headers) -> None:
        host = headers.get("host", "").lower()
        # Against DNS rebinding: a site can point its domain at this computer, but cannot know the token.
        if not self._access.needs_token and not _names_loopback(host):
            raise RefusedError(
                403, "Use localhost or 127.0.0.1 as the address, or set KG_TOKEN on the server."
            )
        origin = headers.get("origin")
        is_own = origin is None or origin.lower() in (f"http://{host}", f"https://{host}")
        if not is_own and not self._is_allowed_origin(path, headers):
            raise RefusedError(
                403,
                "Pages from other sites may use only the API, once they are in server.allowed_origins.",
            )

    def _is_allowed_origin(self, path: str, headers: Headers) -> bool:
        return path == PATH and headers.get("origin") in self._access.origins

    async def _rights(self, scope: Scope, headers: Headers) -> Rights:
        if not self._access.needs_token and await self._is_from_own_user(scope):
            return Rights.WRITE
        rights = rights_of(headers.get("authorization", ""), self._access)
        # A page cannot give its WebSocket a header, so it sends the token in the first message.
        may_wait = scope["type"] == "websocket" and self._is_allowed_origin(scope["path"], headers)
        if rights is Rights.NONE and not may_wait:
            token = "the server's KG_TOKEN" if self._access.needs_token else _LOCAL_TOKEN
            raise RefusedError(401, f'Send the header "Authorization: Bearer TOKEN", with {token}.')
        return rights

    async def _is_from_own_user(self, scope: Scope) -> bool:
        client = scope.get("client")
        # Compared by identity: uvicorn makes one tuple for each connection, and a later connection of
        # another user may have an equal address.
        if self._access.local_token is None or any(client is known for known in self._own_clients):
            return True
        if not client or not await run_in_threadpool(is_own_connection, client, scope["server"]):
            return False
        self._own_clients.append(client)
        return True


def _check_post(path: str, headers: Headers, rights: Rights) -> None:
    if path != PATH:
        # The pages post forms, as any site's can. Only the origin tells whose they are.
        if "origin" not in headers:
            raise RefusedError(403, f"Only Loregraph's own pages may post here. The API is at {PATH}.")
        if rights is not Rights.WRITE:
            raise RefusedError(403, str(ReadOnlyError()))
    # A form cannot send this type, and a script needs a preflight, which only allowed origins are granted.
    elif headers.get("content-type", "").split(";")[0].strip() != "application/json":
        raise RefusedError(415, 'Send the query as JSON, with "Content-Type: application/json".')
    if (size := headers.get("content-length", "")).isdecimal():
        _check_size(int(size))


def _names_loopback(host: str) -> bool:
    found = _HOST.fullmatch(host)
    return found is not None and is_loopback(found["ipv6"] or found["name"])


def _token_in(authorization: str) -> bytes:
    scheme, _, given = authorization.partition(" ")
    if scheme.lower() == "bearer":
        return given.strip().encode(errors="replace")
    try:
        return base64.b64decode(given).partition(b":")[2] if scheme.lower() == "basic" else b""
    except ValueError:
        return b""


def _check_size(size: int) -> None:
    if size > LARGEST_BODY:
        raise RefusedError(413, f"The request is over {LARGEST_BODY // 2**20} MB. Use `kg import` for it.")


def _limited(receive: Receive) -> Receive:
    size = 0

    async def counted() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        _check_size(size)
        return message

    return counted
