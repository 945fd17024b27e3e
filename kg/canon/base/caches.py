"""A story's caches, on disk and in memory. They contain its text, so they are deleted with the story."""

import shutil
from collections import OrderedDict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock

from kg.canon.base.drafts import Draft
from kg.graph.rows import Row
from kg.graph.stories import StoryKey
from kg.model.decisions import Decision
from kg.model.ids import content_id
from kg.runtime import folders
from kg.runtime.memo import Memo

# Beyond either limit, the least recently used stories are dropped from memory. The latest always stays.
_MOST_STORIES = 8
_MOST_NODES = 50_000


@dataclass(slots=True)
class MemoryCache:
    """What this process keeps of a story, so that the next write need not load or derive it again."""

    memo: Memo = field(default_factory=Memo)
    # The inputs as they were last loaded or saved: drafts by id, and decisions by their stored properties.
    drafts: dict[str, Draft] = field(default_factory=dict)
    decisions: dict[tuple[str, str, str | None], Decision] = field(default_factory=dict)
    # The last revision that this process saved, with all its derived nodes.
    saved: tuple[int, Sequence[Row]] = (0, ())
    # How many nodes its last derivation gave, as a measure of its size.
    nodes: int = 0


_in_memory: OrderedDict[str, MemoryCache] = OrderedDict()
_lock = Lock()


def memory_cache(story: StoryKey) -> MemoryCache:
    with _lock:
        cache = _in_memory.setdefault(story.id, MemoryCache())
        _in_memory.move_to_end(story.id)
        while len(_in_memory) > 1 and (
            len(_in_memory) > _MOST_STORIES or sum(one.nodes for one in _in_memory.values()) > _MOST_NODES
        ):
            _in_memory.popitem(last=False)
        return cache


def saved_rows(story: StoryKey) -> Sequence[Row] | None:
    """The derived nodes of this revision, if this process saved it."""
    revision, rows = memory_cache(story).saved
    return rows if revision == story.revision else None


def cache_folder(story: StoryKey) -> Path:
    shared = folders.home() / "worked-out"
    with suppress(OSError):  # What cannot be cached is computed again.
        shared.mkdir(mode=folders.OWNER_ONLY, parents=True, exist_ok=True)
    # By name, so that an import that was interrupted finds its parses again.
    return shared / content_id("story", story.uid)


def clear_memory_cache(story: StoryKey) -> None:
    with _lock:
        _in_memory.pop(story.id, None)


def clear_caches(story: StoryKey) -> None:
    clear_memory_cache(story)
    shutil.rmtree(cache_folder(story), ignore_errors=True)
