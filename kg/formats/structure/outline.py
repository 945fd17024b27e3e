"""Decides, from the whole book, what each block is: a part, a chapter, a scene or prose.

A book heads its chapters in one way. The most reliable way that it uses wins (a label, then a numeral, a
marked heading, a line that looks like a title), and the others mark scenes.
"""

from collections import Counter
from collections.abc import Sequence

from kg.formats.blocks import Block
from kg.formats.structure.headings import (
    MAX_TITLE_WORDS,
    HeadingKind,
    ends_sentence,
    is_prose,
    is_title,
    parse_heading,
)
from kg.formats.structure.numbered_headings import (
    counted_chapters,
    follows_in_count,
    place_other_numerals,
    titles_above_restarts,
)
from kg.formats.structure.roles import (
    BlockRole,
    ClassifiedBlock,
    assign,
    count_words,
    share_before,
    with_neighbours,
    with_role,
)
from kg.formats.structure.styled_headings import place_marked_headings, unplaced_headings
from kg.formats.structure.title_page import is_imprint, is_metadata, is_story
from kg.model.manuscript import viewpoint_named_by

# Headings known only by their look must begin within this share of the book.
MAX_SHARE_BEFORE_TITLES = 0.2
# Lines under the headings are their titles if this share of the chapters has one.
MIN_TITLED_SHARE = 0.6
MIN_CHAPTERS_FOR_DOUBTFUL_TITLES = 3
# Files longer than this, on average, are books and not chapters.
MAX_CHAPTER_WORDS = 20_000

_SECTION_LABELS = ("introduction", "appendix", "glossary", "letter")
_ROLE_OF_KIND = {
    HeadingKind.PART: BlockRole.PART,
    HeadingKind.CHAPTER: BlockRole.CHAPTER,
    HeadingKind.UNNUMBERED: BlockRole.UNNUMBERED,
    HeadingKind.END: BlockRole.END,
}


def outline(blocks: Sequence[Block]) -> list[ClassifiedBlock]:
    entries = [_classify_alone(block) for block in blocks]
    _reject_false_headings(entries)
    if not with_role(entries, BlockRole.CHAPTER) and _files_are_chapters(entries):
        place_other_numerals(entries)
        assign([*unplaced_headings(entries), *_viewpoint_lines(entries)], BlockRole.SCENE)
        return entries
    if not with_role(entries, BlockRole.CHAPTER):
        assign(counted_chapters(entries), BlockRole.CHAPTER)
    _take_labels_as_titles(entries)
    assign(titles_above_restarts(entries), BlockRole.PART)
    place_other_numerals(entries)
    place_marked_headings(entries)
    if not with_role(entries, BlockRole.CHAPTER):
        letters = [entry for entry in entries if entry.label == "letter"]
        assign(letters or _title_lines(entries) or _innermost_parts(entries), BlockRole.CHAPTER)
    assign(_viewpoint_lines(entries), BlockRole.SCENE)
    _find_subtitles(entries)
    return entries


def _viewpoint_lines(entries: Sequence[ClassifiedBlock]) -> list[ClassifiedBlock]:
    return [entry for entry in with_role(entries, BlockRole.PROSE) if viewpoint_named_by(entry.block.text)]


def _classify_alone(block: Block) -> ClassifiedBlock:
    if block.is_break:
        return ClassifiedBlock(block, None, BlockRole.SCENE)
    if block.level and is_metadata(block.text):
        return ClassifiedBlock(block, None, BlockRole.METADATA)
    heading = parse_heading(block.text, marked=block.level is not None)
    return ClassifiedBlock(
        block, heading, _ROLE_OF_KIND.get(heading.kind, BlockRole.PROSE) if heading else BlockRole.PROSE
    )


def _reject_false_headings(entries: Sequence[ClassifiedBlock]) -> None:
    """Demote lines that look like headings, but do not fit the headings around them."""
    chapters = with_role(entries, BlockRole.CHAPTER)
    for above, entry, below in with_neighbours(chapters):
        # "Chapter One. That was as far as she had got."
        is_sentence = not entry.block.level and not entry.lacks_name and is_prose(entry.block.text)
        if is_sentence and not (
            follows_in_count(above, entry) or follows_in_count(entry, below) or entry is entries[0]
        ):
            entry.role, entry.heading = BlockRole.PROSE, None
    for _, entry, below in with_neighbours(entries):
        # "The end of the first act."
        if entry.role is BlockRole.END and is_prose(entry.block.text) and below and below.is_text:
            entry.role, entry.heading = BlockRole.PROSE, None
    # An "Introduction" or "Appendix" that is marked as a lesser heading is a section of its chapter.
    level = None
    for entry in entries:
        if entry.role is BlockRole.CHAPTER:
            level = entry.block.level
        elif entry.label in _SECTION_LABELS and level and (entry.block.level or 0) > level:
            entry.role, entry.heading = BlockRole.PROSE, None
    # Some authors call a chapter's sections "Part 1" and "Part 2".
    parts = with_role(entries, BlockRole.PART)
    counts = Counter(entry.label for entry in parts)
    assign((entry for entry in parts if counts[entry.label] > len(chapters) > 0), BlockRole.SCENE)


