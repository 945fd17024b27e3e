"""Tell Markdown from plain text."""

from kg.formats.decoding import refuse_other_format
from kg.formats.inputs import Input, Parsed
from kg.formats.markdown import looks_like_markdown, read_markdown
from kg.formats.plain_text import read_plain_text

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdown")
TEXT_SUFFIXES = (".txt", ".text")


def is_markdown(given: Input) -> bool:
    return given.suffix in MARKDOWN_SUFFIXES or looks_like_markdown(given.sniffed)


def read_as_markdown(given: Input) -> Parsed:
    return Parsed((read_markdown(given.name, _text(given)),))


def read_as_text(given: Input) -> Parsed:
    return Parsed((read_plain_text(given.name, _text(given)),))


def _text(given: Input) -> str:
    refuse_other_format(given.name)
    return given.text
