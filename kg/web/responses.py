"""Pages as HTTP responses, and errors as readable pages."""

import logging
from urllib.parse import quote

from starlette.responses import HTMLResponse, Response

from kg.canon.views.view_filter import ViewFilter
from kg.model.errors import ConflictError, LoregraphError, NotFoundError, UnavailableError
from kg.web.addresses import Links
from kg.web.messages import without_command_line_advice
from kg.web.rendering import render

# Set in the ASGI scope of a request whose token only reads.
READ_ONLY = "kg.read_only"

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    # With "no-referrer", a form would post without the Origin that the guard asks for.
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache, private",
}
_STATUSES = {NotFoundError: 404, ConflictError: 409, UnavailableError: 503, LoregraphError: 400}

_log = logging.getLogger("kg.web")


def html(text: str, status: int = 200) -> HTMLResponse:
    return HTMLResponse(text, status, _HEADERS)


def attachment(name: str, data: bytes) -> Response:
    return Response(data, 200, attachment_headers(name), "application/octet-stream")


def attachment_headers(name: str) -> dict[str, str]:
    return _HEADERS | {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}"}


def explain(error: Exception) -> tuple[int, str]:
    """A user's mistake keeps its message. Our own is logged and masked."""
    for kind, status in _STATUSES.items():
        if isinstance(error, kind):
            return status, without_command_line_advice(str(error))
    _log.error("Internal error", exc_info=error)
    return 500, "Something went wrong inside Loregraph. The server's log has the details."


def error_page(
    status: int, message: str, links: Links | None = None, view_filter: ViewFilter | None = None
) -> HTMLResponse:
    return html(
        render("error", {"status": status, "message": message}, links or Links(), view_filter), status
    )
