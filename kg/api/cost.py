"""Refuse a query that is too deep or too wide before it runs, in time that grows only with its length."""

from dataclasses import dataclass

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

MAX_DEPTH = 15
MAX_FIELDS = 1_000
MAX_ALIASES = 50


@dataclass(frozen=True, slots=True)
class _Cost:
    depth: int = 0
    fields: int = 0
    aliases: int = 0

    def __add__(self, other: "_Cost") -> "_Cost":
        return _Cost(max(self.depth, other.depth), self.fields + other.fields, self.aliases + other.aliases)


class CostRule(ValidationRule):
    """A fragment counts each time that it is spread, but is measured once."""

    def __init__(self, context: ValidationContext) -> None:
        super().__init__(context)
        self._fragments: dict[str, _Cost] = {}

    def enter_operation_definition(self, node: OperationDefinitionNode, *_: object) -> None:
        cost = self._measure(node.selection_set)
        if cost.depth > MAX_DEPTH:
            problem = f"is nested {cost.depth} deep, and {MAX_DEPTH} is the most"
        elif cost.aliases > MAX_ALIASES:
            problem = f"has {cost.aliases:,} aliases, and {MAX_ALIASES} is the most"
        elif cost.fields > MAX_FIELDS:
            problem = f"has over {MAX_FIELDS:,} fields once its fragments are spread"
        else:
            return
        self.report_error(GraphQLError(f"The query {problem}. Split it into several.", node))

    def _measure(self, selections: SelectionSetNode) -> _Cost:
        total = _Cost()
        for selection in selections.selections:
            if isinstance(selection, FieldNode):
                total += self._field(selection)
            elif isinstance(selection, InlineFragmentNode):
                total += self._measure(selection.selection_set)
            elif isinstance(selection, FragmentSpreadNode):
                total += self._fragment(selection.name.value)
        return total

    def _field(self, field: FieldNode) -> _Cost:
        own = _Cost(0, 1, field.alias is not None)
        if not field.selection_set:
            return own
        inner = self._measure(field.selection_set)
        # Clients' usual introspection query is deeper than any of ours. Another rule bounds it.
        depth = 0 if field.name.value.startswith("__") else inner.depth + 1
        return own + _Cost(depth, inner.fields, inner.aliases)

    def _fragment(self, name: str) -> _Cost:
        if name not in self._fragments:
            # Other rules report a fragment that is unknown, or spreads itself.
            self._fragments[name] = _Cost()
            if fragment := self.context.get_fragment(name):
                self._fragments[name] = self._measure(fragment.selection_set)
        return self._fragments[name]
