"""A manuscript as a file gives it: chapters of scenes, before anything is read into it."""

from dataclasses import dataclass

PARAGRAPH_BREAK = "\n\n"


@dataclass(frozen=True, slots=True)
class SceneText:
    """`text` is NFC, with unwrapped paragraphs parted by `PARAGRAPH_BREAK`."""

    text: str
    file: str | None = None
    # The line of `file` on which each paragraph starts, counted from 1.
    lines: tuple[int, ...] = ()
    # Only where the source itself names its scenes.
    id: str | None = None
    title: str | None = None


@dataclass(frozen=True, slots=True)
class ChapterText:
    # The heading as the book prints it: "CHAPTER IV. The Mail".
    title: str
    scenes: tuple[SceneText, ...]
    # False for a preface, prologue, letter or epilogue.
    numbered: bool = True
    # The number in the heading, which may restart in each part.
    printed_number: int | None = None
    # The headings above the chapter, outermost first: ("Book II", "Part I").
    parts: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Manuscript:
    chapters: tuple[ChapterText, ...]
    title: str | None = None
    # What the user should hear about how the file was understood.
    notices: tuple[str, ...] = ()
