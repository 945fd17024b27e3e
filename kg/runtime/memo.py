"""Reuse the results of pure functions from one derivation of a story to the next.

A function marked here is not run again if its arguments equal those of its last call. So its arguments must
be all that it reads, and nobody may change them or its result afterwards. An object without `__eq__`, such as
a scene, is equal only to itself: see `reuse` and `ByFields`. Dictionaries are equal in any order.
Outside `Memo.active` every call runs.
"""

import dataclasses
import inspect
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, wraps
from operator import attrgetter
from typing import Any, Generic, ParamSpec, TypeVar, cast

P = ParamSpec("P")
T = TypeVar("T")
K = TypeVar("K", bound=Hashable)

# For each key: the arguments of its last call, and the result.
_Table = dict[Hashable, tuple[tuple[object, ...], Any]]


class Memo:
    """One story's remembered calls. Threads may share it."""

    def __init__(self) -> None:
        self._tables: dict[Hashable, _Table] = defaultdict(dict)
        # The most keys that one run has used of each table.
        self._needed: Counter[Hashable] = Counter()

    @contextmanager
    def active(self) -> Iterator[None]:
        """One run. Afterwards no table is over twice the size that a run has needed."""
        run = _Run(self._tables)
        token = _run.set(run)
        try:
            yield
        finally:
            _run.reset(token)
            for name, used in run.used.items():
                self._needed[name] = max(self._needed[name], len(used))
                if len(self._tables[name]) > 2 * self._needed[name]:
                    self._tables[name] = used


@dataclasses.dataclass(slots=True)
class _Run:
    tables: dict[Hashable, _Table]
    used: dict[Hashable, _Table] = dataclasses.field(default_factory=lambda: defaultdict(dict))


_run: ContextVar[_Run | None] = ContextVar("memo", default=None)


@dataclasses.dataclass(slots=True)
class Uncompared(Generic[T]):
    """An argument that has no bearing on the result, such as a progress display. It comes last."""

    value: T = dataclasses.field(compare=False)


# Stored in place of each uncompared argument, which would otherwise be kept alive.
_DROPPED = Uncompared(None)


class ByFields(Generic[T]):
    """An argument that is compared by its dataclass fields, as they are now, though it has no `__eq__`."""

    __slots__ = ("_fields", "value")

    def __init__(self, value: T) -> None:
        self.value = value
        self._fields = _getter(cast(Hashable, type(value)))(value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ByFields) and self._fields == other._fields

    __hash__ = None  # type: ignore[assignment]


def memoize_each(function: Callable[P, T]) -> Callable[P, T]:
    """Remember one call for each value of the first argument, such as a scene or an entity's id."""
    return _memoized(function, each=True)


def memoize_last(function: Callable[P, T]) -> Callable[P, T]:
    """Remember only the last call."""
    return _memoized(function, each=False)


def reuse(key: Hashable, value: T) -> T:
    """The last object of this dataclass under this key if its fields were equal, or else `value`."""
    kind = cast(Hashable, type(value))
    kept: T = _recall(kind, key, (_getter(kind)(value),), _same, (value,), {})
    return kept


def recall_each(
    name: Hashable, keys: Sequence[K], compute: Callable[[Sequence[K]], Mapping[K, T]]
) -> list[T]:
    """For results that are made in batches. `compute` gets only the keys that are not remembered."""
    run = _run.get() or _Run(defaultdict(dict))
    table, used = run.tables[name], run.used[name]
    if missing := [key for key in keys if key not in table]:
        table.update((key, ((), value)) for key, value in compute(missing).items())
    used.update((key, table[key]) for key in keys)
    return [table[key][1] for key in keys]


@cache
def _getter(kind: Any) -> Callable[[object], object]:
    return attrgetter(*(field.name for field in dataclasses.fields(kind)))


def _same(value: T) -> T:
    return value


def _memoized(function: Callable[P, T], *, each: bool) -> Callable[P, T]:
    @wraps(function)
    def call(*args: P.args, **options: P.kwargs) -> T:
        return _recall(function, args[0] if each else None, (options, *args), function, args, options)

    @wraps(function)
    def generate(*args: P.args, **options: P.kwargs) -> Any:
        return iter(_recall(function, args[0] if each else None, (options, *args), listed, args, options))

    def listed(*args: P.args, **options: P.kwargs) -> list[Any]:
        return [*cast(Iterator[Any], function(*args, **options))]

    return generate if inspect.isgeneratorfunction(function) else call


def _recall(
    name: Hashable,
    key: Hashable,
    compared: tuple[object, ...],
    compute: Callable[..., T],
    args: tuple[object, ...],
    options: dict[str, Any],
) -> T:
    if (run := _run.get()) is None:
        return compute(*args, **options)
    table = run.tables[name]
    last = table.get(key)
    if last is None or last[0] != compared:
        kept = tuple(_DROPPED if isinstance(one, Uncompared) else one for one in compared)
        last = table[key] = (kept, compute(*args, **options))
    elif last[0][-1] is not _DROPPED:
        # The newer of two equal arguments is likelier to be given again, and is then compared by identity.
        last = table[key] = (compared, last[1])
    run.used[name][key] = last
    result: T = last[1]
    return result
