"""What an assistant is asked to read, and what became of its reading."""

from dataclasses import dataclass

from kg.model.bible import Change


@dataclass(frozen=True, slots=True)
class ReadingTask:
    """A scene to read, or else a part of the continuity pass."""

    # It stays valid for as long as the text does.
    id: str
    is_scene: bool
    label: str
    # How many tasks of its kind are left, with this one.
    left: int
    instructions: str
    material: str


@dataclass(frozen=True, slots=True)
class ReadingReceipt:
    # None if the story already had this reading.
    change: Change | None
    kept: int
    # One line for each item that failed its check.
    refusals: tuple[str, ...]
