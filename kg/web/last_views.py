"""Remember where a browser reads each story spoiler-safe, so that the home page leads back to that view."""

from urllib.parse import parse_qsl, urlencode

from starlette.requests import Request
from starlette.responses import Response

from kg.model.ids import content_id
from kg.web.addresses import Query, options_of

_A_YEAR_IN_SECONDS = 365 * 24 * 60 * 60


def is_spoiler_safe(query: Query) -> bool:
    options = options_of(query)
    return options.at is not None if options.spoiler_safe is None else options.spoiler_safe


def remember_view(response: Response, story: str, query: Query) -> Response:
    if is_spoiler_safe(query):
        value = urlencode({"at": query.get("at", "")})
        response.set_cookie(_cookie(story), value, _A_YEAR_IN_SECONDS, httponly=True, samesite="lax")
    else:
        response.delete_cookie(_cookie(story))
    return response


def last_view(request: Request, story: str) -> dict[str, str]:
    """As keys of an address. Empty if the story was last seen in the author's view."""
    value = request.cookies.get(_cookie(story))
    return {} if value is None else {"at": dict(parse_qsl(value)).get("at", ""), "view": "reader"}


def _cookie(story: str) -> str:
    return content_id("view", story)
