"""A manuscript as a file gives it: chapters of scenes, before anything is read into it."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

PARAGRAPH_BREAK = "\n\n"

# (start, end, the speaker's name if the file gives it)
Spoken = tuple[int, int, str | None]

_POV = r"(?:p\.?o\.?v\.?|point of view|perspective)"
_NAME = r"((?-i:[^\W\da-z])[\w.-]*(?: [\w.-]+){0,2}?)"
_VIEWPOINT_LINE = re.compile(
    rf"[\W_]*(?:{_NAME}(?:['’]s?)? {_POV}|{_POV} ?[:—–-] ?{_NAME})[\W_]*", re.IGNORECASE
)
_NO_NAME = re.compile(
    r"\b(?:third|3rd|first|no one|nobody|author|narrator|general|normal|the|a|my|his|her)\b", re.IGNORECASE
)
_LONGEST_VIEWPOINT_LINE = 80


def viewpoint_named_by(line: str) -> str | None:
    """The "Ann" of a line that only says "Ann's POV" or "POV: Ann"."""
    match = _VIEWPOINT_LINE.fullmatch(line) if len(line) <= _LONGEST_VIEWPOINT_LINE else None
    name = match and (match[1] or match[2])
    return name if name and not _NO_NAME.search(name) else None


@dataclass(frozen=True, slots=True)
class Voices:
    """What a file itself says of who speaks in a scene, which the reader then need not guess."""

    viewpoint: str | None = None
    # Who wrote a chat message, and so who "I" is.
    author: str | None = None
    # Who is there from start to end.
    present: tuple[str, ...] = ()
    # All of the scene's speech. None if only quotation marks can tell.
    speech: tuple[Spoken, ...] | None = None
    # The spans of a passage that mix words of an `if` and its `else`. Nothing is read from them as true.
    conditional: tuple[tuple[int, int], ...] = ()
    # The spans of a passage that only some plays show. A play may show any one without the others.
    optional: tuple[tuple[int, int], ...] = ()

    @property
    def names(self) -> list[str]:
        speakers = (speaker for _, _, speaker in self.speech or ())
        return [name for name in (self.viewpoint, self.author, *self.present, *speakers) if name]

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Voices":
        voices = cls(**fields)
        speech = tuple((start, end, speaker) for start, end, speaker in voices.speech or ())
        return replace(
            voices,
            present=tuple(voices.present),
            speech=None if voices.speech is None else speech,
            conditional=tuple((start, end) for start, end in voices.conditional),
            optional=tuple((start, end) for start, end in voices.optional),
        )


@dataclass(frozen=True, slots=True)
class FileLayout:
    """Where a scene's words stand in its file, in more detail than the first line of each paragraph."""

    # For each paragraph, the offsets in it at which the file starts a new line. Empty if none is wrapped.
    wraps: tuple[tuple[int, ...], ...] = ()
    # The text and line of each heading just above the scene.
    headings: tuple[tuple[str, int], ...] = ()

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "FileLayout":
        wraps, headings = fields.get("wraps", ()), fields.get("headings", ())
        return cls(tuple(map(tuple, wraps)), tuple((text, line) for text, line in headings))

    def to_json(self) -> dict[str, Any] | None:
        return {"wraps": self.wraps, "headings": self.headings} if self.wraps or self.headings else None

    def lines_down(self, paragraph: int, offset: int) -> int:
        """How far below a paragraph's first line an offset in it is."""
        return bisect_right(self.wraps[paragraph], offset) if paragraph < len(self.wraps) else 0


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
    voices: Voices = field(default_factory=Voices)
    # In a branching story, the ids of the scenes that it leads to. The story starts at its first scene.
    links: tuple[str, ...] | None = None
    layout: FileLayout = field(default_factory=FileLayout)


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
