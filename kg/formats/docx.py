"""Word documents, with tracked changes accepted. A paragraph's number stands for its line.

python-docx leaves out inserted text and cannot join paragraphs, so the XML is walked here.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

from kg.formats.inputs import Input, Parsed
from kg.formats.layout import tidy
from kg.formats.struck_text import marked
from kg.formats.trees import Tree, beside
from kg.formats.unsupported import OFFICE_SIGNATURE
from kg.formats.word_processors import StyledParagraph, level_of_style, read_styled
from kg.formats.xml_trees import named, read_xml
from kg.model.errors import BadInputError

_NAMESPACES = (
    "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}",
    "{http://purl.oclc.org/ooxml/wordprocessingml/main}",
)
_MAIN_PART = re.compile(r"word/document\d*\.xml", re.I)
# Rejected changes, properties, drawings, and the pronunciation above a word. Text boxes are read apart.
_NOT_TEXT = frozenset("del moveFrom pPr rPr drawing pict object rt".split())
_DRAWINGS = ("drawing", "pict", "object")
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_RULE = "{urn:schemas-microsoft-com:office:office}hr"
_OFF = ("0", "false", "off")
# Other files, whose text Word shows in their place.
_INCLUSIONS = ("altChunk", "subDoc")


def is_docx(given: Input) -> bool:
    is_locked = given.suffix == ".docx" and given.data.startswith(OFFICE_SIGNATURE)
    return is_locked or any(map(_MAIN_PART.fullmatch, given.files))


def read_docx(given: Input) -> Parsed:
    if given.data.startswith(OFFICE_SIGNATURE):
        raise BadInputError(
            f"{given.name}: this Word document has a password or is in the old format. "
            "Save it as .docx with no password."
        )
    part = next(filter(_MAIN_PART.fullmatch, given.tree.files), "word/document.xml")
    styles = _Styles(given.tree, beside(part, "styles.xml"))
    root = _read_part(given.tree, part)
    if any(map(_includes_text, root.iter())):
        raise BadInputError(
            f"{given.name}: some of its text is in an embedded or linked file, which is not read. "
            "Open it in Word, expand and unlink any subdocuments, and save it again as .docx."
        )
    return read_styled(given.name, _paragraphs(root, styles))


def _includes_text(element: Element) -> bool:
    return element.tag in _INCLUSIONS or element.get("ProgID", "").startswith("Word.Document")


def _read_part(tree: Tree, file: str) -> Element:
    """With Word's own namespace taken off the names. Other vocabularies keep theirs."""
    root = read_xml(tree, file)
    for element in root.iter():
        element.tag = _plain(element.tag)
        element.attrib = {_plain(name): value for name, value in element.attrib.items()}
    return root


def _plain(name: str) -> str:
    return name.partition("}")[2] if name.startswith(_NAMESPACES) else name


def _value(element: Element, path: str) -> str | None:
    found = element.find(path)
    return None if found is None else found.get("val", "")


class _Styles:
    def __init__(self, tree: Tree, file: str) -> None:
        styles = named(_read_part(tree, file), "style") if file in tree else ()
        self._by_id = {style.get("styleId", ""): style for style in styles}

    def name(self, key: str) -> str:
        """A style's id is translated, but its name is English in every edition of Word."""
        return ((_value(self._by_id[key], "name") if key in self._by_id else None) or key).lower()

    def level(self, paragraph: Element) -> int | None:
        outline = _value(paragraph, "pPr/outlineLvl")
        for key, style in self._chain(_value(paragraph, "pPr/pStyle")):
            if outline is not None:
                break
            if level := level_of_style(self.name(key)):
                return level
            outline = _value(style, "pPr/outlineLvl")
        # Outline levels count from 0, and 9 is body text.
        return int(outline) + 1 if outline and re.fullmatch("[0-8]", outline) else None

    def is_numbered(self, paragraph: Element) -> bool:
        style = self._by_id.get(_value(paragraph, "pPr/pStyle") or "", paragraph)
        return (_value(paragraph, "pPr/numPr/numId") or _value(style, "pPr/numPr/numId") or "0") != "0"

    def is_hidden(self, run: Element, paragraph: Element) -> bool:
        return self._is_on("rPr/vanish", run, paragraph)

    def is_struck(self, run: Element, paragraph: Element) -> bool:
        return self._is_on("rPr/strike", run, paragraph) or self._is_on("rPr/dstrike", run, paragraph)

    def _is_on(self, path: str, run: Element, paragraph: Element) -> bool:
        if (own := _value(run, path)) is not None:
            return own not in _OFF
        # As with italics, a character style that sets it undoes a paragraph style that does.
        return self._sets(path, _value(run, "rPr/rStyle")) != self._sets(
            path, _value(paragraph, "pPr/pStyle")
        )

    def _sets(self, path: str, key: str | None) -> bool:
        values = (_value(style, path) for _, style in self._chain(key))
        return next((value not in _OFF for value in values if value is not None), False)

    def _chain(self, key: str | None) -> Iterator[tuple[str, Element]]:
        """A style, then those that it is based on."""
        seen = set()
        while key and key not in seen:
            seen.add(key)
            style = self._by_id.get(key, Element("style"))
            yield key, style
            key = _value(style, "basedOn")


