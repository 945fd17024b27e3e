"""A lens: one revision of a story, seen from one position. Every read goes through one."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from threading import Lock
from typing import Any, TypeVar

from kg.canon.outline import Outline, Stop, chapter_label
from kg.canon.roster import Roster
from kg.graph.store import Record, Store
from kg.graph.stories import StoryKey, find_story, require_story
from kg.model.bible import Chapter, Citation, Position
from kg.model.errors import ConflictError
from kg.model.moments import AUTHOR_ONLY, BACKGROUND, END, STRIDE, end_of, key_of, moment

T = TypeVar("T")

_ATTEMPTS = 8
_REMEMBERED = 64


@dataclass(frozen=True, slots=True)
class Vantage:
    """Where a story is seen from. With a position, the view is spoiler-safe unless it says otherwise."""

    at: str | int | None = None
    spoiler_safe: bool | None = None
    world_time: bool = False


@dataclass(frozen=True, slots=True)
class Bounds:
    """What a view may show: things told from `since` to `told`, that happen by `when`."""

    since: int
    told: int
    when: int
    # How far it may look for who is who, and for what is really true.
    hindsight: int
    # In a branching story: the keys of the scenes that lie on other branches, for `told` and for `hindsight`.
    unseen: frozenset[int] = frozenset()
    off_route: frozenset[int] = frozenset()

    def has_told(self, at: int) -> bool:
        return at <= self.told and key_of(at) not in self.unseen


@dataclass(frozen=True, slots=True)
class Lens:
    store: Store
    story: StoryKey
    outline: Outline
    # None at the end of the story.
    stop: Stop | None
    world_time: bool
    bounds: Bounds
    roster: Roster

    @property
    def spoiler_safe(self) -> bool:
        return self.bounds.since == BACKGROUND

    @property
    def position(self) -> Position | None:
        return self.stop.position if self.stop else None

    def read(self, query: str, /, **parameters: object) -> list[Record]:
        merges = {"same": self.roster.same, "members": self.roster.members}
        return self.store.read(query, **_parameters(self.story, self.bounds) | merges | parameters)

    def stops(self) -> list[Stop]:
        """The scenes in the view."""
        bounds = self.bounds
        return [
            s
            for s in self.outline.stops
            if bounds.has_told(end_of(s.order)) and end_of(s.world_order) <= bounds.when
        ]

    def cite(self, row: Record) -> Citation | None:
        return self.outline.cite(row)

    def happening_at(self, when: int | None) -> Position | None:
        stop = self.outline.happening_at(when)
        return stop.position if stop and self.bounds.has_told(end_of(stop.order)) else None

    def moved_to(self, at: str | int | None) -> "Lens":
        """The same revision and kind of view, at another position."""
        return _lens(self.store, self.story, Vantage(at, self.spoiler_safe, self.world_time))

    def is_current(self) -> bool:
        return find_story(self.store, self.story.name) == self.story


def open_lens(store: Store, story: StoryKey, vantage: Vantage | None = None) -> Lens:
    return _lens(store, story, vantage or Vantage())


def consistently(store: Store, name: str, vantage: Vantage, read: Callable[[Lens], T]) -> T:
    """Read one revision: a read that a write overtakes is made again."""
    for _ in range(_ATTEMPTS):
        story = require_story(store, name)
        try:
            result = read(_lens(store, story, vantage))
        except Exception:
            # Halves of two revisions may not fit together.
            if find_story(store, name) == story:
                raise
        else:
            if find_story(store, name) == story:
                return result
    raise ConflictError(f'"{name}" kept changing while it was being read. Try again.')


def _lens(store: Store, story: StoryKey, vantage: Vantage) -> Lens:
    outline = _remembered(story, "outline", lambda: _load_outline(store, story))
    stop = None if vantage.at is None else outline.find(vantage.at)[-1]
    safe = stop is not None if vantage.spoiler_safe is None else vantage.spoiler_safe
    bounds = _bounds(outline, stop, safe=safe, world_time=vantage.world_time)
    roster = _remembered(story, bounds, lambda: _load_roster(store, story, outline, bounds))
    return Lens(store, story, outline, stop, vantage.world_time, bounds, roster)


def _bounds(outline: Outline, stop: Stop | None, *, safe: bool, world_time: bool) -> Bounds:
    since = BACKGROUND if safe else AUTHOR_ONLY
    if stop is None:
        return Bounds(since, END, END, END)
    if outline.routes.branches:
        return _on_routes(outline, stop, safe=safe, world_time=world_time)
    here = end_of(stop.order)
    hindsight = here if safe else END
    if world_time:
        return Bounds(since, hindsight, end_of(stop.world_order), hindsight)
    # A flashback does not turn the clock back: the present is the latest that the reader has seen.
    present = max(read.world_order for read in outline.stops if read.order <= stop.order)
    return Bounds(since, here, end_of(present), hindsight)


def _on_routes(outline: Outline, stop: Stop, *, safe: bool, world_time: bool) -> Bounds:
    """A reader has the passages that can lead here. Hindsight adds those that can follow."""
    routes, here = outline.routes, moment(stop.order)
    read = [other for other in outline.stops if routes.leads(moment(other.order), here)]
    told = end_of(read[-1].order)
    unseen = frozenset(s.order for s in outline.stops if s.order < read[-1].order) - {s.order for s in read}
    present = stop.world_order if world_time else max(other.world_order for other in read)
    if safe:
        return Bounds(BACKGROUND, told, end_of(present), told, unseen, unseen)
    apart = frozenset(s.order for s in outline.stops if not routes.meet(moment(s.order), here))
    bounds = Bounds(AUTHOR_ONLY, told, end_of(present), END, unseen, apart)
    return replace(bounds, told=END, unseen=apart) if world_time else bounds


def _parameters(story: StoryKey, bounds: Bounds) -> Record:
    return {
        "story": story.id,
        "since": bounds.since,
        "told": bounds.told,
        "when": bounds.when,
        "hindsight": bounds.hindsight,
        # Cypher finds a key in a map at once, and in a list only by searching.
        "unseen": dict.fromkeys(map(str, bounds.unseen), True),
        "off_route": dict.fromkeys(map(str, bounds.off_route), True),
        "stride": STRIDE,
    }


def _load_outline(store: Store, story: StoryKey) -> Outline:
    stops = []
    for row in store.read("story/outline", story=story.id):
        found = row["chapter"] | {"parts": tuple(row["chapter"]["parts"])}
        label = chapter_label(found["title"], found["parts"], found["number"], found["printed_number"])
        scene_ids = tuple(scene["id"] for scene in row["scenes"])
        chapter = Chapter(**found, source=row["source"], label=label, scene_ids=scene_ids)
        stops += [Stop(chapter=chapter, **scene) for scene in row["scenes"]]
    return Outline(stops)


def _load_roster(store: Store, story: StoryKey, outline: Outline, bounds: Bounds) -> Roster:
    parameters = _parameters(story, bounds)
    same = {row["id"]: row["into"] for row in store.read("view/identities", **parameters)}
    return Roster(store.read("view/cast", **parameters), same, outline, bounds.told, bounds.when)


_memory: OrderedDict[tuple[StoryKey, Hashable], Any] = OrderedDict()
_memory_lock = Lock()


def _remembered(story: StoryKey, what: Hashable, load: Callable[[], T]) -> T:
    """A revision never changes. What a write tore is filed under a revision that is then never asked for."""
    key = (story, what)
    with _memory_lock:
        if key in _memory:
            _memory.move_to_end(key)
            found: T = _memory[key]
            return found
    loaded = load()
    with _memory_lock:
        _memory[key] = loaded
        if len(_memory) > _REMEMBERED:
            _memory.popitem(last=False)
    return loaded
