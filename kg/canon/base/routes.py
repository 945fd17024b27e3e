"""Which scenes of a branching story can lead to which. It works by reachability, and never lists routes.

Scenes are given and asked about by `told` moments (see kg.model.moments). A moment that is in no scene,
such as that of a background entry, is on every route, and so is everything in a linear story.
"""

from collections import deque
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse

from kg.model.moments import STRIDE, key_of
from kg.model.text import Span

# For each scene, by its index, the scenes one step away.
_Steps = Sequence[Sequence[int]]


@dataclass(frozen=True, slots=True)
class Waypoint:
    id: str
    key: int
    # None for a scene of a linear book, which leads to the next.
    links: Sequence[str] | None
    # Each book starts at its first scene, and its endings lead to the next book.
    book: Hashable = None
    # The spans of its text that only some plays show.
    optional: Sequence[Span] = ()


class Routes:
    """The graph of links between scenes."""

    def __init__(self, scenes: Sequence[Waypoint]) -> None:
        self.branches = any(scene.links is not None for scene in scenes)
        self._scenes = scenes if self.branches else ()
        self._by_key = {scene.key: index for index, scene in enumerate(self._scenes)}
        self._next = _steps(self._scenes)
        self._books = _books(self._scenes, self._next)
        self._endings: list[int] = []
        for book in self._books:
            for ending in self._endings:
                self._next[ending].append(book.start)
            self._endings = _endings(book.start, self._next)
        self._reached = _walk(self._next, [0] if self.branches else [], set())
        # Drop the links from unreachable scenes to reachable ones: no reader can follow them.
        reached = set(self._reached)
        for index in set(range(len(self._scenes))) - reached:
            self._next[index] = [target for target in self._next[index] if target not in reached]

    def leads(self, earlier: int, later: int) -> bool:
        """Whether one route can pass the scene of `earlier` and then be in that of `later`."""
        source, target = self._by_key.get(key_of(earlier)), self._by_key.get(key_of(later))
        if source is None or target is None:
            return True
        return (
            not self._may_exclude(earlier, later)
            if source == target
            else bool(self._origins[target] >> source & 1)
        )

    def meet(self, one: int, other: int) -> bool:
        """Whether one play is known to be able to show both. Conditions are not evaluated."""
        return not self._may_exclude(one, other) and (self.leads(one, other) or self.leads(other, one))

    def is_optional(self, at: int) -> bool:
        """Whether a play can pass through its scene and not show it."""
        return self._optional_start(at) is not None

    def avoids_after(self, at: int, others: Iterable[int], here: int | None) -> bool:
        """Whether a play can go from `at` through the scene `here`, or to an ending, and meet none."""
        start, key = self._optional_start(at), key_of(at)
        certain = [one for one in others if self._optional_start(one) in (None, start)]
        index = self._by_key.get(key)
        beside = (one for one in certain if self._by_key.get(key_of(one)) == index)
        if any(index is None or one >= at for one in beside):
            return False
        return (None if index is None else key) in self.last_met({key, *map(key_of, certain)}, here)

    def in_order(self) -> list[str]:
        """The ids, each after all that can lead to it, but for loops. What no route reaches ends its book."""
        book_of = {index: book.start for book in self._books for index in book}
        reached = set(self._reached)
        indexes = [index for loop in self._loops for index in loop]
        indexes.sort(key=lambda index: (book_of[index], index not in reached))
        return [self._scenes[index].id for index in indexes]

    def unavoidable(self, things: Sequence[Collection[int]]) -> list[bool]:
        """For each thing, by the moments that tell it: whether every route to an ending meets one of them."""
        if not self.branches:
            return [True] * len(things)
        told = [0] * len(self._scenes)
        for bit, moments in enumerate(things):
            for at in filterfalse(self.is_optional, moments):
                told[self._by_key.get(key_of(at), 0)] |= 1 << bit
        # A bit for each thing that some route has avoided up to the end of the scene.
        avoided = [0] * len(self._scenes)
        avoided[0] = ((1 << len(things)) - 1) & ~told[0]
        for loop in self._loops:
            self._spread(loop, avoided, told)
        missable = 0
        for ending in self._endings:
            missable |= avoided[ending]
        return [not missable >> bit & 1 for bit in range(len(things))]

    def last_met(self, keys: Collection[int], here: int | None) -> set[int | None]:
        """Of the scenes with these keys, those that a route to `here`, or to an ending, can have met last.

        None is among them if a route meets none.
        """
        waiting = list(self._endings) if here is None else [self._by_key[here]]
        seen = set(waiting)
        found: set[int | None] = set()
        for index in waiting:
            if (key := self._scenes[index].key) in keys:
                found.add(key)
                continue
            if index == 0 or not self._previous[index]:
                found.add(None)
            waiting += (source for source in self._previous[index] if source not in seen)
            seen.update(self._previous[index])
        return found

    def _optional_start(self, at: int) -> int | None:
        """The first moment of the optional span that it is in."""
        index, offset = self._by_key.get(key_of(at)), at % STRIDE
        spans = () if index is None else self._scenes[index].optional
        return next((at - offset + start for start, end in spans if start <= offset < end), None)

    def _may_exclude(self, one: int, other: int) -> bool:
        starts = {self._optional_start(one), self._optional_start(other)}
        return len(starts) > 1 and None not in starts

    def _spread(self, loop: Sequence[int], avoided: list[int], told: Sequence[int]) -> None:
        members, waiting, queued = set(loop), deque(loop), set(loop)
        while waiting:
            queued.remove(index := waiting.popleft())
            for target in self._next[index]:
                if more := avoided[index] & ~told[target] & ~avoided[target]:
                    avoided[target] |= more
                    if target in members and target not in queued:
                        queued.add(target)
                        waiting.append(target)

    @cached_property
    def _previous(self) -> _Steps:
        previous: list[list[int]] = [[] for _ in self._next]
        for index, targets in enumerate(self._next):
            for target in targets:
                previous[target].append(index)
        return previous

    @cached_property
    def _loops(self) -> list[list[int]]:
        """The strongly connected components, in topological order (Kosaraju's algorithm)."""
        orphans = _walk(self._next, reversed(range(len(self._scenes))), set(self._reached))
        rank = {index: place for place, index in enumerate(self._reached)}
        seen: set[int] = set()
        loops = (_walk(self._previous, [index], seen) for index in [*self._reached, *orphans])
        return [sorted(loop, key=lambda index: rank.get(index, index)) for loop in loops if loop]

    @cached_property
    def _origins(self) -> list[int]:
        """For each scene, a bit for itself and for each that can lead to it."""
        origins = [0] * len(self._scenes)
        for loop in self._loops:
            bits = 0
            for index in loop:
                bits |= 1 << index
                for source in self._previous[index]:
                    bits |= origins[source]
            for index in loop:
                origins[index] = bits
        return origins


