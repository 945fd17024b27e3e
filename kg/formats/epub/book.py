"""An EPUB's pages as one run of blocks, headed where its contents point.

Its files are not chapters, so the book is cited as one file, with a paragraph's number for its line.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from urllib.parse import unquote

from kg.formats.blocks import Block, Document
from kg.formats.epub.package import CONTAINER, ContentsEntry, read_package
from kg.formats.inputs import Input, Parsed
from kg.formats.layout import join_heading, kind_of
from kg.formats.struck_text import StruckText
from kg.formats.structure.headings import HeadingKind, parse_heading
from kg.formats.structure.matter_titles import has_speech, is_matter_title
from kg.formats.structure.title_page import is_story
from kg.formats.trees import Tree, beside
from kg.formats.web_pages.elements import parse_html
from kg.formats.web_pages.hidden import imported_sheets
from kg.formats.web_pages.paragraphs import SCENE_BREAK, HtmlParagraph, as_blocks, read_paragraphs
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
_NUMBERED = (HeadingKind.CHAPTER, HeadingKind.NUMERAL, HeadingKind.TITLED_NUMERAL)


def is_epub(given: Input) -> bool:
    return _container(given.files) is not None and any(file.lower().endswith(".opf") for file in given.files)


def read_epub(given: Input) -> Parsed:
    tree = given.tree
    package = read_package(tree, _container(tree.files) or CONTAINER)
    targets = defaultdict(list)
    for target in package.contents if len(package.contents) >= MIN_CONTENTS_ENTRIES else ():
        targets[target.file].append(target)
    has_contents = any(file in targets for file in package.spine)
    struck = StruckText()
    pages = {file: _read_page(tree, file, struck) for file in package.spine}
    running = _running_heads(pages, targets, package.title or "")
    paragraphs: list[HtmlParagraph] = []
    for file, page in pages.items():
        shown = _without_running_head(page, running, targets[file])
        headed = _with_subtitles(list(_headed(shown, targets[file])) if has_contents else shown, shown)
        aside = _matter_label(page, targets[file])
        paragraphs += (replace(paragraph, aside=paragraph.aside or aside) for paragraph in headed)
    missing = (tree.cite(file) for file in package.spine if file not in tree)
    notices = [f"{file}: the book lists this page, but does not hold it." for file in missing]
    blocks = as_blocks(paragraphs, given.name)
    if title_page := _title_page([block for block in blocks if not block.aside], package.title or ""):
        notices.append(f"{given.name}: left out the title page.")
    kept = tuple(block for block in blocks if block not in title_page)
    return Parsed((Document(kept, package.title),), notices=(*notices, *struck.notices(given.name)))


def _read_page(tree: Tree, file: str, struck: StruckText) -> list[HtmlParagraph]:
    root = parse_html(tree.cite(file), tree.text(file))
    links = (link for link in root.iter("link") if link.get("rel", "").lower() == "stylesheet")
    linked = [beside(file, unquote(link.get("href", ""))) for link in links]
    imported = [
        beside(sheet, unquote(href)) for sheet in linked for href in imported_sheets(tree.text(sheet))
    ]
    return read_paragraphs(root, struck, [tree.text(sheet) for sheet in (*imported, *linked)])


def _running_heads(
    pages: Mapping[str, Sequence[HtmlParagraph]], targets: Mapping[str, Sequence[ContentsEntry]], title: str
) -> set[str]:
    """The book's title, or a heading that is repeated, above prose that the contents name otherwise."""
    tops = Counter(
        page[0].text
        for file, page in pages.items()
        if page and page[0].level and targets[file] and any(is_story(each.text) for each in page)
        if not any(_is_heading_of(page[0], target) for target in targets[file])
    )
    repeated = {text for text, count in tops.items() if count > 1 and not parse_heading(text)}
    return repeated | {text for text in tops if words(text) == words(title)}


def _without_running_head(
    page: list[HtmlParagraph], running: set[str], targets: Sequence[ContentsEntry]
) -> list[HtmlParagraph]:
    if len(page) < 2 or not page[0].level or page[0].text not in running:
        return page
    if any(words(target.label) == words(page[0].text) for target in targets):
        return page
    return [replace(page[1], anchors=[*page[0].anchors, *page[1].anchors]), *page[2:]]


