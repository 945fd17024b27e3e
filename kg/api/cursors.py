"""Cursors that neither skip nor repeat an item, though a write reorders the list between two pages.

A cursor names the order that its list had, and counts the items that were passed in that order.
"""

import base64
import json
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from kg.api.operation import Scope
from kg.api.page_orders import digest_of, load_order
from kg.model.errors import BadInputError, ConflictError

Key = tuple[int | str, ...]

_NOT_A_CURSOR = "`after` is not a cursor of this list. Pass the `endCursor` of its last page."


class _Cursor(NamedTuple):
    list_name: str
    order: str
    passed: int
    # The sort key of the last item passed, which tells whether a new item comes after the cursor.
    key: Key


class Cursors:
    """The cursors of one page of a sorted list. `remaining` has the indexes of the items after `after`."""

    def __init__(
        self,
        scope: Scope,
        name: str,
        keys: Sequence[Key],
        identities: Callable[[], Iterable[object]],
        after: str | None,
    ) -> None:
        """`identities` gives each item's identity, in the order of `keys`. Most pages never need them."""
        self._scope = scope
        self._name = name
        self._keys = keys
        self._identities = identities
        self._passed: Sequence[str] = ()
        self.remaining: Sequence[int] = range(len(keys))
        if after is not None:
            self._resume(_decoded(after, name))

    def at(self, offset: int) -> str:
        """The cursor of the item at this offset in `remaining`."""
        key = self._keys[self.remaining[offset]]
        cursor = _Cursor(self._name, self._kept_order, len(self._passed) + offset + 1, key)
        return base64.urlsafe_b64encode(json.dumps(cursor).encode()).decode()

    @cached_property
    def _ids(self) -> list[str]:
        """Items with equal identities, such as a line that is said twice, are numbered."""
        counts: Counter[object] = Counter()
        ids = []
        for identity in self._identities():
            counts[identity] += 1
            ids.append(f"{identity} {counts[identity]}")
        return ids

    @cached_property
    def _kept_order(self) -> str:
        order = [*self._passed, *(self._ids[index] for index in self.remaining)]
        return self._scope.keep_order(order)

    def _resume(self, cursor: _Cursor) -> None:
        is_unchanged = digest_of(self._ids) == cursor.order
        order = self._ids if is_unchanged else load_order(self._scope.view_filter.story, cursor.order)
        if order is None:
            raise ConflictError("The list has changed, and `after` has expired. Start at its first page.")
        self._passed = order[: cursor.passed]
        is_waiting = {one: index >= cursor.passed for index, one in enumerate(order)}
        try:
            self.remaining = [
                index
                for index, one in enumerate(self._ids)
                if (is_waiting[one] if one in is_waiting else self._keys[index] > cursor.key)
            ]
        except TypeError:
            raise BadInputError(_NOT_A_CURSOR) from None


def _decoded(text: str, list_name: str) -> _Cursor:
    try:
        given = json.loads(base64.urlsafe_b64decode(text))
    except (ValueError, RecursionError):
        given = None
    match given:
        case [str(name), str(order), int(passed), list(key)] if name == list_name and order.isalnum():
            return _Cursor(name, order, passed, tuple(key))
    raise BadInputError(_NOT_A_CURSOR)
