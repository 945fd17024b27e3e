"""A lens: one revision of a story, seen from one position. Every read goes through one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from kg.canon.bounds import Bounds, bounds_at
from kg.canon.memory import remembered
from kg.canon.outline import Outline, Stop, chapter_label
from kg.canon.register import Register
from kg.canon.roster import Merges, Roster
from kg.graph.store import Record, Store
from kg.graph.stories import StoryKey, find_story, require_story
from kg.model.bible import Chapter, Citation, Position
from kg.model.errors import ConflictError
from kg.model.moments import BACKGROUND, STRIDE, end_of

T = TypeVar("T")

_ATTEMPTS = 8


@dataclass(frozen=True, slots=True)
class Vantage:
    """Where a story is seen from. With a position, the view is spoiler-safe unless it says otherwise."""

    at: str | int | None = None
    spoiler_safe: bool | None = None
    world_time: bool = False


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


def latest_lens(store: Store, name: str, vantage: Vantage) -> Lens:
    """Whether a write overtook it is left to the caller's one check, after all its reads."""
    story = require_story(store, name)
    try:
        return _lens(store, story, vantage)
    except Exception:
        return consistently(store, name, vantage, lambda lens: lens)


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
    outline = remembered(story, "outline", lambda: _load_outline(store, story))
    stop = None if vantage.at is None else outline.find(vantage.at)[-1]
    safe = stop is not None if vantage.spoiler_safe is None else vantage.spoiler_safe
    bounds = bounds_at(outline, stop, safe=safe, world_time=vantage.world_time)
    roster = remembered(story, bounds, lambda: _load_roster(store, story, outline, bounds))
    return Lens(store, story, outline, stop, vantage.world_time, bounds, roster)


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
    register = remembered(story, "register", lambda: Register(store.read("view/cast", story=story.id)[0]))

    def merges() -> Merges:
        rows = [] if revealed is None else store.read("view/identities", **_parameters(story, bounds))
        return Merges({row["id"]: row["into"] for row in rows})

    revealed = register.last_reveal(bounds.hindsight)
    return Roster(register, remembered(story, (revealed, bounds.off_route), merges), outline, bounds)
