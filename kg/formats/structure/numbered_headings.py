"""Numerals with no label, which are headings only if they count up through the book."""

from collections.abc import Sequence
from itertools import pairwise

from kg.formats.structure.headings import HeadingKind, is_prose, is_title
from kg.formats.structure.roles import (
    BlockRole,
    ClassifiedBlock,
    count_words,
    share_before,
    with_neighbours,
    with_role,
)
from kg.formats.structure.styled_headings import MIN_CHAPTER_WORDS, unplaced_headings

# The first chapter must begin within this share of the book.
MAX_SHARE_BEFORE_NUMERALS = 0.5
# A draft may skip a number where a chapter was cut.
MAX_STEP = 2


def counted_chapters(entries: Sequence[ClassifiedBlock]) -> list[ClassifiedBlock]:
    """The numerals that head chapters: "1. The Ford" or "1", whichever kind the book starts with."""
    runs = [
        run for kind in (HeadingKind.TITLED_NUMERAL, HeadingKind.NUMERAL) if (run := _counting(entries, kind))
    ]
    return min(runs, key=lambda run: entries.index(run[0]), default=[])


def follows_in_count(above: ClassifiedBlock | None, below: ClassifiedBlock | None) -> bool:
    if above is None or below is None or above.number is None or below.number is None:
        return False
    return 0 < below.number - above.number <= MAX_STEP


def place_other_numerals(entries: Sequence[ClassifiedBlock]) -> None:
    """A numeral that fills a gap in the chapters' count is a chapter; other bare ones part scenes."""
    candidates = set(_numerals(entries, HeadingKind.TITLED_NUMERAL, HeadingKind.NUMERAL))
    upcoming = [entry.number for entry in reversed(with_role(entries, BlockRole.CHAPTER))]
    has_chapters = bool(upcoming)
    chapter: int | None = None
    section = 0
    for entry in entries:
        if entry.role is BlockRole.CHAPTER:
            chapter, section = upcoming.pop(), 0
        elif entry.role is BlockRole.PART and has_chapters:
            chapter, section = 0, 0
        elif entry in candidates and entry.number is not None:
            fills_gap = entry.number - 1 == chapter and upcoming[-1:] != [entry.number]
            if fills_gap and (chapter == 0 or entry.number != section + 1):
                entry.role, chapter, section = BlockRole.CHAPTER, entry.number, 0
            elif entry.number in (1, section + 1):
                section = entry.number
                # A lone "I" is more likely a line of verse.
                if entry.kind is HeadingKind.NUMERAL and len(candidates) > 1:
                    entry.role = BlockRole.SCENE


def titles_above_restarts(entries: Sequence[ClassifiedBlock]) -> list[ClassifiedBlock]:
    """Where the count starts again each time under a line that looks like a title, those are parts."""
    above_first = [
        above for above, entry in pairwise(entries) if entry.role is BlockRole.CHAPTER and entry.number == 1
    ]
    titled = all(above.is_text and is_title(above.block.text) for above in above_first)
    # The same line every time is the book's own title, repeated in each volume.
    return above_first if titled and len({above.block.text for above in above_first}) > 1 else []


def _numerals(entries: Sequence[ClassifiedBlock], *kinds: HeadingKind) -> list[ClassifiedBlock]:
    """Numeral lines still without a role, other than the items of a list."""
    return [
        entry
        for above, entry, below in with_neighbours(entries)
        if entry.kind in kinds
        and entry.role is BlockRole.PROSE
        and (entry.block.level or not (_are_items(above, entry) or _are_items(entry, below)))
    ]


def _are_items(above: ClassifiedBlock | None, below: ClassifiedBlock | None) -> bool:
    return (
        above is not None
        and below is not None
        and above.kind is below.kind
        and follows_in_count(above, below)
    )


def _counting(entries: Sequence[ClassifiedBlock], kind: HeadingKind) -> list[ClassifiedBlock]:
    found = _numerals(entries, kind)
    counting = {entry for pair in pairwise(found) if follows_in_count(*pair) for entry in pair}
    if not counting:
        return found if len(found) == 1 and _opens_only_chapter(entries, found[0]) else []
    chosen = [entry for entry in found if entry in counting or entry.block.level]
    if share_before(entries, chosen[0]) > MAX_SHARE_BEFORE_NUMERALS or _are_sections(entries, chosen):
        return []
    return chosen


def _opens_only_chapter(entries: Sequence[ClassifiedBlock], numeral: ClassifiedBlock) -> bool:
    if numeral is entries[0] and not numeral.label:
        return True
    above = entries[: entries.index(numeral)]
    opens = not any(is_prose(entry.block.text) for entry in above)
    return opens and numeral.number == 1 and not unplaced_headings(entries)


def _are_sections(entries: Sequence[ClassifiedBlock], numerals: Sequence[ClassifiedBlock]) -> bool:
    """Whether the numerals divide marked chapters, and are not the chapters themselves."""
    level = numerals[0].block.level
    outer = [entry for entry in unplaced_headings(entries) if not level or (entry.block.level or 0) < level]
    if len(outer) < 2:
        return False
    restart = numerals[0].kind is HeadingKind.NUMERAL and sum(entry.number == 1 for entry in numerals) > 1
    return not level or (restart and count_words(entries) < MIN_CHAPTER_WORDS * len(numerals))
