"""The marked block in an entry's text that holds what was learned from a manuscript or a chat."""

import re
from collections.abc import Iterable

from kg.model.text import shorten

# An entry costs tokens each time that it is inserted.
MAX_BLOCK_CHARACTERS = 800
_LONGEST_LINE = 200

_OPENING, _CLOSING = "[Loregraph: learned from the story]", "[/Loregraph]"
_BLOCK = re.compile(rf"(?:\r?\n){{0,2}}{re.escape(_OPENING)}[^\[]*{re.escape(_CLOSING)}")
# Square brackets could end the block early, and SillyTavern runs what stands in braces.
_HARMLESS = str.maketrans("[]{}", "()()")


def with_block(text: str, lines: Iterable[str]) -> str:
    """`lines` come best first, and as many are taken as fit."""
    room = MAX_BLOCK_CHARACTERS - len(f"{_OPENING}\n{_CLOSING}")
    block = ""
    for line in dict.fromkeys(lines):
        item = f"- {shorten(line, _LONGEST_LINE).translate(_HARMLESS)}\n"
        if len(block) + len(item) <= room:
            block += item
    return "\n\n".join(filter(None, (text, block and f"{_OPENING}\n{block}{_CLOSING}")))


def block_lines(text: str) -> list[str]:
    lines = (line for block in _BLOCK.findall(text) for line in block.splitlines())
    return [line.removeprefix("- ") for line in lines if line.startswith("- ")]


def without_block(text: str) -> str:
    return _BLOCK.sub("", text)
