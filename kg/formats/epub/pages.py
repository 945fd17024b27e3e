"""An EPUB's XHTML files, read as HTML because many are not well formed."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

from kg.formats.laid_out import join_heading, split_at_breaks, tidy
from kg.formats.paragraphs import is_scene_break
from kg.formats.xml_trees import MAX_XML_DEPTH
from kg.model.errors import BadInputError

SCENE_BREAK = "* * *"

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = frozenset(
    "p div section article blockquote li dt dd tr pre header footer hgroup body center table ul ol".split()
).union(_HEADINGS)
_VOID = frozenset("area base br col embed hr img input link meta param source track wbr".split())
_NOT_PROSE_TAGS = frozenset("head script style svg nav figcaption rt rp".split())
# Values of epub:type, role and class.
_NOT_PROSE_TYPES = frozenset(
    "cover titlepage halftitlepage imprint colophon copyright-page toc landmarks loi lot index "
    "footnote footnotes endnote endnotes rearnote rearnotes noteref pagebreak".split()
)
_NOT_PROSE_CLASSES = frozenset("pagenum pageno caption".split())
_BREAK_CLASS = re.compile(r"(?:scene|section|space)[-_ ]?break", re.I)
_Attributes = list[tuple[str, str | None]]


@dataclass(slots=True)
class Paragraph:
    text: str
    # Of its heading element.
    level: int | None = None
    # The ids that lead to it.
    anchors: list[str] = field(default_factory=list)


def read_page(name: str, markup: str) -> list[Paragraph]:
    page = _Page(name)
    page.read(markup)
    page.end_paragraph()
    return page.paragraphs


def read_contents(name: str, markup: str) -> list[tuple[str, int, str]]:
    """(label, depth, href) for each link of a navigation document's table of contents."""
    nav = _Nav(name)
    nav.read(markup)
    return [(tidy("".join(label)), depth, href) for label, depth, href in nav.links]


class _Parser(HTMLParser):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name

    def read(self, markup: str) -> None:
        damaged = BadInputError(f"{self.name}: the markup is damaged. Export the book again.")
        try:
            # The line end lets the last words through, which `close` would do in quadratic time.
            self.feed(f"{markup}\n")
        except (AssertionError, ValueError):
            raise damaged from None
        # A tag or a comment that is never closed has held back all that follows it.
        if self.rawdata.strip():
            raise damaged


class _Page(_Parser):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.paragraphs: list[Paragraph] = []
        # Each open element, and whether what it holds is left out.
        self._open: list[tuple[str, bool]] = [("", False)]
        self._pieces: list[str] = []
        self._anchors: list[str] = []
        self._level: int | None = None

    def handle_starttag(self, tag: str, attrs: _Attributes) -> None:
        attributes = {name: value or "" for name, value in attrs}
        if self._open[-1][0] == tag and tag in ("p", "li", "dt", "dd", "td", "tr"):
            self.handle_endtag(tag)
        # A raised link is a note's number.
        is_note = {self._open[-1][0], tag} == {"a", "sup"}
        skipped = self._open[-1][1] or is_note or _is_not_prose(tag, attributes)
        if tag in _BLOCKS or tag == "hr":
            self.end_paragraph()
        if not skipped:
            self._mark(tag, attributes)
        if tag not in _VOID:
            self._open.append((tag, skipped))
        if len(self._open) > MAX_XML_DEPTH:
            raise BadInputError(
                f"{self.name}: the markup is nested over {MAX_XML_DEPTH} deep. Export it again."
            )

    def _mark(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "hr" or (tag in _BLOCKS and _BREAK_CLASS.search(attributes.get("class", ""))):
            self.paragraphs.append(Paragraph(SCENE_BREAK))
        if tag == "img" and not self._level and _is_ornament(attributes.get("alt", "")):
            self._pieces.append(f"\n{SCENE_BREAK}\n")
        self._anchors += (attributes[name] for name in ("id", "name") if name in attributes)
        self._pieces.append({"br": "\n", "td": " ", "th": " "}.get(tag, ""))
        self._level = _HEADINGS.get(tag, self._level)

    def handle_endtag(self, tag: str) -> None:
        if tag in _BLOCKS:
            self.end_paragraph()
        if tag in _HEADINGS:
            self._level = None
        if opened := [index for index, (name, _) in enumerate(self._open) if index and name == tag]:
            del self._open[opened[-1] :]

    def handle_data(self, data: str) -> None:
        tag, skipped = self._open[-1]
        if not skipped:
            self._pieces.append(data if tag == "pre" else data.replace("\n", " "))

    def end_paragraph(self) -> None:
        text, self._pieces = "".join(self._pieces), []
        for piece in filter(None, [join_heading(text.split("\n"))] if self._level else split_at_breaks(text)):
            self.paragraphs.append(Paragraph(piece, self._level, self._anchors))
            self._anchors = []


def _is_not_prose(tag: str, attributes: dict[str, str]) -> bool:
    types = f"{attributes.get('epub:type', '')} {attributes.get('role', '')}".replace("doc-", "").split()
    classes = attributes.get("class", "").split()
    is_marked = not (_NOT_PROSE_TYPES.isdisjoint(types) and _NOT_PROSE_CLASSES.isdisjoint(classes))
    is_hidden = "hidden" in attributes or "display:none" in attributes.get("style", "").replace(" ", "")
    return tag in _NOT_PROSE_TAGS or is_hidden or is_marked


def _is_ornament(description: str) -> bool:
    return is_scene_break(description.strip()) or bool(_BREAK_CLASS.search(description))


class _Nav(_Parser):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.links: list[tuple[list[str], int, str]] = []
        self._in_contents = self._in_link = False
        self._depth = 0

    def handle_starttag(self, tag: str, attrs: _Attributes) -> None:
        attributes = dict(attrs)
        if tag == "nav":
            self._in_contents = not self.links and "toc" in (attributes.get("epub:type") or "toc").split()
        self._depth += tag in ("ol", "ul")
        if tag == "a" and self._in_contents:
            self._in_link = True
            self.links.append(([], max(self._depth, 1), attributes.get("href") or ""))

    def handle_endtag(self, tag: str) -> None:
        self._depth -= tag in ("ol", "ul")
        self._in_link &= tag != "a"
        self._in_contents &= tag != "nav"

    def handle_data(self, data: str) -> None:
        if self._in_link:
            self.links[-1][0].append(data)
