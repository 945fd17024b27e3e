"""The decisions that stand, by kind."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, TypeVar

from kg.model.decisions import Decision, EntryRemoval
from kg.model.entries import Entry, Model

M = TypeVar("M", bound=Model)


class Rulings:
    """Indexes the story's active decisions by their class, in the order in which they were made."""

    def __init__(self, decisions: Iterable[Decision]) -> None:
        self._by_kind: dict[type[Model], dict[str, Any]] = defaultdict(dict)
        self._order: dict[int, int] = {}
        for position, decision in enumerate(decisions):
            body = decision.body
            self._order[id(body)] = position
            # A later entry with the same id replaces the earlier one.
            key = body.id if isinstance(body, Entry) and body.id else decision.id
            self._by_kind[type(body)][key] = body
            if isinstance(body, EntryRemoval):
                for standing in self._by_kind.values():
                    standing.pop(body.entry, None)

    def came_after(self, body: Model, other: Model) -> bool:
        return self._order[id(body)] > self._order[id(other)]

    def latest(self, kind: type[M]) -> M:
        """Of a kind whose fields all have defaults."""
        return next(reversed(self.of(kind)), None) or kind()

    def of(self, kind: type[M]) -> list[M]:
        return list(self.by_id(kind).values())

    def by_id(self, kind: type[M]) -> dict[str, M]:
        return self._by_kind[kind]
