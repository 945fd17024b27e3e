"""Lay out a picture with a row for each character and a column for each chapter."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from kg.model.bible import Chapter, Entity, Named, Position

_WIDTH = 900
_PHONE_WIDTH = 350
_NARROWEST_COLUMN = 2
_WIDEST_COLUMN = 56
_ROOM_FOR_A_NUMBER = 26
_NUMBERING = (1, 2, 5, 10, 20, 50, 100)


@dataclass(frozen=True, slots=True)
class Cell:
    # Its class in the style sheet, and what that means in words.
    kind: str
    meaning: str
    position: Position


@dataclass(frozen=True, slots=True)
class GridRow:
    who: Named | Entity
    # By chapter id.
    cells: Mapping[str, Cell]


@dataclass(frozen=True, slots=True)
class Grid:
    rows: Sequence[GridRow]
    # The index of each chapter's column, by its id.
    columns: Mapping[str, int]
    # In pixels.
    width: int
    # The chapter numbers that there is room to print, by the index of their column.
    numbers: Mapping[int, int]


def lay_out_grid(chapters: Sequence[Chapter], rows: Sequence[GridRow], *, shrinks: bool = False) -> Grid:
    """A grid that `shrinks` to a phone's width has fewer numbers. Any other scrolls."""
    count = max(len(chapters), 1)
    width = max(_NARROWEST_COLUMN * count, min(_WIDEST_COLUMN * count, _WIDTH))
    needed = _ROOM_FOR_A_NUMBER * count / (min(width, _PHONE_WIDTH) if shrinks else width)
    every = next((step for step in _NUMBERING if step >= needed), _NUMBERING[-1])
    numbers = {index: c.number for index, c in enumerate(chapters) if c.number and c.number % every == 0}
    return Grid(rows, {chapter.id: index for index, chapter in enumerate(chapters)}, width, numbers)
