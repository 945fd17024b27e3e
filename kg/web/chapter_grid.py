"""Lay out a picture with a row for each character and a column for each chapter."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from kg.model.bible import Chapter, Entity, Named, Position

_WIDTH = 860
_NARROWEST_COLUMN = 2
_WIDEST_COLUMN = 56
_ROOM_FOR_A_NUMBER = 30
_NUMBERING = (1, 2, 5, 10, 20)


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
    # The left edge of each chapter's column, by its id.
    columns: Mapping[str, int]
    column_width: int
    # The chapter numbers that there is room to print, by the left edge of their column.
    numbers: Mapping[int, int]


def lay_out_grid(chapters: Sequence[Chapter], rows: Sequence[GridRow]) -> Grid:
    width = max(_NARROWEST_COLUMN, min(_WIDEST_COLUMN, _WIDTH // max(len(chapters), 1)))
    needed = math.ceil(_ROOM_FOR_A_NUMBER / width)
    every = next(step for step in _NUMBERING if step >= needed)
    columns = {chapter.id: index * width for index, chapter in enumerate(chapters)}
    numbers = {columns[c.id]: c.number for c in chapters if c.number and c.number % every == 0}
    return Grid(rows, columns, width, numbers)
