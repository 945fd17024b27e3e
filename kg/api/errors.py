"""Give every error a stable code. A user's mistake keeps its message; our own is logged and masked."""

import logging

from graphql import GraphQLError

from kg.model.errors import LoregraphError

INTERNAL = "INTERNAL"

_log = logging.getLogger("kg.api")


class BadQueryError(LoregraphError):
    """The request is not valid GraphQL for this schema, or is over a limit."""

    code = "BAD_QUERY"


class ReadOnlyError(LoregraphError):
    code = "FORBIDDEN"

    def __init__(self, what: str = "A change") -> None:
        super().__init__(f"This token only reads. {what} needs the server's KG_TOKEN.")


def coded(error: GraphQLError) -> GraphQLError:
    code, message = _explain(error)
    return GraphQLError(
        message, error.nodes, error.source, error.positions, error.path, extensions={"code": code}
    )


def _explain(error: GraphQLError) -> tuple[str, str]:
    cause: Exception = error
    while isinstance(cause, GraphQLError) and cause.original_error:
        cause = cause.original_error
    if isinstance(cause, LoregraphError):
        return cause.code, str(cause)
    # An error has no path if it came before any field was resolved.
    if error.path is None and isinstance(cause, GraphQLError):
        return BadQueryError.code, error.message
    if error.path is None and isinstance(cause, RecursionError):
        return BadQueryError.code, "The query is nested too deeply. Simplify it."
    _log.error("Internal error at %s", error.path, exc_info=cause)
    return INTERNAL, "Something went wrong inside Loregraph. The server's log has the details."
