"""A manuscript saved as one web page. Nothing that it links to is fetched."""

import re

from kg.formats.blocks import Document
from kg.formats.inputs import Input, Parsed
from kg.formats.layout import tidy
from kg.formats.struck_text import StruckText
from kg.formats.web_pages.elements import parse_html
from kg.formats.web_pages.paragraphs import as_blocks, read_paragraphs

SUFFIXES = (".html", ".htm", ".xhtml")
_OPENING = re.compile(r"\s*(?:<\?xml[^<>]{0,100}>\s*)?<(?:!doctype )?html", re.I)


def is_web_page(given: Input) -> bool:
    return given.suffix in SUFFIXES or bool(_OPENING.match(given.text_or_empty))


def read_web_page(given: Input) -> Parsed:
    root = parse_html(given.name, given.text)
    title = tidy(root.findtext(".//head/title", "")) or None
    struck = StruckText()
    blocks = as_blocks(read_paragraphs(root, struck), given.name)
    return Parsed((Document(tuple(blocks), title),), notices=struck.notices(given.name))
