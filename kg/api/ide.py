"""GraphiQL, served from the package so that it works offline. `make ide` builds its files."""

import gzip
from importlib.resources import files

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import BaseRoute, Route

from kg.api.guard import PATH, RefusedError

_STATIC = files("kg.api").joinpath("static")
_MEDIA_TYPES = {"ide.js": "text/javascript", "ide.css": "text/css"}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
}


def ide_routes() -> list[BaseRoute]:
    return [Route(PATH, _page), *(Route(f"/ide/{name}", _asset) for name in _MEDIA_TYPES)]


def _page(request: Request) -> Response:
    if "query" in request.query_params:
        raise RefusedError(405, "Nothing is run by GET. Send the query by POST, as JSON.")
    return HTMLResponse(_STATIC.joinpath("ide.html").read_bytes(), headers=_HEADERS)


def _asset(request: Request) -> Response:
    name = request.url.path.removeprefix("/ide/")
    content = gzip.decompress(_STATIC.joinpath(f"{name}.gz").read_bytes())
    return Response(content, headers=_HEADERS, media_type=_MEDIA_TYPES[name])
