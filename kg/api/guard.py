"""Check each request's host, origin, token and size before it reaches the API or the pages."""

import base64
import hmac
import ipaddress
import re
from enum import Enum

from starlette.datastructures import Headers
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kg.api.errors import BadQueryError, ReadOnlyError
from kg.runtime.access import Access
from kg.web.responses import READ_ONLY, error_page

PATH = "/graphql"
LARGEST_BODY = 32 * 2**20
# Where the guard leaves a request's `Rights` in its ASGI scope.
RIGHTS = "kg.rights"

_HOST = re.compile(r"(?:\[(?P<ipv6>[0-9a-f:.]+)\]|(?P<name>[^:\[\]]+))(?::\d+)?")
_CODES = {401: "UNAUTHENTICATED", 403: "FORBIDDEN", 404: "NOT_FOUND", 413: "TOO_LARGE"}


class Rights(Enum):
    NONE = "none"
    READ = "read"
    WRITE = "write"


class RefusedError(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status

    def page(self) -> Response:
        """For a browser, which asks for the token as a password."""
        if self.status != 401:
            return error_page(self.status, str(self))
        page = error_page(401, "Load the page again, and give your token as the password.")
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
    if not access.needs_token:
        return Rights.WRITE
    given = _token_in(authorization)
    for rights, tokens in ((Rights.WRITE, access.tokens), (Rights.READ, access.read_tokens)):
        if any(hmac.compare_digest(given, token.encode()) for token in tokens):
            return rights
    return Rights.NONE


class Guard:
    """ASGI middleware. It also answers for any `RefusedError` that the app raises."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app = app
        self._access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        try:
            self._check_sender(scope["path"], headers)
            rights = self._rights(scope, headers)
            if scope.get("method") == "POST":
                _check_post(scope["path"], headers, rights)
            return await self._app(
                {**scope, RIGHTS: rights, READ_ONLY: rights is not Rights.WRITE}, _limited(receive), send
            )
        except RefusedError as refusal:
            if scope["type"] == "websocket":
                # Before the handshake is accepted, this is a 403.
                return await send({"type": "websocket.close"})
            is_browsing = scope["path"] != PATH and "text/html" in headers.get("accept", "")
            return await (refusal.page() if is_browsing else refusal.response())(scope, receive, send)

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

    def _rights(self, scope: Scope, headers: Headers) -> Rights:
        rights = rights_of(headers.get("authorization", ""), self._access)
        # A page cannot give its WebSocket a header, so it sends the token in the first message.
        may_wait = scope["type"] == "websocket" and self._is_allowed_origin(scope["path"], headers)
        if rights is Rights.NONE and not may_wait:
            raise RefusedError(
                401, 'Send the header "Authorization: Bearer TOKEN", with the server\'s KG_TOKEN.'
            )
        return rights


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
