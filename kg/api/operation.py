"""What resolvers share during one operation. The only place where they reach blocking code."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass
from functools import partial
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

import strawberry
from strawberry.dataloader import DataLoader

from kg.api.errors import BadQueryError
from kg.api.page_orders import digest_of, save_orders
from kg.canon.library import Library
from kg.canon.story import Story
from kg.canon.views.view_filter import ViewFilter, ViewOptions

P = ParamSpec("P")
T = TypeVar("T")

# Pages nest, so a short query can ask for millions of items.
MAX_ITEMS = 20_000
# How often a subscription looks for news.
POLL_SECONDS = 0.25


class _Writer(ThreadPoolExecutor):
    """Runs each write in the context of its request, which says who is making it."""

    def submit(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        return super().submit(copy_context().run, partial(work, *args, **kwargs))


# Writes queue here: run together they would redo each other's work, and take the readers' threads.
WRITER = _Writer(1, thread_name_prefix="kg-write")


class Operation:
    """The state of one GraphQL request: the views that it has opened, and the items that it has returned."""

    def __init__(self, library: Library, *, may_write: bool) -> None:
        self.library = library
        self.may_write = may_write
        self._scopes: dict[tuple[str | None, ViewOptions], asyncio.Task[Scope]] = {}
        self._opened: list[Scope] = []
        self._items = 0

    async def scope(self, story: str | None, options: ViewOptions | None = None) -> "Scope":
        """Without options, the author's view of the whole story."""
        key = (story, options or ViewOptions())
        if key not in self._scopes:
            self._scopes[key] = asyncio.create_task(self._open(*key))
        return await asyncio.shield(self._scopes[key])

    async def read(self, work: Callable[[Library], T]) -> T:
        return await asyncio.to_thread(work, self.library)

    async def write(self, work: Callable[[Library], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(WRITER, work, self.library)

    async def change(self, story: str | None, work: Callable[[Story], T]) -> T:
        return await self.write(lambda library: work(library.story(story)))

    async def is_stale(self) -> bool:
        """Whether a story has changed since this operation began to read it."""
        view_filters = {scope.view_filter.story: scope.view_filter for scope in self._opened}.values()
        return not all([await asyncio.to_thread(view_filter.is_current) for view_filter in view_filters])

    async def save_orders(self) -> None:
        """Save the orders that the cursors of its result name."""
        for scope in self._opened:
            if scope.orders:
                await asyncio.to_thread(save_orders, scope.view_filter.story, scope.orders)

    def count(self, items: int) -> None:
        self._items += items
        if self._items > MAX_ITEMS:
            raise BadQueryError(
                f"The query asks for more than {MAX_ITEMS:,} items. Use smaller pages, or nest fewer."
            )

    async def _open(self, story: str | None, options: ViewOptions) -> "Scope":
        view_filter = await self.read(lambda library: library.view_filter(story, options))
        scope = Scope(self, view_filter)
        self._opened.append(scope)
        return scope


Info = strawberry.Info[Operation, None]


@dataclass(frozen=True)
class Batch(Generic[T]):
    """How to fetch the items of many ids in one round trip, and which id each item belongs to."""

    fetch: Callable[[ViewFilter, Sequence[str]], Iterable[T]]
    owner: Callable[[T], str]


class Scope:
    """One view of one story. An object keeps the scope that it was reached through, and reads only that."""

    def __init__(self, operation: Operation, view_filter: ViewFilter) -> None:
        self.operation = operation
        self.view_filter = view_filter
        last_scene = view_filter.last_scene and view_filter.last_scene.id
        # Tells this view from every other, and stays the same from one revision to the next.
        self.view_key = (view_filter.story.name, last_scene, view_filter.spoiler_safe, view_filter.world_time)
        self.orders: dict[str, Sequence[str]] = {}
        self._loaders: dict[Batch[Any], DataLoader[str, list[Any]]] = {}

    async def read(
        self, read: Callable[Concatenate[ViewFilter, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        return await asyncio.to_thread(read, self.view_filter, *args, **kwargs)

    async def load(self, batch: Batch[T], key: str) -> list[T]:
        if batch not in self._loaders:
            self._loaders[batch] = DataLoader(partial(self._fetch, batch))
        # A field that fails cancels its siblings, which must not cancel a load that others share.
        return await asyncio.shield(self._loaders[batch].load(key))

    def keep_order(self, order: Sequence[str]) -> str:
        """Returns the digest under which the order is saved when the operation ends."""
        digest = digest_of(order)
        self.orders[digest] = order
        return digest

    async def _fetch(self, batch: Batch[T], keys: Sequence[str]) -> list[list[T]]:
        owned: dict[str, list[T]] = defaultdict(list)
        for item in await self.read(batch.fetch, keys):
            owned[batch.owner(item)].append(item)
        return [owned[key] for key in keys]


@strawberry.type
class InView:
    scope: strawberry.Private[Scope]
