"""Decides, from the whole book, what each block is: a part, a chapter, a scene or prose.

A book heads its chapters in one way. The surest way that it uses wins (a label, then a numeral with
a title, a numeral, a marked heading, a line that looks like a title), and the others mark scenes.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

from kg.formats.blocks import Block
from kg.formats.headings import (
    MAX_TITLE_WORDS,
    Heading,
    Kind,
    ends_sentence,
    is_prose,
    is_title,
    parse_heading,
)
from kg.formats.title_page import is_metadata

# Headings found only by their look must begin within this share of the book.
MAX_SHARE_BEFORE_NUMERALS = 0.5
MAX_SHARE_BEFORE_TITLES = 0.2
# Under untitled outer headings, inner sections of this average length are chapters and not scenes.
MIN_CHAPTER_WORDS = 1500
# Lines under the headings are their titles if this share of the chapters has one.
MIN_TITLED_SHARE = 0.6
MIN_CHAPTERS_FOR_DOUBTFUL_TITLES = 3


class Role(Enum):
    PROSE = auto()
    BOOK_TITLE = auto()
    PART = auto()
    CHAPTER = auto()
    UNNUMBERED = auto()
    SUBTITLE = auto()  # the second line of the heading above
    SCENE = auto()
    END = auto()
    METADATA = auto()


@dataclass(slots=True)
class Entry:
    block: Block
    heading: Heading | None
    role: Role = Role.PROSE

    @property
    def kind(self) -> Kind | None:
        return self.heading.kind if self.heading else None

    @property
    def number(self) -> int | None:
        return self.heading.number if self.heading else None

    @property
    def is_text(self) -> bool:
        return self.role is Role.PROSE and not self.block.level and not self.heading


_ROLE_OF_KIND = {
    Kind.PART: Role.PART,
    Kind.CHAPTER: Role.CHAPTER,
    Kind.UNNUMBERED: Role.UNNUMBERED,
    Kind.END: Role.END,
}


def outline(blocks: Sequence[Block]) -> list[Entry]:
    entries = [_first_look(block) for block in blocks]
    for kind in (Kind.TITLED_NUMERAL, Kind.NUMERAL):
        if not _with_role(entries, Role.CHAPTER):
            _assign(_counting_headings(entries, kind), Role.CHAPTER)
    _place_other_numerals(entries)
    _place_marked_headings(entries)
    if not _with_role(entries, Role.CHAPTER):
        _assign(_title_lines(entries), Role.CHAPTER)
    if not _with_role(entries, Role.CHAPTER):
        _assign(_innermost_divisions(entries), Role.CHAPTER)
    _find_subtitles(entries)
    return entries


def _first_look(block: Block) -> Entry:
    if block.is_break:
        return Entry(block, None, Role.SCENE)
    if block.level and is_metadata(block.text):
        return Entry(block, None, Role.METADATA)
    heading = parse_heading(block.text, marked=block.level is not None)
    return Entry(block, heading, _ROLE_OF_KIND.get(heading.kind, Role.PROSE) if heading else Role.PROSE)


def _with_role(entries: Sequence[Entry], role: Role) -> list[Entry]:
    return [entry for entry in entries if entry.role is role]


def _assign(entries: Sequence[Entry], role: Role) -> None:
    for entry in entries:
        entry.role = role


def _share_before(entries: Sequence[Entry], first: Entry) -> float:
    """How much of the text comes before an entry, leaving out prefaces and prologues."""
    before, in_preface = 0, False
    for entry in entries:
        if entry is first:
            break
        in_preface = in_preface or entry.role is Role.UNNUMBERED
        before += 0 if in_preface or not is_prose(entry.block.text) else len(entry.block.text)
    return before / sum(len(entry.block.text) for entry in entries)


def _numerals(entries: Sequence[Entry], *kinds: Kind) -> list[Entry]:
    """Numeral lines still without a role, other than the items of a list."""
    in_list = set()
    for index, (above, below) in enumerate(pairwise(entries)):
        if above.kind is below.kind and above.number is not None and not above.block.level:
            in_list |= {index, index + 1}
    return [
        entry
        for index, entry in enumerate(entries)
        if entry.kind in kinds and entry.role is Role.PROSE and index not in in_list
    ]


def _counting_headings(entries: Sequence[Entry], kind: Kind) -> list[Entry]:
    """The numeral lines of one kind, if they count up through the book as chapters do."""
    found = _numerals(entries, kind)
    counting = {
        id(entry)
        for above, below in pairwise(found)
        if above.number is not None and below.number == above.number + 1
        for entry in (above, below)
    }
    if not counting:
        opens_book = found and found[0] is entries[0] and found[0].heading and not found[0].heading.label
        return found[:1] if opens_book and (len(found) == 1 or not found[0].block.level) else []
    chosen = [entry for entry in found if id(entry) in counting or entry.block.level]
    if _share_before(entries, chosen[0]) > MAX_SHARE_BEFORE_NUMERALS or _are_sections(entries, chosen):
        return []
    return chosen


def _are_sections(entries: Sequence[Entry], numerals: Sequence[Entry]) -> bool:
    """Whether the numerals divide marked chapters, and are not the chapters themselves."""
    level = numerals[0].block.level
    outer = [entry for entry in _marked(entries) if not level or (entry.block.level or 0) < level]
    restarts = sum(entry.number == 1 for entry in numerals)
    if len(outer) < 2 or any(entry is numerals[0] for entry in outer):
        return False
    bare = numerals[0].kind is Kind.NUMERAL
    return not level or (bare and restarts > 1 and _words(entries) < MIN_CHAPTER_WORDS * len(numerals))


def _place_other_numerals(entries: Sequence[Entry]) -> None:
    """A numeral that fills a gap in the chapters' count is a chapter; other bare ones part scenes."""
    candidates = {id(entry) for entry in _numerals(entries, Kind.TITLED_NUMERAL, Kind.NUMERAL)}
    upcoming = [entry.number for entry in reversed(_with_role(entries, Role.CHAPTER))]
    chapter: int | None = None
    section = 0
    for entry in entries:
        if entry.role is Role.CHAPTER:
            chapter, section = upcoming.pop(), 0
        elif id(entry) in candidates and entry.number is not None:
            if entry.number == section + 1:
                section += 1
                if entry.kind is Kind.NUMERAL and chapter is not None:
                    entry.role = Role.SCENE
            elif entry.number - 1 == chapter and upcoming[-1:] != [entry.number]:
                entry.role, chapter, section = Role.CHAPTER, entry.number, 0


