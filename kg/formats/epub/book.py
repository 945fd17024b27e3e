"""An EPUB's pages as one run of blocks, headed where its contents point.

Its files are not chapters, so the book is cited as one file, with a paragraph's number for its line.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from kg.formats.blocks import Document
from kg.formats.epub.package import CONTAINER, Target, read_package
from kg.formats.epub.pages import SCENE_BREAK, Paragraph, read_page
from kg.formats.gutenberg import without_boilerplate
from kg.formats.inputs import Input, Parsed
from kg.formats.laid_out import join_heading, kind_of, to_block
from kg.formats.notices import notice_of
from kg.formats.paragraphs import Line
from kg.formats.structure.headings import Kind, parse_heading
from kg.model.text import words

# A page that the contents call "Copyright" or the like is kept if it is longer than this.
MAX_PUBLISHER_PAGE_WORDS = 600
MAX_TITLE_PAGE_WORDS = 80
# A single entry is only a link to the start.
MIN_CONTENTS_ENTRIES = 2

# Headings that the contents do not list rank below all those that it does.
_UNLISTED = 100
_PUBLISHER_PAGE = re.compile(
    r"(?:cover|(?:half )?title ?page|half title|(?:un)?copyright(?: page| notice)?|imprint|colophon|"
    r"(?:table of )?contents|about the publisher|(?:also|other books|books) by .+|praise for .+)",
    re.I,
)
_NUMBERED = (Kind.CHAPTER, Kind.NUMERAL, Kind.TITLED_NUMERAL)


def is_epub(given: Input) -> bool:
    return _container(given.files) is not None and any(file.lower().endswith(".opf") for file in given.files)


def read_epub(given: Input) -> Parsed:
    tree = given.tree
    package = read_package(tree, _container(tree.files) or CONTAINER)
    targets = defaultdict(list)
    for target in package.contents if len(package.contents) >= MIN_CONTENTS_ENTRIES else ():
        targets[target.file].append(target)
    has_contents = any(file in targets for file in package.spine)
    paragraphs: list[Paragraph] = []
    left_out, notices = [], []
    for file in package.spine:
        page = read_page(tree.cite(file), tree.text(file))
        if file not in tree:
            notices.append(f"{tree.cite(file)}: the book lists this page, but does not hold it.")
        elif page and _is_publishers(page, targets[file]):
            left_out.append(targets[file][0].label)
        else:
            paragraphs += _with_subtitles(list(_headed(page, targets[file])) if has_contents else page, page)
    notices += notice_of(given.name, "left out the publisher's pages", left_out)
    lines, _ = without_boilerplate([Line(p.text, n, level=p.level) for n, p in enumerate(paragraphs, 1)])
    if length := _title_page_length(lines, package.title or ""):
        notices.append(f"{given.name}: left out the title page.")
    blocks = tuple(to_block(line.text, given.name, line.number, line.level) for line in lines[length:])
    return Parsed((Document(blocks, package.title),), notices=tuple(notices))


def _container(files: Sequence[str]) -> str | None:
    return next((file for file in files if file.endswith(CONTAINER) and file.count("/") <= 2), None)


def _title_page_length(lines: Sequence[Line], title: str) -> int:
    """The book's title as its first heading, with no more than a byline and an epigraph under it."""
    if not lines or not lines[0].level or words(lines[0].text) != words(title):
        return 0
    listed = (index for index, line in enumerate(lines) if index and 0 < (line.level or 0) < _UNLISTED)
    end = next(listed, 0)
    return end if sum(len(line.text.split()) for line in lines[:end]) <= MAX_TITLE_PAGE_WORDS else 0


def _is_publishers(page: Sequence[Paragraph], targets: Sequence[Target]) -> bool:
    is_short = sum(len(paragraph.text.split()) for paragraph in page) <= MAX_PUBLISHER_PAGE_WORDS
    return is_short and bool(targets) and all(_PUBLISHER_PAGE.fullmatch(target.label) for target in targets)


def _headed(page: Sequence[Paragraph], targets: Sequence[Target]) -> Iterator[Paragraph]:
    """The page's own heading is used where it has one; a picture of a heading gives way to the label."""
    start = next((index for index, paragraph in enumerate(page) if paragraph.text != SCENE_BREAK), 0)
    places = {anchor: index for index, paragraph in enumerate(page) for anchor in paragraph.anchors}
    pointing = defaultdict(list)
    for target in targets:
        if not _PUBLISHER_PAGE.fullmatch(target.label):
            pointing[places.get(target.fragment) if target.fragment else start].append(target)
    # A page that is only a picture may still open a part or a chapter.
    for index, paragraph in enumerate(page or [Paragraph(SCENE_BREAK)]):
        here = pointing.get(index, [])
        own = next((target for target in here if _is_heading_of(paragraph, target)), None)
        own = own or (here[-1] if here and (paragraph.level or parse_heading(paragraph.text)) else None)
        above = here[: here.index(own)] if own else here
        yield from (Paragraph(target.label, target.depth) for target in above if target.label)
        yield replace(paragraph, level=own.depth if own else paragraph.level and paragraph.level + _UNLISTED)


def _is_heading_of(paragraph: Paragraph, target: Target) -> bool:
    text, label = (" ".join(words(each)) for each in (paragraph.text, target.label))
    return bool(text) and f" {text} " in f" {label} "


def _with_subtitles(headed: Sequence[Paragraph], page: Sequence[Paragraph]) -> list[Paragraph]:
    """Join "Chapter One" to a title of the same rank under it, which would else be another chapter."""
    elements = {paragraph.text: paragraph.level for paragraph in page}
    joined: list[Paragraph] = []
    for paragraph in headed:
        above = joined[-1] if joined else None
        heading = parse_heading(above.text, marked=True) if above and above.level else None
        if above and heading and not heading.name and paragraph.level == above.level:
            is_peer = heading.kind is not Kind.PART or elements.get(above.text) == elements.get(
                paragraph.text
            )
            if is_peer and heading.kind is not Kind.CONTENTS and kind_of(paragraph.text) not in _NUMBERED:
                joined[-1] = replace(above, text=join_heading([above.text, paragraph.text]))
                continue
        joined.append(paragraph)
    return joined
