"""The paragraphs and headings that a page shows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from xml.etree.ElementTree import Element

from kg.formats.blocks import Block
from kg.formats.gaps import with_breaks_at_gaps
from kg.formats.gutenberg import without_boilerplate
from kg.formats.layout import join_heading, split_at_breaks, to_block
from kg.formats.paragraphs import SourceLine, is_scene_break
from kg.formats.struck_text import StruckText, marked
from kg.formats.web_pages.asides import marked_asides, types_of
from kg.formats.web_pages.hidden import hidden_and_struck

SCENE_BREAK = "* * *"

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = frozenset(
    "p div section article blockquote li dt dd tr pre header footer hgroup body center table ul ol hr".split()
).union(_HEADINGS)
_NOT_PROSE_TAGS = frozenset(
    "head title script style svg nav figcaption rt rp template noscript button select textarea dialog".split()
)
_NOT_PROSE_TYPES = frozenset(
    "cover titlepage halftitlepage imprint colophon copyright-page toc landmarks loi lot index "
    "footnote footnotes endnote endnotes rearnote rearnotes noteref pagebreak".split()
)
_NOT_PROSE_CLASSES = frozenset("pagenum pageno caption landmark".split())
_BREAK_CLASS = re.compile(r"(?:scene|section|space)[-_ ]?break", re.I)


@dataclass(slots=True)
class HtmlParagraph:
    text: str
    # Of its heading element.
    level: int | None = None
    # The ids that lead to it.
    anchors: list[str] = field(default_factory=list)
    # As `Block.aside`.
    aside: str | None = None
    # How many empty paragraphs stand right above it.
    empty_above: int = 0


def read_paragraphs(
    root: Element, struck: StruckText, style_sheets: Sequence[str] = ()
) -> list[HtmlParagraph]:
    page = _Page(*hidden_and_struck(root, style_sheets), marked_asides(root), struck)
    page.add(root, "")
    page.end_paragraph()
    return page.paragraphs


def as_blocks(paragraphs: Sequence[HtmlParagraph], file: str) -> list[Block]:
    """A paragraph's number stands for its line."""
    lines, _ = without_boilerplate(
        [SourceLine(p.text, n, level=p.level) for n, p in enumerate(paragraphs, 1)]
    )
    blocks = [
        replace(to_block(line.text, file, line.number, line.level), aside=paragraphs[line.number - 1].aside)
        for line in lines
    ]
    return list(with_breaks_at_gaps(blocks, {n: p.empty_above for n, p in enumerate(paragraphs, 1)}))


class _Page:
    def __init__(
        self,
        hidden: set[Element],
        struck_elements: set[Element],
        asides: dict[Element, str],
        struck: StruckText,
    ) -> None:
        self.paragraphs: list[HtmlParagraph] = []
        self._hidden = hidden
        self._struck_elements = struck_elements
        self._asides = asides
        self._struck = struck
        self._is_struck = False
        self._pieces: list[str] = []
        self._anchors: list[str] = []
        self._level: int | None = None
        self._aside: str | None = None
        self._empty = 0

    def add(self, element: Element, parent_tag: str) -> None:
        is_block = element.tag in _BLOCKS or element in self._asides
        if is_block:
            self.end_paragraph()
        if element in self._hidden:
            # The contents may point to a hidden heading.
            self._anchors += (anchor for each in element.iter() for anchor in _anchors(each))
            return
        # A raised link is a note's number.
        if {parent_tag, element.tag} == {"a", "sup"} or _is_not_prose(element):
            return
        outer = self._level, self._aside, self._is_struck
        self._open(element)
        self._write(element.text, element.tag)
        for child in element:
            self.add(child, element.tag)
            self._write(child.tail, element.tag)
        if is_block:
            self.end_paragraph()
        self._level, self._aside, self._is_struck = outer

    def end_paragraph(self) -> None:
        text, self._pieces = self._struck.remove("".join(self._pieces)), []
        for piece in filter(None, [join_heading(text.split("\n"))] if self._level else split_at_breaks(text)):
            self.paragraphs.append(HtmlParagraph(piece, self._level, self._anchors, self._aside, self._empty))
            self._anchors, self._empty = [], 0

    def _open(self, element: Element) -> None:
        tag = element.tag
        self._is_struck = self._is_struck or element in self._struck_elements
        self._aside = self._aside or self._asides.get(element)
        if tag == "hr" or (tag in _BLOCKS and _BREAK_CLASS.search(element.get("class", ""))):
            self.paragraphs.append(HtmlParagraph(SCENE_BREAK, aside=self._aside))
        if tag == "img" and not self._level and _is_ornament(element.get("alt", "")):
            self._pieces.append(f"\n{SCENE_BREAK}\n")
        self._empty += _is_empty_line(element)
        self._anchors += _anchors(element)
        self._pieces.append({"br": "\n", "td": " ", "th": " "}.get(tag, ""))
        self._level = _HEADINGS.get(tag, self._level)

    def _write(self, text: str | None, tag: str) -> None:
        if text:
            self._pieces.append(marked(text if tag == "pre" else text.replace("\n", " "), self._is_struck))


def _anchors(element: Element) -> list[str]:
    return [element.attrib[name] for name in ("id", "name") if name in element.attrib]


def _is_empty_line(element: Element) -> bool:
    """A paragraph with only a line break or a non-breaking space. One with nothing at all takes no room."""
    if element.tag != "p" or (text := "".join(element.itertext())).strip():
        return False
    tags = {each.tag for each in element.iter()}
    return tags.isdisjoint(("img", "svg")) and ("br" in tags or "\N{NO-BREAK SPACE}" in text)


def _is_not_prose(element: Element) -> bool:
    classes = element.get("class", "").split()
    is_marked = not (
        _NOT_PROSE_TYPES.isdisjoint(types_of(element)) and _NOT_PROSE_CLASSES.isdisjoint(classes)
    )
    return element.tag in _NOT_PROSE_TAGS or is_marked


def _is_ornament(description: str) -> bool:
    return is_scene_break(description.strip()) or bool(_BREAK_CLASS.search(description))
