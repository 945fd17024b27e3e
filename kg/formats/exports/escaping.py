"""A writer's words, made safe as Markdown and as the names of files."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import count

from pathvalidate import sanitize_filename

# File systems allow 255 bytes, but Windows allows a whole path little more.
_LONGEST_STEM_BYTES = 100

# With Obsidian's own marks: maths, tags, comments, highlights and block ids.
_MARKUP = re.compile(r"[\\`*_\[\]|~$#^]|%(?=%)|=(?==)|(?<=%)%|&(?=#?\w+;)")
_BLOCK_START = re.compile(r"^(\d*)([-+=:]|(?<=\d)[.)])")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
# What a wikilink cannot hold, or would be read as markup in one.
_NOT_IN_LINKS = re.compile(r"[#^\[\]|`$%<>/\\]")


def inline(text: str) -> str:
    line = _CONTROL.sub("", " ".join(text.split()))
    escaped = _MARKUP.sub(r"\\\g<0>", line).replace("<", "&lt;").replace(">", "&gt;")
    return _BLOCK_START.sub(r"\1\\\2", escaped)


def paragraphs(text: str) -> str:
    """Like `inline`, but it keeps paragraphs and line breaks."""
    parts = ("  \n".join(filter(None, map(inline, part.splitlines()))) for part in re.split(r"\n\s*\n", text))
    return "\n\n".join(filter(None, parts))


class NoteNames:
    """Names that are valid on every system, and differ in more than case or the spelling of an accent."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = {name.casefold() for name in taken}

    def claim(self, wanted: str) -> str:
        line = " ".join(_NOT_IN_LINKS.sub(" ", unicodedata.normalize("NFC", wanted)).split())
        short = "".join(filter(str.isprintable, line)).encode()[:_LONGEST_STEM_BYTES].decode(errors="ignore")
        # A device's name is reserved on Windows whatever follows its first dot.
        first, dot, rest = sanitize_filename(short.strip(". ")).strip(". ").partition(".")
        stem = (sanitize_filename(first) + dot + rest) or "Unnamed"
        options = (stem if number == 1 else f"{stem} ({number})" for number in count(1))
        name = next(option for option in options if option.casefold() not in self._taken)
        self._taken.add(name.casefold())
        return name