def _files_are_chapters(entries: Sequence[ClassifiedBlock]) -> bool:
    """Whether most of several files start straight in with prose, so that any heading is a scene's."""
    openings = {entry.block.file: entry for entry in reversed(entries)}.values()
    headless = sum(entry.is_text and is_story(entry.block.text) for entry in openings)
    is_short = count_words(entries) <= MAX_CHAPTER_WORDS * len(openings)
    return len(openings) > 1 and headless > len(openings) / 2 and is_short


def _take_labels_as_titles(entries: Sequence[ClassifiedBlock]) -> None:
    """A line like "THE END" or "Introduction", between "Chapter 9" and its text, is its title."""
    for above, entry, below in with_neighbours(entries):
        if not (above and above.role is BlockRole.CHAPTER and above.lacks_name and below and below.is_text):
            continue
        is_peer = entry.block.level is not None and entry.block.level == above.block.level
        if entry.role in (BlockRole.PART, BlockRole.UNNUMBERED, BlockRole.END) and not is_peer:
            entry.role = BlockRole.SUBTITLE


def _title_lines(entries: Sequence[ClassifiedBlock]) -> list[ClassifiedBlock]:
    """Unmarked lines such as "The Ford" or "MARA" that head prose all through the book."""
    found = [
        entry
        for above, entry, below in with_neighbours(entries)
        if _could_be_title(entry) and below and is_prose(below.block.text) and not _introduces(above)
    ]
    capitals = [entry for entry in found if entry.block.text.isupper()]
    found = max(capitals, [entry for entry in found if not entry.block.text.isupper()], key=len)
    return found if len(found) > 1 and share_before(entries, found[0]) <= MAX_SHARE_BEFORE_TITLES else []


def _could_be_title(entry: ClassifiedBlock) -> bool:
    text = entry.block.text
    if entry.role is not BlockRole.PROSE or not text[0].isalpha() or not is_title(text) or is_metadata(text):
        return False
    return not ends_sentence(text) or (text.isupper() and text[-1] == "." and " " in text)


def _introduces(above: ClassifiedBlock | None) -> bool:
    """Whether the next line is a sign, a signature or a second line of a heading."""
    return above is not None and (above.role is BlockRole.UNNUMBERED or above.block.text.endswith((",", ":")))


def _innermost_parts(entries: Sequence[ClassifiedBlock]) -> list[ClassifiedBlock]:
    """In a book of nothing but parts, those are the chapters."""
    parts = with_role(entries, BlockRole.PART)
    return [entry for entry in parts if entry.label == parts[-1].label]


def _find_subtitles(entries: Sequence[ClassifiedBlock]) -> None:
    """Take the line under "Chapter 1" as its title, where the book does that as a rule."""
    untitled, titles = 0, []
    for above, entry, below in with_neighbours(entries):
        if not (above and above.lacks_name and entry.role is BlockRole.PROSE) or is_imprint(entry.block.text):
            continue
        if above.role is not BlockRole.CHAPTER and is_title(entry.block.text) and below and not below.is_text:
            entry.role = BlockRole.SUBTITLE
        elif (
            _could_be_subtitle(entry.block.text)
            and below
            and below.role in (BlockRole.PROSE, BlockRole.SCENE)
        ):
            titles.append(entry)
        else:
            untitled += above.role is BlockRole.CHAPTER
    if len(titles) < MIN_CHAPTERS_FOR_DOUBTFUL_TITLES:
        titles = [title for title in titles if not _could_be_sentence(title.block.text)]
    if len(titles) >= MIN_TITLED_SHARE * (len(titles) + untitled):
        assign(titles, BlockRole.SUBTITLE)


def _could_be_sentence(text: str) -> bool:
    """Alone, "Silence." or "Poor Tom!" is more often a chapter's first sentence than its title."""
    return ends_sentence(text) and not text.isupper() and text.count(" ") <= 1


def _could_be_subtitle(text: str) -> bool:
    unpunctuated = not ends_sentence(text) and text[-1] not in ",;" and text[0].isupper()
    return is_title(text) or (unpunctuated and text.count(" ") < MAX_TITLE_WORDS)
