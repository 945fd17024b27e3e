"""Headings that the format marks, but whose words do not say what they head: "## The Ford"."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from kg.formats.structure.headings import is_prose
from kg.formats.structure.roles import BlockRole, ClassifiedBlock, count_words, with_neighbours, with_role

# Under outer headings with no text of their own, sections of this average length are chapters.
MIN_CHAPTER_WORDS = 1500


def unplaced_headings(entries: Sequence[ClassifiedBlock]) -> list[ClassifiedBlock]:
    return [entry for entry in entries if entry.block.level and entry.role is BlockRole.PROSE]


def place_marked_headings(entries: Sequence[ClassifiedBlock]) -> None:
    _find_book_title(entries)
    if not (marked := unplaced_headings(entries)):
        return
    chapters = with_role(entries, BlockRole.CHAPTER)
    chapter_level = _commonest_level(chapters) if chapters else _guess_chapter_level(entries)
    # Among many "Chapter N", a heading with no number is an interlude or a note.
    is_exception = sum((entry.block.level or 0) <= chapter_level for entry in marked) < len(chapters)
    for above, entry, below in with_neighbours(entries):
        if not entry.block.level or entry.role is not BlockRole.PROSE:
            continue
        if above and _is_subtitle(entry, above, chapter_level):
            entry.role = BlockRole.SUBTITLE
        elif entry.block.level > chapter_level:
            entry.role = BlockRole.SCENE
        elif entry.block.level < chapter_level and (not chapters or (below and not below.is_text)):
            entry.role = BlockRole.PART
        else:
            entry.role = BlockRole.UNNUMBERED if is_exception and not entry.number else BlockRole.CHAPTER


def _is_subtitle(entry: ClassifiedBlock, above: ClassifiedBlock, chapter_level: int) -> bool:
    is_first_chapter_of_part = above.role is BlockRole.PART and entry.block.level == chapter_level
    return above.lacks_name and above.block.file == entry.block.file and not is_first_chapter_of_part


def _find_book_title(entries: Sequence[ClassifiedBlock]) -> None:
    """The first heading names the book if it stands above all the others, or has no text of its own."""
    headed = [entry for entry in entries if entry.block.level or entry.role is BlockRole.CHAPTER]
    if len(headed) < 2 or headed[0].role is not BlockRole.PROSE:
        return
    level = headed[0].block.level or 0
    alone = all((entry.block.level or level + 1) > level for entry in headed[1:])
    between = entries[entries.index(headed[0]) + 1 : entries.index(headed[1])]
    empty = headed[1].block.level == level and not any(is_prose(entry.block.text) for entry in between)
    if alone or empty:
        headed[0].role = BlockRole.BOOK_TITLE


def _commonest_level(chapters: Sequence[ClassifiedBlock]) -> int:
    """Zero where the chapters' own headings are unmarked, so that every marked one is inside them."""
    levels = Counter(entry.block.level for entry in chapters if entry.block.level)
    return levels.most_common(1)[0][0] if levels else 0


def _guess_chapter_level(entries: Sequence[ClassifiedBlock]) -> int:
    """The outermost level, unless its headings are parts: no text of their own, and long sections."""
    counts = Counter(entry.block.level or 0 for entry in unplaced_headings(entries))
    outer, *inner = sorted(counts)
    have_no_own_text = not any(
        entry.block.level == outer and entry.role is BlockRole.PROSE and below.is_text
        for entry, below in pairwise(entries)
    )
    if inner and have_no_own_text and count_words(entries) >= MIN_CHAPTER_WORDS * counts[inner[0]]:
        return inner[0]
    return outer
