"""A word processor's styled paragraphs to blocks. A paragraph's number stands for its line."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from kg.formats.blocks import Block, Document
from kg.formats.gaps import with_breaks_at_gaps
from kg.formats.inputs import Parsed
from kg.formats.layout import join_heading, kind_of, split_at_breaks, tidy, to_block
from kg.formats.notices import notice_of
from kg.formats.struck_text import StruckText
from kg.formats.structure.headings import MAX_TITLE_WORDS, HeadingKind, is_title
from kg.formats.structure.title_page import is_story
from kg.model.text import shorten

MAX_COVER_LINES = 25
_LONGEST_QUOTE = 40

_HEADING_STYLE = re.compile(r"heading ?([1-9])")
_CHAPTER_STYLE = re.compile(r"chapter ?(?:title|heading|number)?")
_CONTENTS_STYLE = re.compile(r"(?:toc|contents) ?(?:\d|heading)")
_CAPTION_STYLES = ("caption", "figure", "illustration")
_QUOTATION_STYLE = re.compile(r"quot|block|verse|epigraph")
# An e-mail address, a telephone number or a word count.
_CONTACT = re.compile(r"\w@\w+[.-]|\d{3}[ .)-]{1,2}\d{3,4}[ .-]?\d{3,4}|\d[\d,. ]{0,8}k? words\W{0,2}$", re.I)
_BYLINE = re.compile(r"(?:[Bb]y|BY)(?: (.+))?")


@dataclass(frozen=True, slots=True)
class StyledParagraph:
    """A paragraph of a Word or OpenDocument file."""

    text: str
    number: int
    # The style's name, in lower case.
    style: str = ""
    level: int | None = None
    # Whether the program draws a number in front of it.
    is_numbered: bool = False
    # Whether a line or an ornament follows it.
    is_ruled_off: bool = False
    # It shows as an empty line. One with a picture, a page break or hidden text does not.
    is_empty: bool = False
    # It is in a text box, and has the number of the paragraph that this is anchored to.
    is_boxed: bool = False


def level_of_style(name: str) -> int | None:
    if heading := _HEADING_STYLE.fullmatch(name):
        return int(heading[1])
    return 1 if _CHAPTER_STYLE.fullmatch(name) else None


def read_styled(file: str, styled: Iterable[StyledParagraph], unplaced_boxes: Iterable[str] = ()) -> Parsed:
    """`unplaced_boxes` are anchored to a page. They have no place in the reading order, and are left out."""
    struck = StruckText()
    shown = (each for each in styled if not (each.is_boxed and each.style in _CAPTION_STYLES))
    paragraphs = list(_as_displayed(replace(each, text=struck.remove(each.text)) for each in shown))
    titles = [paragraph for paragraph in paragraphs if paragraph.style == "title" and tidy(paragraph.text)]
    title = None
    # Some writers head every chapter with the title style.
    if len(titles) == 1 and kind_of(tidy(titles[0].text)) is not HeadingKind.CHAPTER:
        title = tidy(titles[0].text)
        paragraphs.remove(titles[0])
    blocks = [block for paragraph in paragraphs for block in _blocks(paragraph, file)]
    cover = _cover_length(blocks)
    notices: tuple[str, ...] = (
        (f"{file}: left out the contact details and title at the top.",) if cover else ()
    )
    boxed = _quoted(paragraph.text for paragraph in paragraphs if paragraph.is_boxed)
    notices += notice_of(file, "read text boxes after the paragraphs that they are anchored to", boxed)
    unplaced = _quoted(map(struck.remove, unplaced_boxes))
    notices += notice_of(
        file, "left out text boxes on a page (anchor one to a paragraph to have it read)", unplaced
    )
    notices += struck.notices(file)
    story = with_breaks_at_gaps(blocks[cover:], _empty_above(paragraphs))
    return Parsed((Document(tuple(story), title or _cover_title(blocks[:cover])),), notices=notices)


def _quoted(texts: Iterable[str]) -> list[str]:
    return [f'"{shorten(text, _LONGEST_QUOTE)}"' for text in dict.fromkeys(map(tidy, texts)) if text]


def _empty_above(paragraphs: Sequence[StyledParagraph]) -> Counter[int]:
    """By paragraph number. The space around a text box, or a quotation in another style, is not counted."""
    found, empty, above = Counter[int](), 0, None
    for paragraph in paragraphs:
        if tidy(paragraph.text):
            if above and not (_is_set_off(above) or _is_set_off(paragraph)):
                found[paragraph.number] = empty
            empty, above = 0, paragraph
        else:
            empty += paragraph.is_empty
    return found


def _is_set_off(paragraph: StyledParagraph) -> bool:
    return paragraph.is_boxed or bool(_QUOTATION_STYLE.search(paragraph.style))


def _as_displayed(paragraphs: Iterable[StyledParagraph]) -> Iterator[StyledParagraph]:
    numbered = 0
    for paragraph in paragraphs:
        text = paragraph.text
        if paragraph.level == 1 and paragraph.is_numbered:
            # The program draws an automatic "Chapter 3" itself, so the heading may hold no text.
            numbered += 1
            text = text if tidy(text) else f"Chapter {numbered}"
        if paragraph.is_ruled_off and not (paragraph.level or paragraph.style == "title"):
            text += "\n* * *"
        yield replace(paragraph, text=text)


def _blocks(paragraph: StyledParagraph, file: str) -> list[Block]:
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
        elif is_story(text) or kind_of(text) in (
            HeadingKind.PART,
            HeadingKind.CHAPTER,
            HeadingKind.UNNUMBERED,
        ):
            break
    return end


def _cover_title(cover: Sequence[Block]) -> str | None:
    bylines = (index for index, block in enumerate(cover) if index and _BYLINE.fullmatch(block.text))
    return next((cover[index - 1].text for index in bylines), None)
