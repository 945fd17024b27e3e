"""OpenDocument text, zipped or flat, with tracked changes accepted."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import filterfalse
from xml.etree.ElementTree import Element

from kg.formats.inputs import Input, Parsed
from kg.formats.struck_text import marked
from kg.formats.word_processors import StyledParagraph, level_of_style, read_styled
from kg.formats.xml_trees import named, parse_xml, read_xml
from kg.model.errors import BadInputError

SUFFIXES = (".odt", ".ott", ".fodt")

_MEDIA_TYPE = b"application/vnd.oasis.opendocument.text"
_CONTENT, _STYLES, _MANIFEST = "content.xml", "styles.xml", "META-INF/manifest.xml"
_DRAWING = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"
# Deleted text is kept under tracked-changes. The rest are notes, generated lists and pronunciations.
_NOT_TEXT = frozenset(
    "tracked-changes note annotation table-of-content alphabetical-index illustration-index bibliography "
    "ruby-text hidden-text number".split()
)
_BOXES = ("text-box", "custom-shape", "rect")
_CHARACTERS = {"s": " ", "tab": " ", "line-break": "\n"}
_SIDES = ("top", "bottom", "left", "right")
_ESCAPE = re.compile(r"_([0-9a-f]{2})_")
_MOST_ANCESTORS = 50


def is_odt(given: Input) -> bool:
    try:
        is_text = _CONTENT in given.files and given.tree.read("mimetype").startswith(_MEDIA_TYPE)
    except BadInputError:
        is_text = False
    return is_text or given.suffix in SUFFIXES


def read_odt(given: Input) -> Parsed:
    parts = _parts(given)
    body = parts[0].find("{*}body/{*}text")
    if body is None:
        raise BadInputError(f"{given.name}: this is not an OpenDocument text. Save it as .odt or .docx.")
    linked = (each for each in named(body, "section") if each.find("{*}section-source") is not None)
    if not all("".join(section.itertext()).strip() for section in linked):
        raise BadInputError(
            f"{given.name}: some of its text is in a linked file, which is not read. "
            "Open it, break the links (Edit, Links), and save it again."
        )
    styles = _Styles(parts)
    numbered = enumerate(_paragraph_elements(body), start=1)
    shown = ((number, element) for number, element in numbered if not _is_hidden_paragraph(element))
    in_tables = {paragraph for table in named(body, "table") for paragraph in named(table, "p")}
    paragraphs = []
    for number, element in shown:
        is_empty = element not in in_tables and _is_empty_line(element, styles)
        paragraphs.append(replace(_paragraph(element, number, styles), is_empty=is_empty))
        boxed = _boxed_paragraphs(element, styles)
        paragraphs += (replace(_paragraph(inner, number, styles), is_boxed=True) for inner in boxed)
    on_pages = (each for each in body if each.tag.startswith(_DRAWING))
    unplaced = (inner for shape in on_pages for inner in _boxed_paragraphs([shape], styles))
    return read_styled(given.name, paragraphs, [_paragraph(inner, 0, styles).text for inner in unplaced])


def _parts(given: Input) -> list[Element]:
    """The content first, then the shared styles."""
    if not given.is_zip:
        return [parse_xml(given.name, given.text)]
    tree = given.tree
    if _MANIFEST in tree and any(True for _ in named(read_xml(tree, _MANIFEST), "encryption-data")):
        raise BadInputError(f"{given.name}: this document has a password. Save a copy with no password.")
    return [read_xml(tree, _CONTENT), *([read_xml(tree, _STYLES)] if _STYLES in tree else [])]


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _get(element: Element | None, name: str) -> str | None:
    """An attribute, whatever its namespace."""
    attributes = () if element is None else element.attrib.items()
    return next((value for key, value in attributes if _local(key) == name), None)


class _Styles:
    def __init__(self, parts: Sequence[Element]) -> None:
        # The content's automatic styles come last, and so beat those of the page headers.
        styles = (style for part in reversed(parts) for style in named(part, "style"))
        self._by_name = {(_get(style, "family"), _get(style, "name")): style for style in styles}
        self._automatic = {style for part in parts for style in part.iterfind("{*}automatic-styles/*")}
        outline = (level for part in parts for level in named(part, "outline-level-style"))
        self.numbers_chapters = any(
            _get(each, "level") == "1" and _get(each, "num-format") for each in outline
        )

    def of(self, element: Element) -> list[Element]:
        """Its own style, then those that it inherits from."""
        family = "text" if _local(element.tag) in ("span", "a") else "paragraph"
        chain: list[Element] = []
        name = _get(element, "style-name")
        while (family, name) in self._by_name and len(chain) < _MOST_ANCESTORS:
            chain.append(self._by_name[family, name])
            name = _get(chain[-1], "parent-style-name")
        return chain

    def names(self, paragraph: Element) -> list[str]:
        """Of the styles that a writer sees. They are English in every edition."""
        names = [_get(style, "name") or "" for style in self.of(paragraph) if style not in self._automatic]
        names = names or [_get(paragraph, "style-name") or ""]
        return [_ESCAPE.sub(lambda code: chr(int(code[1], 16)), name).lower() for name in names]

    def value(self, element: Element, group: str, name: str) -> str | None:
        values = (_get(style.find(f"{{*}}{group}-properties"), name) for style in self.of(element))
        return next(filter(None, values), None)


def _paragraph_elements(parent: Element) -> Iterator[Element]:
    for child in parent:
        if _local(child.tag) in ("p", "h"):
            yield child
        elif _is_text(child) and _get(child, "display") != "none" and _get(child, "is-hidden") != "true":
            yield from _paragraph_elements(child)


def _boxed_paragraphs(children: Iterable[Element], styles: _Styles) -> Iterator[Element]:
    """Those of the text boxes and shapes among these elements, or within them."""
    for child in children:
        if _local(child.tag) in _BOXES:
            for inner in filterfalse(_is_hidden_paragraph, _paragraph_elements(child)):
                yield inner
                yield from _boxed_paragraphs(inner, styles)
        elif _local(child.tag) not in _NOT_TEXT and styles.value(child, "text", "display") != "none":
            yield from _boxed_paragraphs(child, styles)


def _is_empty_line(paragraph: Element, styles: _Styles) -> bool:
    starts_page = styles.value(paragraph, "paragraph", "break-before") == "page"
    has_drawing = any(each.tag.startswith(_DRAWING) for each in paragraph.iter())
    return not (starts_page or has_drawing or "".join(paragraph.itertext()).strip())


def _is_text(element: Element) -> bool:
    return _local(element.tag) not in _NOT_TEXT and not element.tag.startswith(_DRAWING)


def _is_hidden_paragraph(paragraph: Element) -> bool:
    return any(_get(field, "is-hidden") == "true" for field in named(paragraph, "hidden-paragraph"))


def _paragraph(element: Element, number: int, styles: _Styles) -> StyledParagraph:
    names = styles.names(element)
    level = next(filter(None, map(level_of_style, names)), None)
    is_heading = _local(element.tag) == "h"
    if is_heading:
        outline = _get(element, "outline-level") or ""
        level = int(outline) if re.fullmatch("[1-9]|10", outline) else level or 1
    borders = {side: styles.value(element, "paragraph", f"border-{side}") or "none" for side in _SIDES}
    is_ruled_off = [side for side, line in borders.items() if line != "none"] == ["bottom"]
    text = "".join(_text(element, styles, hidden=False))
    is_numbered = is_heading and styles.numbers_chapters
    return StyledParagraph(text, number, names[0], level, is_numbered, is_ruled_off)


def _text(element: Element, styles: _Styles, *, hidden: bool, struck: bool = False) -> Iterator[str]:
    if display := styles.value(element, "text", "display"):
        hidden = display == "none"
    if line := styles.value(element, "text", "text-line-through-style"):
        struck = line != "none"
    if not hidden:
        yield marked(_CHARACTERS.get(_local(element.tag)) or (element.text or "").replace("\n", " "), struck)
    for child in element:
        if _is_text(child):
            yield from _text(child, styles, hidden=hidden, struck=struck)
        if not hidden:
            yield marked((child.tail or "").replace("\n", " "), struck)
