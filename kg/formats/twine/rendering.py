"""What a passage shows and where it leads, gathered while its markup is scanned."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from html import unescape
from itertools import groupby

from kg.formats.layout import tidy
from kg.formats.paragraphs import drop_emphasis
from kg.formats.structure.headings import ends_sentence
from kg.formats.twine.conditions import ConditionArm, Conditions, Opens

# Stands for what only playing the story would fill in.
UNKNOWN = "…"

_LINE_MARKS = re.compile(r"^(?:(?:[#!]{1,6}|[*>]+ |0\. |[=<>|]{3,}) *)+")
_STYLE_MARKS = re.compile(r"''|(?<!:)//|__|\^\^|~~|\*\*")
_WORD = re.compile(r"[^\W_]")


@dataclass(frozen=True, slots=True)
class Run:
    """Words of a paragraph that stand under one condition, or none."""

    text: str
    condition: ConditionArm | None


@dataclass(frozen=True, slots=True)
class TwineParagraph:
    text: str
    # Counted from 0 in the passage.
    line: int
    runs: tuple[Run, ...] = ()
    # The name of its own passage, where another includes that under a condition.
    optional_passage: str | None = None


@dataclass(frozen=True, slots=True)
class Include:
    """A passage that is shown within another."""

    name: str
    line: int
    side: ConditionArm


@dataclass(slots=True)
class _Line:
    number: int | None = None
    # (text, whether it is prose, where it stands)
    pieces: list[tuple[str, bool, ConditionArm]] = field(default_factory=list)

    def shown(self) -> TwineParagraph:
        text = _plain("".join(text for text, _, _ in self.pieces))
        runs = (
            Run(_plain("".join(text for text, _, _ in pieces)), condition)
            for condition, pieces in groupby(self.pieces, key=lambda piece: piece[2].condition)
        )
        return TwineParagraph(text, self.number or 0, tuple(run for run in runs if _WORD.search(run.text)))

    @property
    def is_prose(self) -> bool:
        return any(is_prose for _, is_prose, _ in self.pieces)


class RenderedPassage:
    def __init__(self) -> None:
        # As written. A part that is worked out in play is a variable or a macro.
        self.targets: list[str] = []
        self.includes: list[Include] = []
        self.line = 0
        # Inside a macro whose body is run but not shown.
        self.is_silent = False
        self.conditions = Conditions()
        # What the macro just read makes of a hook that follows it.
        self.next_hook = Opens.PLAIN
        self._lines = [_Line()]

    def write(self, text: str, *, is_label: bool = False) -> None:
        if self.is_silent or not text:
            return
        side = self.conditions.side
        for count, piece in enumerate(text.split("\n")):
            if count:
                self._lines.append(_Line())
            line = self._lines[-1]
            has_words = bool(_WORD.search(piece))
            line.pieces.append((piece, has_words and not is_label, side))
            if has_words:
                self.next_hook = Opens.PLAIN
            if has_words and not is_label:
                side.mark_prose()
            if line.number is None and piece.strip():
                line.number = self.line + count

    def include(self, names: Iterable[str]) -> None:
        for name in names:
            self.includes.append(Include(name, self.line, self.conditions.side))

    @property
    def has_prose(self) -> bool:
        return any(line.is_prose for line in self._lines)

    def end_paragraph(self) -> None:
        self._lines += (_Line(), _Line())

    def link(self, label: str, target: str | None = None) -> None:
        self.write(label, is_label=True)
        self.targets += [target] if target else []

    def paragraphs(self) -> Iterator[TwineParagraph]:
        """A line of nothing but links is a choice, which has not happened yet."""
        joined: list[TwineParagraph] = []
        for line in [*self._lines, _Line()]:
            shown = line.shown()
            text = shown.text
            goes_on = bool(joined and text) and (text[0].islower() or not ends_sentence(joined[-1].text))
            is_prose = line.is_prose or (goes_on and text[0].islower())
            if joined and not (goes_on and is_prose):
                runs = tuple(one for part in joined for one in part.runs)
                yield TwineParagraph(" ".join(part.text for part in joined), joined[0].line, runs)
                joined = []
            if is_prose and _WORD.search(text):
                joined.append(shown)


def _plain(line: str) -> str:
    return tidy(unescape(drop_emphasis(_STYLE_MARKS.sub("", _LINE_MARKS.sub("", line.strip())))))
