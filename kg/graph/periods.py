"""From which chapter to which a fact or a belief holds, as the author's view at each chapter's end has it."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, groupby
from typing import Any, NamedTuple

from kg.model.moments import ALWAYS, BACKGROUND, key_of, moment


class Timing(NamedTuple):
    """The moments at which a statement is told and happens, and those of its end if it has its own."""

    told: int
    when: int
    until_told: int | None = None
    until: int | None = None


class Period(NamedTuple):
    """In indexes of `ChapterIndex`. It includes its start and excludes its end, so it may be empty."""

    start: int
    end: int | None


class ChapterIndex:
    """Finds the chapter of a moment. Index 0 is before the first chapter, and the last is after them all."""

    def __init__(self, scenes: Sequence[Sequence[Any]]) -> None:
        """`scenes` are as `edges/scenes` gives them."""
        self._scenes = scenes
        chapters = [list(group) for _, group in groupby(scenes, key=lambda scene: scene[2])]
        self._last_keys = [chapter[-1][0] for chapter in chapters]
        # A flashback does not turn the clock back.
        self._presents = list(accumulate((max(one[1] for one in chapter) for chapter in chapters), max))
        self._numbers_and_names: list[tuple[float, str]] = [(0, "the start")]
        latest = 0
        for *_, number, name in (chapter[0] for chapter in chapters):
            # What a prologue or an interlude tells is there by the end of the next numbered chapter.
            self._numbers_and_names.append((number or latest + 1, name))
            latest = number or latest
        self._numbers_and_names.append((math.inf, "the end"))

    def reached(self, told: int, when: int) -> int:
        """The first chapter by whose end something has both been told and happened."""
        by_telling = 0 if told <= BACKGROUND else 1 + bisect_left(self._last_keys, key_of(told))
        return max(by_telling, 0 if when == ALWAYS else 1 + bisect_left(self._presents, key_of(when)))

    def properties(self, period: Period) -> dict[str, Any]:
        """For an edge: `since` and `until` are chapter numbers, and `starts` and `ends` their names."""
        since, starts = self._numbers_and_names[period.start]
        until, ends = (math.inf, None) if period.end is None else self._numbers_and_names[period.end]
        return {"since": since, "until": until, "starts": starts, "ends": ends}

    def renumbers(self, earlier: "ChapterIndex") -> bool:
        """Whether any scene of both has another chapter number or name here, on either axis of time."""
        before, now = earlier._chapters_by_scene(), self._chapters_by_scene()
        return any(now.get(key, chapters) != chapters for key, chapters in before.items())

    def _chapters_by_scene(self) -> dict[int, list[tuple[float, str]]]:
        return {
            order: [
                self._numbers_and_names[self.reached(*moments)]
                for moments in ((moment(order), ALWAYS), (BACKGROUND, moment(world_order)))
            ]
            for order, world_order, *_ in self._scenes
        }


def own_period(chapters: ChapterIndex, statements: Sequence[Timing]) -> Period:
    """The period of something that nothing replaces."""
    start = min(chapters.reached(one.told, one.when) for one in statements)
    return Period(
        start,
        _earliest(
            chapters.reached(max(one.told, one.until_told), max(one.when, one.until))
            for one in statements
            if one.until is not None and one.until_told is not None
        ),
    )


def state_periods(chapters: ChapterIndex, facts: Mapping[str, Sequence[Timing]]) -> dict[str, list[Period]]:
    """For one entity's states of one kind, by id. Of those told so far, the latest in the world holds."""
    starts: list[tuple[int, str]] = []
    latest = None
    told = [(chapters.reached(one.told, one.when), one.when, key) for key in facts for one in facts[key]]
    for index, when, key in sorted(told):
        if latest is None or (when, key) > latest:
            if not starts or starts[-1][1] != key:
                starts.append((index, key))
            latest = when, key
    own = {key: own_period(chapters, statements) for key, statements in facts.items()}
    found: dict[str, list[Period]] = {key: [] for key in facts}
    for (start, key), (replaced, _) in zip(starts, [*starts[1:], (None, "")], strict=False):
        end = _earliest((replaced, own[key].end))
        if end is None or start < end:
            found[key].append(Period(start, end))
    # One that holds at no chapter's end, such as a flashback's, has an empty period where it is told.
    return {key: periods or [Period(own[key].start, own[key].start)] for key, periods in found.items()}


def superseded_period(chapters: ChapterIndex, belief: Timing, later: Iterable[Timing]) -> Period:
    """A belief's period, which any of the `later` ones ends."""
    start, end = own_period(chapters, [belief])
    end = _earliest((end, *(chapters.reached(one.told, one.when) for one in later)))
    return Period(start, end if end is None else max(start, end))


def _earliest(indexes: Iterable[int | None]) -> int | None:
    return min((index for index in indexes if index is not None), default=None)
