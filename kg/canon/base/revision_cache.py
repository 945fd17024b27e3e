"""What this process has read of a revision. A revision never changes, so none of it goes stale."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from threading import Lock
from typing import Any, TypeVar

from kg.graph.stories import StoryKey

T = TypeVar("T")

_MOST_ENTRIES = 256
_NOT_LOADED: Any = object()


@dataclass(slots=True)
class _Entry:
    loading: Lock = field(default_factory=Lock)
    value: Any = _NOT_LOADED


_entries: OrderedDict[tuple[StoryKey, Hashable], _Entry] = OrderedDict()
_lock = Lock()


def cached(story: StoryKey, what: Hashable, load: Callable[[], T]) -> T:
    """A read that overlapped a write is cached under the old revision, so it is never served."""
    with _lock:
        if (story, what) not in _entries:
            _evict(story)
            _entries[story, what] = _Entry()
        _entries.move_to_end((story, what))
        entry = _entries[story, what]
    # Threads that want the same value wait for the first of them to load it.
    with entry.loading:
        if entry.value is _NOT_LOADED:
            entry.value = load()
    value: T = entry.value
    return value


def loaded(story: StoryKey, wanted: Iterable[Hashable]) -> dict[Hashable, object]:
    """Those of the wanted values that are cached."""
    with _lock:
        entries = {what: _entries.get((story, what)) for what in wanted}
    return {what: entry.value for what, entry in entries.items() if entry and entry.value is not _NOT_LOADED}


def store_loaded(story: StoryKey, values: Mapping[Hashable, object]) -> None:
    for what in values:
        cached(story, what, partial(values.get, what))


def _evict(story: StoryKey) -> None:
    for key in [key for key in _entries if key[0].id == story.id and key[0].revision < story.revision]:
        del _entries[key]
    if len(_entries) >= _MOST_ENTRIES:
        _entries.popitem(last=False)
