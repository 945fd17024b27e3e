"""EPUB 2 and 3."""

from kg.formats.epub.book import is_epub, read_epub

__all__ = ["is_epub", "read_epub"]
