"""Project Gutenberg's header, licence and editorial marks, which are no part of the book."""

import re
from collections.abc import Sequence

from kg.formats.paragraphs import SourceLine

_START = re.compile(r"\*{3} ?START OF (?:THE|THIS) PROJECT GUTENBERG|\*END\*? ?THE SMALL PRINT", re.I)
_END = re.compile(r"(?:\*{3} ?)?END OF (?:THE |THIS )?PROJECT GUTENBERG", re.I)
_TITLE = re.compile(r"Title: (.+)")
_ILLUSTRATION = re.compile(
    r"(?<!!)\[(?:Illustration|Picture|Decoration)\b(?:[^\[\]]|\[[^\[\]]{0,200}\]){0,2000}\]"
)


def without_boilerplate(lines: Sequence[SourceLine]) -> tuple[Sequence[SourceLine], str | None]:
    """The lines of the book itself, and the title that the header gives it."""
    start = next((index + 1 for index, line in enumerate(lines) if _START.match(line.text)), 0)
    end = next((index for index in range(start, len(lines)) if _END.match(lines[index].text)), len(lines))
    title = next((match[1] for line in lines[:start] if (match := _TITLE.match(line.text))), None)
    return lines[start:end], title


def without_illustrations(text: str) -> str:
    """Blank out "[Illustration: …]", and keep the line numbers."""
    return _ILLUSTRATION.sub(lambda match: "\n" * match[0].count("\n"), text)
