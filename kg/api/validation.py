"""Parse and validate a query within its limits, once for each text."""

from collections.abc import Iterator
from functools import lru_cache

from graphql import (
    DocumentNode,
    GraphQLError,
    GraphQLSchema,
    OperationDefinitionNode,
    parse,
    specified_rules,
    validate,
)
from strawberry.extensions import SchemaExtension
from strawberry.schema.schema import validate_document

from kg.api.limits import LIMITS

MAX_TOKENS = 5_000
# A longer query has a manuscript in it, and will not come again.
_LONGEST_CACHED_QUERY = 20_000


class Validation(SchemaExtension):
    def on_parse(self) -> Iterator[None]:
        context = self.execution_context
        query = context.query or ""
        check = _checked if len(query) <= _LONGEST_CACHED_QUERY else _checked.__wrapped__
        document, errors = check(context.schema._schema, query)
        context.graphql_document, context.pre_execution_errors = document, list(errors)
        operations = sum(isinstance(part, OperationDefinitionNode) for part in document.definitions)
        # Strawberry would run the first, which may be a mutation that nobody chose.
        if operations > 1 and not context._provided_operation_name:
            context.pre_execution_errors.append(
                GraphQLError("The query has several operations. Choose one with operationName.")
            )
        yield


@lru_cache(maxsize=128)
def _checked(schema: GraphQLSchema, query: str) -> tuple[DocumentNode, list[GraphQLError]]:
    document = parse(query, max_tokens=MAX_TOKENS)
    # The limits first, since some of the usual rules are slow on a costly query.
    return document, validate(schema, document, LIMITS) or validate_document(
        schema, document, tuple(specified_rules)
    )