def _container(files: Sequence[str]) -> str | None:
    return next((file for file in files if file.endswith(CONTAINER) and file.count("/") <= 2), None)


def _title_page(blocks: Sequence[Block], title: str) -> set[Block]:
    """The book's title as its first heading, with no more than a byline and an epigraph under it."""
    if not blocks or not blocks[0].level or words(blocks[0].text) != words(title):
        return set()
    listed = (index for index, block in enumerate(blocks) if index and 0 < (block.level or 0) < _UNLISTED)
    page = blocks[: next(listed, 0)]
    is_short = sum(len(block.text.split()) for block in page) <= MAX_TITLE_PAGE_WORDS
    # A first chapter may have the book's own title. An epigraph is one quotation at most.
    spoken = sum(has_speech([block.text]) for block in page)
    return set(page) if is_short and spoken <= 1 else set()


def _matter_label(page: Sequence[HtmlParagraph], targets: Sequence[ContentsEntry]) -> str | None:
    """What the contents call a page that is all front or back matter, whatever its own heading."""
    text = [paragraph.text for paragraph in page if not paragraph.level]
    is_short = sum(len(each.split()) for each in text) <= MAX_PUBLISHER_PAGE_WORDS

    def is_publishers(label: str) -> bool:
        return bool(_PUBLISHER_PAGE.fullmatch(label)) or (is_matter_title(label) and not has_speech(text))

    is_whole = all(is_publishers(target.label) for target in targets)
    starts = bool(targets and page) and (not targets[0].fragment or targets[0].fragment in page[0].anchors)
    has_chapter = any(kind_of(paragraph.text) in _NUMBERED for paragraph in page[1:] if paragraph.level)
    return targets[0].label if is_short and is_whole and starts and not has_chapter else None


def _headed(page: Sequence[HtmlParagraph], targets: Sequence[ContentsEntry]) -> Iterator[HtmlParagraph]:
    """The page's own heading is used where it has one; otherwise the label from the contents."""
    start = next((index for index, paragraph in enumerate(page) if paragraph.text != SCENE_BREAK), 0)
    places = {anchor: index for index, paragraph in enumerate(page) for anchor in paragraph.anchors}
    is_all_aside = all(paragraph.aside for paragraph in page)
    pointing = defaultdict(list)
    for target in targets:
        if not _PUBLISHER_PAGE.fullmatch(target.label):
            pointing[places.get(target.fragment) if target.fragment else start].append(target)
    # A page that is only a picture may still open a part or a chapter.
    for index, paragraph in enumerate(page or [HtmlParagraph(SCENE_BREAK)]):
        here = pointing.get(index, [])
        own = next((target for target in here if _is_heading_of(paragraph, target)), None)
        own = own or (here[-1] if here and (paragraph.level or parse_heading(paragraph.text)) else None)
        above = here[: here.index(own)] if own else here
        # A chapter may open with a note, which its heading is no part of.
        aside = paragraph.aside if is_all_aside else None
        yield from (
            HtmlParagraph(target.label, target.depth, aside=aside) for target in above if target.label
        )
        yield replace(paragraph, level=own.depth if own else paragraph.level and paragraph.level + _UNLISTED)


def _is_heading_of(paragraph: HtmlParagraph, target: ContentsEntry) -> bool:
    text, label = (" ".join(words(each)) for each in (paragraph.text, target.label))
    return bool(text) and f" {text} " in f" {label} "


def _with_subtitles(headed: Sequence[HtmlParagraph], page: Sequence[HtmlParagraph]) -> list[HtmlParagraph]:
    """Join "Chapter One" to a title of the same rank under it, which would else be another chapter."""
    elements = {paragraph.text: paragraph.level for paragraph in page}
    joined: list[HtmlParagraph] = []
    for paragraph in headed:
        above = joined[-1] if joined else None
        heading = parse_heading(above.text, marked=True) if above and above.level else None
        if above and heading and not heading.name and paragraph.level == above.level:
            is_peer = heading.kind is not HeadingKind.PART or elements.get(above.text) == elements.get(
                paragraph.text
            )
            if (
                is_peer
                and heading.kind is not HeadingKind.CONTENTS
                and kind_of(paragraph.text) not in _NUMBERED
            ):
                joined[-1] = replace(above, text=join_heading([above.text, paragraph.text]))
                continue
        joined.append(paragraph)
    return joined
