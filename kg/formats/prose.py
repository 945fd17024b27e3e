"""Tell Markdown from plain text."""

from kg.formats.google_docs import without_margin_comments
from kg.formats.inputs import Input, Parsed
from kg.formats.markdown import looks_like_markdown, read_markdown
from kg.formats.plain_text import read_plain_text
from kg.formats.struck_text import StruckText
from kg.formats.unsupported import SAVE_AS_TEXT, refuse_other_format
from kg.model.errors import BadInputError
from kg.model.text import counted

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdown")
TEXT_SUFFIXES = (".txt", ".text")
_MARKUP_OPENINGS = ("<?xml", "<!doctype html", "<html")


def is_markdown(given: Input) -> bool:
    return given.suffix in MARKDOWN_SUFFIXES or looks_like_markdown(given.text_or_empty)


def read_as_markdown(given: Input) -> Parsed:
    struck = StruckText()
    document = read_markdown(given.name, _text(given), struck)
    return Parsed((document,), notices=struck.notices(given.name))


def read_as_text(given: Input) -> Parsed:
    text, comments = without_margin_comments(_text(given))
    notices = (f"{given.name}: left out {counted(comments, 'comment')} at its end.",) if comments else ()
    return Parsed((read_plain_text(given.name, text),), notices=notices)


def _text(given: Input) -> str:
    refuse_other_format(given.name)
    if given.text.lstrip()[:20].lower().startswith(_MARKUP_OPENINGS):
        raise BadInputError(f"{given.name}: this is a web page or XML, not plain text. {SAVE_AS_TEXT}")
    return given.text