def _paragraphs(root: Element, styles: _Styles) -> Iterator[StyledParagraph]:
    carried = ""
    boxed: list[StyledParagraph] = []
    in_tables = {paragraph for table in root.iter("tbl") for paragraph in table.iter("p")}
    for number, element in enumerate(_paragraph_elements(root), start=1):
        carried += "".join(_text(element, element, styles))
        boxed += (
            replace(_styled(inner, "".join(_text(inner, inner, styles)), number, styles), is_boxed=True)
            for inner in _boxed_paragraphs(element, element, styles)
        )
        if _runs_on(element):
            continue
        is_empty = not tidy(carried) and element not in in_tables and _is_empty_line(element)
        yield replace(_styled(element, carried, number, styles), is_empty=is_empty)
        yield from boxed
        carried, boxed = "", []
    yield StyledParagraph(carried, len(root.findall(".//p")))
    yield from boxed


def _styled(paragraph: Element, text: str, number: int, styles: _Styles) -> StyledParagraph:
    is_ornament = not tidy(text) and paragraph.find("r/sym") is not None
    style = styles.name(_value(paragraph, "pPr/pStyle") or "")
    is_ruled_off = is_ornament or _is_ruled_off(paragraph)
    return StyledParagraph(
        text, number, style, styles.level(paragraph), styles.is_numbered(paragraph), is_ruled_off
    )


def _is_empty_line(paragraph: Element) -> bool:
    """Of a paragraph that shows no words: it has no picture, no page break, and no hidden or deleted text."""
    return not any(
        each.tag in (*_DRAWINGS, "sectPr", "pageBreakBefore", "fldChar")
        or (each.tag == "br" and each.get("type") in ("page", "column"))
        or (each.tag in ("t", "delText") and tidy(each.text or ""))
        for each in paragraph.iter()
    )


def _boxed_paragraphs(parent: Element, paragraph: Element, styles: _Styles) -> Iterator[Element]:
    """Those of the text boxes that a paragraph anchors. Word saves each box twice, once as a `Fallback`."""
    for child in parent:
        is_hidden = child.tag == "r" and styles.is_hidden(child, paragraph)
        if child.tag == "txbxContent":
            for inner in _paragraph_elements(child):
                yield inner
                yield from _boxed_paragraphs(inner, inner, styles)
        elif child.tag not in ("del", "moveFrom") and not is_hidden and not child.tag.endswith("}Fallback"):
            yield from _boxed_paragraphs(child, paragraph, styles)


def _runs_on(paragraph: Element) -> bool:
    """It is all hidden, its mark is deleted, or it is a drop cap, which Word keeps as a paragraph."""
    marks = [("pPr/", paragraph), *(("", run) for run in paragraph.iter("r"))]
    is_drop_cap = any(frame.get("dropCap", "none") != "none" for frame in paragraph.iterfind("pPr/framePr"))
    is_hidden = all(_value(each, f"{at}rPr/vanish") not in (None, *_OFF) for at, each in marks)
    is_deleted = any(paragraph.find(f"pPr/rPr/{mark}") is not None for mark in ("del", "moveFrom"))
    return is_drop_cap or is_hidden or is_deleted


def _is_ruled_off(paragraph: Element) -> bool:
    """A drawn line, or the border that Word makes of a typed "***"."""
    sides = [side.tag for side in paragraph.iterfind("pPr/pBdr/*") if side.get("val") not in ("nil", "none")]
    return sides == ["bottom"] or any(shape.get(_RULE) for shape in paragraph.iterfind(".//pict/*"))


def _paragraph_elements(parent: Element) -> Iterator[Element]:
    for child in parent:
        is_contents = _value(child, "sdtPr/docPartObj/docPartGallery") == "Table of Contents"
        if child.tag == "p":
            yield child
        elif child.tag not in _NOT_TEXT and not is_contents and child.find("trPr/del") is None:
            yield from _paragraph_elements(child)


def _text(parent: Element, paragraph: Element, styles: _Styles) -> Iterator[str]:
    for child in parent:
        is_hidden = child.tag == "r" and styles.is_hidden(child, paragraph)
        if child.tag == "t":
            yield (child.text or "").replace("\n", " ")
        elif child.tag in _CHARACTERS:
            yield _CHARACTERS[child.tag]
        elif child.tag not in _NOT_TEXT and not is_hidden and not child.tag.endswith("}Fallback"):
            text = "".join(_text(child, paragraph, styles))
            yield marked(text, child.tag == "r" and styles.is_struck(child, paragraph))
