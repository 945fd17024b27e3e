"""Word documents, with tracked changes accepted. A paragraph's number stands for its line.

python-docx leaves out inserted text and cannot join paragraphs, so the XML is walked here.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

from kg.formats.blocks import Block, Document
from kg.formats.decoding import OFFICE_SIGNATURE
from kg.formats.inputs import Input, Parsed
from kg.formats.laid_out import join_heading, kind_of, split_at_breaks, tidy, to_block
from kg.formats.structure.headings import MAX_TITLE_WORDS, Kind, is_title
from kg.formats.structure.title_page import is_story
from kg.formats.trees import Tree, beside
from kg.formats.xml_trees import named, read_xml
from kg.model.errors import BadInputError

MAX_COVER_LINES = 25

_NAMESPACES = (
    "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}",
    "{http://purl.oclc.org/ooxml/wordprocessingml/main}",
)
_MAIN_PART = re.compile(r"word/document\d*\.xml", re.I)
# Rejected changes, properties, text boxes, and the pronunciation above a word.
_NOT_TEXT = frozenset("del moveFrom pPr rPr drawing pict object rt".split())
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_RULE = "{urn:schemas-microsoft-com:office:office}hr"
_OFF = ("0", "false", "off")
_HEADING_STYLE = re.compile(r"heading ?([1-9])")
_CONTENTS_STYLE = re.compile(r"toc ?(?:\d|heading)")
_CHAPTER_STYLE = re.compile(r"chapter ?(?:title|heading|number)?")
# An e-mail address, a telephone number or a word count.
_CONTACT = re.compile(r"\w@\w+[.-]|\d{3}[ .)-]{1,2}\d{3,4}[ .-]?\d{3,4}|\d[\d,. ]{0,8}k? words\W{0,2}$", re.I)
_BYLINE = re.compile(r"(?:[Bb]y|BY)(?: (.+))?")


@dataclass(frozen=True, slots=True)
class _Paragraph:
    text: str
    number: int
    # The style's name, in lower case.
    style: str
    level: int | None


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
    paragraphs = list(_paragraphs(_read_part(given.tree, part), styles))
    titles = [paragraph for paragraph in paragraphs if paragraph.style == "title" and tidy(paragraph.text)]
    title = None
    # Some writers head every chapter with the title style.
    if len(titles) == 1 and kind_of(tidy(titles[0].text)) is not Kind.CHAPTER:
        title = tidy(titles[0].text)
        paragraphs.remove(titles[0])
    blocks = [block for paragraph in paragraphs for block in _blocks(paragraph, given.name)]
    cover = _cover_length(blocks)
    notices = (f"{given.name}: left out the contact details and title at the top.",) if cover else ()
    document = Document(tuple(blocks[cover:]), title or _cover_title(blocks[:cover]))
    return Parsed((document,), notices=notices)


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
        outline, key = _value(paragraph, "pPr/outlineLvl"), _value(paragraph, "pPr/pStyle")
        seen = set()
        while outline is None and key and key not in seen:
            seen.add(key)
            if heading := _HEADING_STYLE.fullmatch(self.name(key)):
                return int(heading[1])
            if _CHAPTER_STYLE.fullmatch(self.name(key)):
                return 1
            style = self._by_id.get(key, Element("style"))
            outline, key = _value(style, "pPr/outlineLvl"), _value(style, "basedOn")
        # Outline levels count from 0, and 9 is body text.
        return int(outline) + 1 if outline and re.fullmatch("[0-8]", outline) else None

    def is_numbered(self, paragraph: Element) -> bool:
        style = self._by_id.get(_value(paragraph, "pPr/pStyle") or "", paragraph)
        return (_value(paragraph, "pPr/numPr/numId") or _value(style, "pPr/numPr/numId") or "0") != "0"


def _paragraphs(root: Element, styles: _Styles) -> Iterator[_Paragraph]:
    carried, numbered = "", 0
    for number, element in enumerate(_paragraph_elements(root), start=1):
        carried += "".join(_text(element))
        if _runs_on(element):
            continue
        text, carried, level = carried, "", styles.level(element)
        if level == 1 and styles.is_numbered(element):
            # Word draws an automatic "Chapter 3" itself, so the heading may hold no text.
            numbered += 1
            text = text if tidy(text) else f"Chapter {numbered}"
        style = styles.name(_value(element, "pPr/pStyle") or "")
        is_ornament = not tidy(text) and element.find("r/sym") is not None
        if (is_ornament or _is_ruled_off(element)) and not (level or style == "title"):
            text += "\n* * *"
        yield _Paragraph(text, number, style, level)
    yield _Paragraph(carried, len(root.findall(".//p")), "", None)


def _runs_on(paragraph: Element) -> bool:
    """Its mark is deleted, or it is a drop cap, which Word keeps as a paragraph of its own."""
    is_drop_cap = any(frame.get("dropCap", "none") != "none" for frame in paragraph.iterfind("pPr/framePr"))
    return is_drop_cap or any(paragraph.find(f"pPr/rPr/{mark}") is not None for mark in ("del", "moveFrom"))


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


def _text(parent: Element) -> Iterator[str]:
    for child in parent:
        is_hidden = _value(child, "rPr/vanish") not in (None, *_OFF)
        if child.tag == "t":
            yield (child.text or "").replace("\n", " ")
        elif child.tag in _CHARACTERS:
            yield _CHARACTERS[child.tag]
        elif child.tag not in _NOT_TEXT and not is_hidden and not child.tag.endswith("}Fallback"):
            yield from _text(child)


def _blocks(paragraph: _Paragraph, file: str) -> list[Block]:
    if _CONTENTS_STYLE.fullmatch(paragraph.style):
        return []
    if paragraph.style == "title":
        paragraph = replace(paragraph, level=1)
    texts = [join_heading(paragraph.text.split("\n"))] if paragraph.level else split_at_breaks(paragraph.text)
    return [to_block(text, file, paragraph.number, paragraph.level) for text in texts if text]


def _cover_length(blocks: Sequence[Block]) -> int:
    """Standard manuscript format opens with the author's address, a word count, the title and a byline."""
    end = 0
    for index, block in enumerate(blocks[:MAX_COVER_LINES]):
        text = block.text
        if _CONTACT.search(text) and not (is_story(text) and text.count(" ") >= MAX_TITLE_WORDS // 2):
            end = index + 1
        elif end and (byline := _BYLINE.fullmatch(text)) and is_title(byline[1] or text.upper()):
            end = index + (1 if byline[1] else 2)
        elif is_story(text) or kind_of(text) in (Kind.PART, Kind.CHAPTER, Kind.UNNUMBERED):
            break
    return end


def _cover_title(cover: Sequence[Block]) -> str | None:
    bylines = (index for index, block in enumerate(cover) if index and _BYLINE.fullmatch(block.text))
    return next((cover[index - 1].text for index in bylines), None)
