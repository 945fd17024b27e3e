"""The ASGI application: GraphQL by POST and WebSocket, its IDE, and the bible's pages."""

import json
from typing import Any

from cross_web import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route, Router, WebSocketRoute
from starlette.types import ASGIApp
from starlette.websockets import WebSocket
from strawberry.asgi import GraphQL
from strawberry.exceptions import ConnectionRejectionError
from strawberry.subscriptions import GRAPHQL_TRANSPORT_WS_PROTOCOL
from strawberry.types.unset import UNSET, UnsetType

from kg.api.execution import Caller
from kg.api.guard import PATH, RIGHTS, Guard, RefusedError, Rights, holder_of, rights_of
from kg.api.ide import ide_routes
from kg.api.operation import WRITER
from kg.api.schema import schema
from kg.canon.library import Library
from kg.runtime.access import Access
from kg.web.app import page_routes

_THIS_COMPUTER = Access()


class _Endpoint(GraphQL[Caller, None]):
    def __init__(self, library: Library, access: Access) -> None:
        super().__init__(
            schema,
            graphql_ide=None,
            allow_queries_via_get=False,
            subscription_protocols=[GRAPHQL_TRANSPORT_WS_PROTOCOL],
        )
        self._library = library
        self._access = access

    async def get_context(self, request: Request | WebSocket, response: Response | WebSocket) -> Caller:
        return Caller(self._library, request.scope[RIGHTS])

    def is_websocket_origin_allowed(self, request: WebSocket, origin: str) -> bool:
        return origin in self._access.origins

    async def on_ws_connect(self, context: Caller) -> UnsetType:
        if context.rights is Rights.NONE:
            given = {name.lower(): value for name, value in context.connection_params.items()}
            authorization = str(given.get("authorization", ""))
            context.rights = rights_of(authorization, self._access)
            context.user = holder_of(authorization, self._access) or context.user
        if context.rights is Rights.NONE:
            raise ConnectionRejectionError
        return UNSET  # type: ignore[no-any-return]

    async def run(self, *args: Any, **options: Any) -> Any:
        try:
            return await super().run(*args, **options)
        except HTTPException as error:
            raise RefusedError(error.status_code, error.reason) from None

    def parse_json(self, data: str | bytes) -> Any:
        try:
            content = json.loads(data)
            # A lone surrogate escape is valid JSON, but is not text and cannot be stored.
            json.dumps(content, ensure_ascii=False).encode()
        except (ValueError, RecursionError):
            content = None
        if not isinstance(content, dict):
            raise RefusedError(
                400, 'The body should be a JSON object in UTF-8: {"query": "...", "variables": {}}.'
            )
        return content


async def _sdl(request: Request) -> Response:
    return PlainTextResponse(f"{schema}\n")


def create_app(library: Library, access: Access = _THIS_COMPUTER) -> ASGIApp:
    endpoint = _Endpoint(library, access)
    routes = [
        Route(PATH, endpoint, methods=["POST"]),
        WebSocketRoute(PATH, endpoint),
        *ide_routes(),
        Route("/schema.graphql", _sdl),
        *page_routes(library, WRITER),
    ]
    guarded = Guard(Router(routes), access)
    if not access.origins:
        return guarded
    # Outside the guard, since a preflight has no token, and a page should be able to read a refusal.
    return CORSMiddleware(
        guarded, access.origins, ["POST"], ["Authorization", "Content-Type"], allow_private_network=True
    )
