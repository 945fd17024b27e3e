"""The table of contents in an EPUB 3's navigation document."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from kg.formats.layout import tidy
from kg.formats.web_pages.elements import parse_html, text_of

# (label, depth, href)
Link = tuple[str, int, str]


def read_contents(name: str, markup: str) -> list[Link]:
    navs = (
        nav
        for nav in parse_html(name, markup).iter("nav")
        if "toc" in (nav.get("epub:type") or "toc").split()
    )
    return next(filter(None, (list(_links(nav, 0)) for nav in navs)), [])


def _links(parent: Element, depth: int) -> Iterator[Link]:
    for child in parent:
        if child.tag == "a":
            yield tidy(text_of(child)), max(depth, 1), child.get("href", "")
        else:
            yield from _links(child, depth + (child.tag in ("ol", "ul")))