def _steps(scenes: Sequence[Waypoint]) -> list[list[int]]:
    indexes = {scene.id: index for index, scene in enumerate(scenes)}
    following = [[scene.id] for scene in scenes[1:]] + [[]]
    return [
        [indexes[key] for key in (following[n] if scene.links is None else scene.links) if key in indexes]
        for n, scene in enumerate(scenes)
    ]


def _books(scenes: Sequence[Waypoint], steps: _Steps) -> list[range]:
    """Books that a link joins are one."""
    starts, farthest = [], -1
    for index, scene in enumerate(scenes):
        if index == 0 or (farthest < index and scene.book != scenes[index - 1].book):
            starts.append(index)
        farthest = max([farthest, *steps[index]])
    return [range(start, end) for start, end in zip(starts, [*starts[1:], len(scenes)], strict=False)]


def _endings(start: int, steps: _Steps) -> list[int]:
    """The scenes with no way on or, in a story that only ever loops, those that only lead back."""
    rank = {index: place for place, index in enumerate(_walk(steps, [start], set()))}
    return [index for index in rank if not steps[index]] or [
        index for index in rank if all(rank[target] <= rank[index] for target in steps[index])
    ]


def _walk(steps: _Steps, roots: Iterable[int], seen: set[int]) -> list[int]:
    """What the roots lead to and is not yet `seen`, in reverse postorder, first links first."""
    finished = []
    stack = [(-1, iter(roots))]
    while stack:
        index, targets = stack[-1]
        target = next((target for target in targets if target not in seen), None)
        if target is None:
            finished.append(index)
            stack.pop()
        else:
            seen.add(target)
            stack.append((target, reversed(steps[target])))
    return finished[-2::-1]
