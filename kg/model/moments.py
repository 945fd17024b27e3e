"""Moments: integers that order everything in a story, on either axis of time.

A moment is a scene's key times `STRIDE`, plus an offset in the scene. Keys are sparse, so that a new
scene finds room between its neighbours and theirs stay as they are.
"""

from bisect import bisect_left
from collections.abc import Sequence

STRIDE = 10_000_000
GAP = 65_536

# As "told at": an entry with no position, and one that every reader may know from the start.
AUTHOR_ONLY = -1
BACKGROUND = 0
# As world time.
ALWAYS = -(2**62)
END = 2**62


def moment(key: int, offset: int = 0) -> int:
    return key * STRIDE + offset


def end_of(key: int) -> int:
    return moment(key, STRIDE - 1)


def key_of(at: int) -> int:
    return at // STRIDE


def sparse_keys(wanted: Sequence[int | None], *, floor: int = 0) -> list[int]:
    """Rising keys above `floor` that keep as many of the `wanted` ones as their order allows."""
    keys: list[int] = []
    for index in [*longest_increasing(wanted), len(wanted)]:
        low = keys[-1] if keys else floor
        missing = index - len(keys)
        high = wanted[index] if index < len(wanted) else None
        step = GAP if high is None else (high - low) // (missing + 1)
        if step < 1:
            return [max(floor, 0) + GAP * (n + 1) for n in range(len(wanted))]
        keys += [low + step * (n + 1) for n in range(missing)]
        if high is not None:
            keys.append(high)
    return keys


def longest_increasing(values: Sequence[int | None]) -> list[int]:
    """The indexes of a longest strictly increasing subsequence. None is skipped."""
    tails: list[int] = []
    tail_indexes: list[int] = []
    before: dict[int, int | None] = {}
    for index, value in enumerate(values):
        if value is not None:
            length = bisect_left(tails, value)
            before[index] = tail_indexes[length - 1] if length else None
            tails[length : length + 1] = [value]
            tail_indexes[length : length + 1] = [index]
    run = []
    last = tail_indexes[-1] if tail_indexes else None
    while last is not None:
        run.append(last)
        last = before[last]
    return run[::-1]
