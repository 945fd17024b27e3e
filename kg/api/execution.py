"""Run an operation within its limits, on one revision of each story, and give its errors codes."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass, field
from typing import Any

import strawberry
from graphql import GraphQLError, OperationType, get_operation_ast, parse
from strawberry.schema.exceptions import InvalidOperationTypeError
from strawberry.types import ExecutionContext, ExecutionResult
from strawberry.types.graphql import OperationType as Allowed

from kg.api.errors import BadQueryError, ReadOnlyError, coded
from kg.api.guard import Rights
from kg.api.ids import accept_ids
from kg.api.operation import Operation
from kg.api.validation import MAX_TOKENS
from kg.canon.base.users import acting_as, current_user
from kg.canon.library import Library
from kg.model.errors import ConflictError

_ATTEMPTS = 5


@dataclass(slots=True)
class Caller:
    """The library, the access rights and the user of one request or WebSocket."""

    library: Library
    rights: Rights = Rights.WRITE
    user: str = field(default_factory=current_user)
    # Strawberry puts the payload of a WebSocket's first message here.
    connection_params: dict[str, object] = field(default_factory=dict)

    @property
    def may_write(self) -> bool:
        return self.rights is Rights.WRITE


class Schema(strawberry.Schema):
    """The context that it is given is a `Caller`. Resolvers get a fresh `Operation` in its place."""

    def __init__(self, *types: Any, **options: Any) -> None:
        super().__init__(*types, **options)
        accept_ids(self._schema)

    async def execute(
        self,
        query: str | None,
        variable_values: dict[str, Any] | None = None,
        context_value: Any = None,
        *args: Any,
        **options: Any,
    ) -> ExecutionResult:
        caller: Caller = context_value
        # Strawberry checks this against the very operation that it is about to run.
        options["allowed_operation_types"] = (
            {Allowed.QUERY, Allowed.MUTATION} if caller.may_write else {Allowed.QUERY}
        )
        for _ in range(_ATTEMPTS):
            operation = Operation(caller.library, may_write=caller.may_write)
            try:
                with acting_as(caller.user):
                    result = await super().execute(query, variable_values, operation, *args, **options)
            except InvalidOperationTypeError as error:
                if error.operation_type is Allowed.MUTATION:
                    return _failure(ReadOnlyError())
                return _failure(BadQueryError("A subscription needs a WebSocket (graphql-transport-ws)."))
            try:
                if not await operation.is_stale() or _kind(query, options) is OperationType.MUTATION:
                    await operation.save_orders()
                    return _with_codes(result)
            except Exception as error:
                return _failure(error)
        return _failure(ConflictError("The story kept changing while it was being read. Try again."))

    async def stream(  # type: ignore[override]
        self, query: str, *, context_value: Caller, **options: Any
    ) -> AsyncGenerator[Any, None]:
        """What a WebSocket calls, for operations of every kind."""

        async def results() -> AsyncGenerator[Any, None]:
            if _kind(query, options) is not OperationType.SUBSCRIPTION:
                yield await self.execute(query, context_value=context_value, **options)
                return
            operation = Operation(context_value.library, may_write=context_value.may_write)
            events = await strawberry.Schema.stream(self, query, context_value=operation, **options)
            async with aclosing(events):
                async for event in events:
                    yield _with_codes(event) if isinstance(event, ExecutionResult) else event

        return results()

    def process_errors(
        self, errors: list[GraphQLError], execution_context: ExecutionContext | None = None
    ) -> None:
        """Log nothing yet: an error may be the user's, or come from an attempt that is then retried."""


def _kind(query: str | None, options: dict[str, Any]) -> OperationType | None:
    try:
        found = get_operation_ast(parse(query or "", max_tokens=MAX_TOKENS), options.get("operation_name"))
    except (GraphQLError, RecursionError):
        return None
    return found.operation if found else None


def _with_codes(result: ExecutionResult) -> ExecutionResult:
    if result.errors:
        result.errors = [coded(error) for error in result.errors]
    return result


def _failure(error: Exception) -> ExecutionResult:
    return _with_codes(ExecutionResult(None, [GraphQLError(str(error), original_error=error)]))
