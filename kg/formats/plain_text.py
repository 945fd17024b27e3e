"""Plain text to blocks."""

import re

from kg.formats.blocks import Document
from kg.formats.gutenberg import without_boilerplate, without_illustrations
from kg.formats.paragraphs import drop_emphasis, split_lines, to_blocks

# Some transcriptions mark a chapter's large first letter with a bar.
_DROP_CAP = re.compile(r"^\|(?=[\"“‘']?[A-Z][^|]*$)")


def read_plain_text(name: str, text: str) -> Document:
    lines, title = without_boilerplate(split_lines(without_illustrations(text)))
    return Document(to_blocks(lines, name, _clean), title)


def _clean(text: str) -> str:
    return drop_emphasis(_DROP_CAP.sub("", text))