def _marked(entries: Sequence[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.block.level and entry.role is Role.PROSE]


def _words(entries: Sequence[Entry]) -> int:
    return sum(entry.block.text.count(" ") + 1 for entry in entries)


def _place_marked_headings(entries: Sequence[Entry]) -> None:
    """Give a role to the marked headings whose words do not say what they are."""
    _find_book_title(entries)
    if not (marked := _marked(entries)):
        return
    chapters = _with_role(entries, Role.CHAPTER)
    levels = Counter(entry.block.level for entry in chapters if entry.block.level)
    chapter_level = levels.most_common(1)[0][0] if levels else 0 if chapters else _chapter_level(entries)
    peers = sum((entry.block.level or 0) <= chapter_level for entry in marked)
    for above, entry, below in zip([None, *entries], entries, [*entries[1:], None], strict=False):
        if not entry.block.level or entry.role is not Role.PROSE:
            continue
        if above and _lacks_name(above) and above.block.file == entry.block.file and chapters:
            entry.role = Role.SUBTITLE
        elif entry.block.level > chapter_level:
            entry.role = Role.SCENE
        elif entry.block.level < chapter_level and (not chapters or (below and not below.is_text)):
            entry.role = Role.PART
        else:
            entry.role = Role.UNNUMBERED if peers < len(chapters) and not entry.number else Role.CHAPTER


def _find_book_title(entries: Sequence[Entry]) -> None:
    """The first heading names the book if it stands above all the others, or has no text of its own."""
    headed = [entry for entry in entries if entry.block.level or entry.role is Role.CHAPTER]
    if len(headed) < 2 or headed[0].role is not Role.PROSE:
        return
    level = headed[0].block.level or 0
    alone = all((entry.block.level or level + 1) > level for entry in headed[1:])
    between = entries[entries.index(headed[0]) + 1 : entries.index(headed[1])]
    empty = headed[1].block.level == level and not any(is_prose(entry.block.text) for entry in between)
    if alone or empty:
        headed[0].role = Role.BOOK_TITLE


def _chapter_level(entries: Sequence[Entry]) -> int:
    """The outermost level, unless its headings only gather long sections, as parts do."""
    counts = Counter(entry.block.level or 0 for entry in _marked(entries))
    outer, *inner = sorted(counts)
    only_gather = not any(
        entry.block.level == outer and entry.role is Role.PROSE and below.is_text
        for entry, below in pairwise(entries)
    )
    if inner and only_gather and _words(entries) >= MIN_CHAPTER_WORDS * counts[inner[0]]:
        return inner[0]
    return outer


def _title_lines(entries: Sequence[Entry]) -> list[Entry]:
    """Unmarked lines such as "The Ford" or "MARA" that head prose all through the book."""
    found = [
        entry
        for above, entry, below in zip([None, *entries], entries, entries[1:], strict=False)
        if entry.role is Role.PROSE
        and is_title(text := entry.block.text)
        and (not ends_sentence(text) or (text.isupper() and text[-1] == "." and " " in text))
        and text[0].isalpha()
        and not is_metadata(text)
        and is_prose(below.block.text)
        and not (above and (above.role is Role.UNNUMBERED or above.block.text.endswith((",", ":"))))
    ]
    capitals = [entry for entry in found if entry.block.text.isupper()]
    found = max(capitals, [entry for entry in found if not entry.block.text.isupper()], key=len)
    return found if len(found) > 1 and _share_before(entries, found[0]) <= MAX_SHARE_BEFORE_TITLES else []


def _innermost_divisions(entries: Sequence[Entry]) -> list[Entry]:
    """In a book of nothing but parts, or nothing but letters, those are the chapters."""
    if parts := [entry for entry in _with_role(entries, Role.PART) if entry.heading]:
        label = parts[-1].heading and parts[-1].heading.label
        return [entry for entry in parts if entry.heading and entry.heading.label == label]
    return [entry for entry in entries if entry.heading and entry.heading.label == "letter"]


def _lacks_name(entry: Entry) -> bool:
    heads = entry.role in (Role.PART, Role.CHAPTER, Role.UNNUMBERED)
    return heads and entry.heading is not None and not entry.heading.name


def _find_subtitles(entries: Sequence[Entry]) -> None:
    """Take the line under "Chapter 1" as its title, where the book does that as a rule."""
    bare, titles = 0, []
    for entry, below, after in zip(entries, entries[1:], [*entries[2:], None], strict=False):
        if not _lacks_name(entry) or below.role is not Role.PROSE:
            continue
        text = below.block.text
        if entry.role is Role.PART:
            below.role = Role.SUBTITLE if is_title(text) and after and not after.is_text else Role.PROSE
            continue
        bare += 1
        unpunctuated = not ends_sentence(text) and text[-1] not in ",;" and text[0].isupper()
        short = unpunctuated and len(text.split()) <= MAX_TITLE_WORDS
        if (is_title(text) or short) and after and after.role in (Role.PROSE, Role.SCENE):
            titles.append(below)
    if len(titles) < MIN_CHAPTERS_FOR_DOUBTFUL_TITLES:
        # "Silence." may be a title, but more often it is the first sentence.
        titles = [title for title in titles if title.block.text.isupper() or title.block.text[-1] != "."]
    if len(titles) >= MIN_TITLED_SHARE * bare:
        _assign(titles, Role.SUBTITLE)
