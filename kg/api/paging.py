"""Relay connections."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import starmap
from operator import itemgetter
from typing import Annotated, Generic, TypeVar

import strawberry
from strawberry import field

from kg.api.cursors import Cursors, Key
from kg.api.operation import Scope
from kg.api.values import described
from kg.canon.views.view_filter import ViewFilter
from kg.model.bible import Citation, Position
from kg.model.errors import BadInputError

Item = TypeVar("Item")
Node = TypeVar("Node")

PAGE = 50
LARGEST_PAGE = 500

First = Annotated[int, strawberry.argument(description=f"At most {LARGEST_PAGE}.")]


@strawberry.type
class PageInfo:
    cursors: strawberry.Private[Cursors]
    size: strawberry.Private[int]
    has_next_page: bool
    has_previous_page: bool

    @field
    def start_cursor(self) -> str | None:
        return self.cursors.at(0) if self.size else None

    @described("Pass it as `after` for the next page.")
    def end_cursor(self) -> str | None:
        return self.cursors.at(self.size - 1) if self.size else None


@strawberry.type
class Edge(Generic[Node]):
    cursors: strawberry.Private[Cursors]
    offset: strawberry.Private[int]
    node: Node

    @field
    def cursor(self) -> str:
        return self.cursors.at(self.offset)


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
    # What an item keeps when a write changes its key. By default, its id; if it has none, the key itself.
    identity: Callable[[Item], object] | None = None

    def page(self, scope: Scope, items: Iterable[Item], first: int, after: str | None) -> Connection[Node]:
        check_size(first)
        # Counted before sorting, so that a query over the item limit fails early, even on empty pages.
        scope.operation.count(1)
        keyed = sorted(((self.key(scope.view_filter, item), item) for item in items), key=itemgetter(0))
        keys = [key for key, _ in keyed]
        cursors = Cursors(scope, self.name, keys, lambda: starmap(self._identity, keyed), after)
        chosen = cursors.remaining[:first]
        scope.operation.count(len(chosen))
        nodes = [self.show(scope, keyed[index][1]) for index in chosen]
        edges = [Edge(cursors=cursors, offset=offset, node=node) for offset, node in enumerate(nodes)]
        info = PageInfo(
            cursors=cursors,
            size=len(nodes),
            has_next_page=first < len(cursors.remaining),
            has_previous_page=len(cursors.remaining) < len(keyed),
        )
        return Connection(nodes=nodes, edges=edges, page_info=info, total_count=len(keyed))

    def _identity(self, key: Key, item: Item) -> object:
        return self.identity(item) if self.identity else getattr(item, "id", key)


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


def by_quote(evidence: Citation | None) -> tuple[str, ...]:
    """Identifies an item by its quote, which an edit elsewhere in the scene leaves alone."""
    return (evidence.position.scene, evidence.quote) if evidence else ()
