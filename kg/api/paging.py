"""Relay connections. A cursor holds its item's sort key, so it keeps its place when items come and go."""

import base64
import json
from bisect import bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from operator import itemgetter
from typing import Annotated, Generic, TypeVar

import strawberry
from strawberry import field

from kg.api.operation import Scope
from kg.canon.views.view_filter import ViewFilter
from kg.model.bible import Citation, Position
from kg.model.errors import BadInputError

Item = TypeVar("Item")
Node = TypeVar("Node")
Key = tuple[int | str, ...]

PAGE = 50
LARGEST_PAGE = 500

First = Annotated[int, strawberry.argument(description=f"At most {LARGEST_PAGE}.")]


@strawberry.type
class PageInfo:
    has_next_page: bool
    has_previous_page: bool
    start_cursor: str | None
    end_cursor: str | None = field(description="Pass it as `after` for the next page.")


@strawberry.type
class Edge(Generic[Node]):
    cursor: str
    node: Node


@strawberry.type
class Connection(Generic[Node]):
    nodes: list[Node]
    edges: list[Edge[Node]]
    page_info: PageInfo
    total_count: int = field(description="On all pages, within the view.")


@dataclass(frozen=True)
class Pager(Generic[Item, Node]):
    """One kind of list: the order of its items, and what each is shown as."""

    name: str
    key: Callable[[ViewFilter, Item], Key]
    show: Callable[[Scope, Item], Node]

    def page(self, scope: Scope, items: Iterable[Item], first: int, after: str | None) -> Connection[Node]:
        check_size(first)
        # Counted before sorting, so that a query over the item limit fails early, even on empty pages.
        scope.operation.count(1)
        keyed = sorted(((self.key(scope.view_filter, item), item) for item in items), key=itemgetter(0))
        start = 0 if after is None else self._index_after(after, [key for key, _ in keyed])
        chosen = keyed[start : start + first]
        scope.operation.count(len(chosen))
        edges = [Edge(cursor=self._cursor(key), node=self.show(scope, item)) for key, item in chosen]
        info = PageInfo(
            has_next_page=start + first < len(keyed),
            has_previous_page=start > 0,
            start_cursor=edges[0].cursor if edges else None,
            end_cursor=edges[-1].cursor if edges else None,
        )
        nodes = [edge.node for edge in edges]
        return Connection(nodes=nodes, edges=edges, page_info=info, total_count=len(keyed))

    def _cursor(self, key: Key) -> str:
        return base64.urlsafe_b64encode(json.dumps([self.name, *key]).encode()).decode()

    def _index_after(self, cursor: str, keys: list[Key]) -> int:
        try:
            name, *key = json.loads(base64.urlsafe_b64decode(cursor))
            if name == self.name:
                return bisect_right(keys, tuple(key))
        except (ValueError, TypeError, RecursionError):
            pass
        raise BadInputError("`after` is not a cursor of this list. Pass the `endCursor` of its last page.")


def check_size(first: int) -> None:
    if not 0 <= first <= LARGEST_PAGE:
        raise BadInputError(f"`first` is {first}. Give a number from 0 to {LARGEST_PAGE}.")


def place(
    view_filter: ViewFilter, position: Position | None, evidence: Citation | None, *, world_time: bool = False
) -> Key:
    """Orders by scene, then by offset in it. What has no position comes first."""
    if position is None:
        return (0, 0, 0)
    scene = view_filter.outline.by_id[position.scene]
    offset = evidence.start if evidence and evidence.position == position else 0
    return (1, scene.world_order if world_time else scene.order, offset)
