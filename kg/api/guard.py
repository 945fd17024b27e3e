"""Keep web pages and strangers away from the manuscript."""

import base64
import hmac
import ipaddress
import re

from starlette.datastructures import Headers
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kg.api.errors import BadQueryError
from kg.web.responses import error_page

PATH = "/graphql"
LARGEST_BODY = 32 * 2**20

_HOST = re.compile(r"(?:\[(?P<ipv6>[0-9a-f:.]+)\]|(?P<name>[^:\[\]]+))(?::\d+)?")
_CODES = {401: "UNAUTHENTICATED", 403: "FORBIDDEN", 404: "NOT_FOUND", 413: "TOO_LARGE"}


class RefusedError(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status

    def page(self) -> Response:
        """For a browser, which asks for the token as a password."""
        if self.status != 401:
            return error_page(self.status, str(self))
        page = error_page(401, "Load the page again, and give the server's KG_TOKEN as the password.")
        page.headers["WWW-Authenticate"] = 'Basic realm="Loregraph: any name, and KG_TOKEN as the password"'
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


class Guard:
    """ASGI middleware. It also answers for any `RefusedError` that the app raises."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app = app
        self._token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        try:
            self._check(scope.get("method"), scope["path"], headers)
            return await self._app(scope, _limited(receive), send)
        except RefusedError as refusal:
            if scope["type"] == "websocket":
                # Before the handshake is accepted, this is a 403.
                return await send({"type": "websocket.close"})
            is_browsing = scope["path"] != PATH and "text/html" in headers.get("accept", "")
            return await (refusal.page() if is_browsing else refusal.response())(scope, receive, send)

    def _check(self, method: str | None, path: str, headers: Headers) -> None:
        host = headers.get("host", "").lower()
        # A page can point its own domain at this computer, but cannot know the token.
        if not self._token and not _names_loopback(host):
            raise RefusedError(
                403, "Use localhost or 127.0.0.1 as the address, or set KG_TOKEN on the server."
            )
        origin = headers.get("origin")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            raise RefusedError(403, "Pages from other sites may not use this API.")
        if self._token and not _bears(headers, self._token):
            raise RefusedError(
                401, 'Send the header "Authorization: Bearer TOKEN", with the server\'s KG_TOKEN.'
            )
        if method != "POST":
            return
        if path != PATH:
            # The pages post forms, as any site's can. Only the origin tells whose they are.
            if origin is None:
                raise RefusedError(403, f"Only Loregraph's own pages may post here. The API is at {PATH}.")
        # A form cannot send this type, and a script needs a preflight, which is never granted.
        elif headers.get("content-type", "").split(";")[0].strip() != "application/json":
            raise RefusedError(415, 'Send the query as JSON, with "Content-Type: application/json".')


def _names_loopback(host: str) -> bool:
    found = _HOST.fullmatch(host)
    return found is not None and is_loopback(found["ipv6"] or found["name"])


def _bears(headers: Headers, token: str) -> bool:
    scheme, _, given = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "basic":
        return hmac.compare_digest(_password(given), token.encode())
    return scheme.lower() == "bearer" and hmac.compare_digest(given.strip().encode(), token.encode())


def _password(credentials: str) -> bytes:
    try:
        return base64.b64decode(credentials).partition(b":")[2]
    except ValueError:
        return b""


def _limited(receive: Receive) -> Receive:
    size = 0

    async def counted() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > LARGEST_BODY:
            raise RefusedError(
                413, f"The request is over {LARGEST_BODY // 2**20} MB. Use `kg import` for it."
            )
        return message

    return counted
