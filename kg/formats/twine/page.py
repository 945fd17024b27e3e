"""What a passage shows and where it leads, gathered while its markup is scanned."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import unescape

from kg.formats.laid_out import tidy
from kg.formats.paragraphs import drop_emphasis
from kg.formats.structure.headings import ends_sentence

# Stands for what only playing the story would fill in.
UNKNOWN = "…"

_LINE_MARKS = re.compile(r"^(?:(?:[#!]{1,6}|[*>]+ |0\. |[=<>|]{3,}) *)+")
_STYLE_MARKS = re.compile(r"''|(?<!:)//|__|\^\^|~~|\*\*")
_WORD = re.compile(r"[^\W_]")


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str
    # Counted from 0 in the passage.
    line: int


@dataclass(slots=True)
class _Line:
    number: int | None = None
    pieces: list[str] = field(default_factory=list)
    is_prose: bool = False


class Page:
    def __init__(self) -> None:
        # As written. A part that is worked out in play is a variable or a macro.
        self.targets: list[str] = []
        # (line, name) of the passages that it shows within itself.
        self.includes: list[tuple[int, str]] = []
        self.line = 0
        # Inside a macro whose body is run but not shown.
        self.is_silent = False
        self._lines = [_Line()]

    def write(self, text: str, *, is_label: bool = False) -> None:
        if self.is_silent:
            return
        for count, piece in enumerate(text.split("\n")):
            if count:
                self._lines.append(_Line())
            line = self._lines[-1]
            line.pieces.append(piece)
            line.is_prose |= not is_label and bool(_WORD.search(piece))
            if line.number is None and piece.strip():
                line.number = self.line + count

    def end_paragraph(self) -> None:
        self._lines += (_Line(), _Line())

    def link(self, label: str, target: str | None = None) -> None:
        self.write(label, is_label=True)
        self.targets += [target] if target else []

    def paragraphs(self) -> Iterator[Paragraph]:
        """A line of nothing but links is a choice, which has not happened yet."""
        run: list[Paragraph] = []
        for line in [*self._lines, _Line()]:
            text = _plain("".join(line.pieces))
            goes_on = bool(run and text) and (text[0].islower() or not ends_sentence(run[-1].text))
            is_prose = line.is_prose or (goes_on and text[0].islower())
            if run and not (goes_on and is_prose):
                yield Paragraph(" ".join(part.text for part in run), run[0].line)
                run = []
            if is_prose and _WORD.search(text):
                run.append(Paragraph(text, line.number or 0))


def _plain(line: str) -> str:
    return tidy(unescape(drop_emphasis(_STYLE_MARKS.sub("", _LINE_MARKS.sub("", line.strip())))))
