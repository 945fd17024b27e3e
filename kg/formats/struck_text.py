"""Struck-through text is no part of the story. A reader marks it, and `StruckText` takes it out."""

import re

from kg.formats.layout import tidy
from kg.formats.notices import notice_of
from kg.model.text import shorten

# Unicode keeps these two for a program's own use.
START, END = "\ufdd0", "\ufdd1"

_MARK = re.compile(f"[{START}{END}]")
_PASSAGE = re.compile(f"( ?)((?:{START}[^{START}{END}]*+{END}?)++)( ?)")
_CLOSING_PUNCTUATION = tuple(".,;:!?)”")
_LONGEST_QUOTE = 40


def marked(text: str, is_struck: bool = True) -> str:
    return f"{START}{text}{END}" if is_struck and text else text


def marks_in(text: str) -> str:
    return "".join(_MARK.findall(text))


class StruckText:
    """Takes marked passages out of an input's text, and remembers them for a notice."""

    def __init__(self) -> None:
        self._passages: list[str] = []

    def remove(self, text: str) -> str:
        """Keeps the line numbers."""
        return _PASSAGE.sub(self._gap, text).replace(END, "") if START in text or END in text else text

    def notices(self, name: str) -> tuple[str, ...]:
        quotes = [f'"{shorten(text, _LONGEST_QUOTE)}"' for text in dict.fromkeys(self._passages) if text]
        return notice_of(name, "left out struck-through text", quotes)

    def _gap(self, match: re.Match[str]) -> str:
        before, passage, after = match.groups()
        self._passages.append(tidy(_MARK.sub("", passage)))
        if "\n" in passage:
            return "\n" * passage.count("\n")
        if not after and match.string.startswith(_CLOSING_PUNCTUATION, match.end()):
            return ""
        is_at_start = match.string[max(match.start() - 1, 0) : match.start()] in ("", "\n", "“", "(")
        return before if is_at_start else before or after
