"""Tells a title page from prose that an author put outside any chapter."""

import re
from collections.abc import Sequence
from pathlib import PurePath

from kg.formats.blocks import Block
from kg.formats.structure.headings import MAX_TITLE_WORDS, is_prose, is_title, is_title_case

# A paragraph longer than this is kept, whatever it starts with.
MAX_CREDIT_WORDS = 70

_FIELD = re.compile(
    r"(title|subtitle|author|year|date|language|translator|illustrator|release date|word count): (.+)", re.I
)
_CREDIT = re.compile(
    r"(?:(?:produced|transcribed|translated|illustrated|edited|printed|published|written) (?:by|for|from)|"
    r"(?:this )?e-?(?:text|book) |copyright\b|©|all rights reserved|isbn\b|first published|"
    r"this (?:book |novel )?is a work of fiction|\[?transcriber['’]s note|(?:the )?project gutenberg)",
    re.I,
)
_ORDER_PREFIX = re.compile(r"^\d+[ .)_-]+(?=\D)")
_BYLINE = re.compile(r"(?:[Bb]y|BY) (.+)")
_DEDICATION = re.compile(r"(?:For|To) (?:my|our) [^,]*(?:$|, (?:who|with|and|for)\b)")


def is_metadata(text: str) -> bool:
    byline = _BYLINE.fullmatch(text)
    return bool(_FIELD.fullmatch(text) or (byline and text[0] == "b" and is_title(byline[1])))


def is_imprint(text: str) -> bool:
    """Whether a line credits a printer or publisher, as a volume's own title page does."""
    return any(_CREDIT.match(clause.strip()) for clause in re.split("[:.]", text))


def prose_start(blocks: Sequence[Block]) -> int:
    """The index of the first block that `is_story`; the length if none is."""
    return next((index for index, block in enumerate(blocks) if is_story(block.text)), len(blocks))


def book_title(blocks: Sequence[Block]) -> str | None:
    """The title that a title page gives."""
    for block in blocks:
        if (field := _FIELD.fullmatch(block.text)) and field[1].lower() == "title":
            return field[2]
    lines = [block.text for block in blocks if block.text and not _CREDIT.match(block.text)]
    return lines[0] if lines and is_title(lines[0]) and not is_metadata(lines[0]) else None


def title_from_name(file: str) -> str:
    """The file 03_the-ford.txt is titled "the ford"."""
    name = _ORDER_PREFIX.sub("", PurePath(file).stem)
    return " ".join(re.sub("_" if " " in name else "[_-]", " ", name).split()) or file


def is_story(text: str) -> bool:
    """Whether a paragraph is prose, and no title, credit or dedication."""
    words = len(text.split(maxsplit=MAX_CREDIT_WORDS))
    if words > MAX_CREDIT_WORDS:
        return True
    if _CREDIT.match(text) or is_metadata(text) or (_DEDICATION.match(text) and words <= MAX_TITLE_WORDS):
        return False
    if text[:1].isalnum() and is_title_case(text):
        return False
    return is_prose(text) or words > MAX_TITLE_WORDS
