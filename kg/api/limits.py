"""The rules that refuse a query that is too deep or too wide, before it runs."""

from typing import Any

from graphql import (
    FieldNode,
    FragmentSpreadNode,
    GraphQLError,
    InlineFragmentNode,
    OperationDefinitionNode,
    SelectionSetNode,
    ValidationContext,
    ValidationRule,
)
from strawberry.extensions import MaxAliasesLimiter, QueryDepthLimiter

MAX_DEPTH = 15
MAX_FIELDS = 1_000
MAX_ALIASES = 50


class FieldLimit(ValidationRule):
    """Counts fields with fragments spread. Strawberry has no such limiter.

    Forty fragments that each spread the next twice are shallow and short, but ask for 2^40 fields.
    """

    def __init__(self, context: ValidationContext) -> None:
        super().__init__(context)
        self._fragment_sizes: dict[str, int] = {}

    def enter_operation_definition(self, node: OperationDefinitionNode, *_: object) -> None:
        if self._count(node.selection_set) > MAX_FIELDS:
            problem = f"The query has over {MAX_FIELDS:,} fields once its fragments are spread."
            self.report_error(GraphQLError(f"{problem} Split it into several.", node))

    def _count(self, selections: SelectionSetNode | None) -> int:
        total = 0
        for selection in selections.selections if selections else ():
            if isinstance(selection, FieldNode):
                total += 1 + self._count(selection.selection_set)
            elif isinstance(selection, InlineFragmentNode):
                total += self._count(selection.selection_set)
            elif isinstance(selection, FragmentSpreadNode):
                total += self._fragment_size(selection.name.value)
        return total

    def _fragment_size(self, name: str) -> int:
        if name not in self._fragment_sizes:
            # Other rules report a fragment that is unknown, or spreads itself.
            self._fragment_sizes[name] = 0
            if fragment := self.context.get_fragment(name):
                self._fragment_sizes[name] = self._count(fragment.selection_set)
        return self._fragment_sizes[name]


STRAWBERRY_LIMITS = (
    *QueryDepthLimiter(MAX_DEPTH).validation_rules,
    *MaxAliasesLimiter(MAX_ALIASES).validation_rules,
)
LIMITS: tuple[Any, ...] = (FieldLimit, *STRAWBERRY_LIMITS)
