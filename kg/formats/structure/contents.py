"""Finds contents lists, whose entries look just like the headings that they point to."""

import re
from collections.abc import Iterator, Sequence

from kg.formats.blocks import Block
from kg.formats.structure.headings import Heading, HeadingKind, is_prose, parse_heading

# A list with no "Contents" above it needs this many entries in a row.
MIN_UNANNOUNCED_ENTRIES = 2
# An entry may be followed by a summary of its chapter, up to this long.
MAX_SUMMARY_WORDS = 80

_CHAPTER_KINDS = (HeadingKind.CHAPTER, HeadingKind.TITLED_NUMERAL, HeadingKind.NUMERAL)
_NUMBERED_ITEM = re.compile(r"(?:\d+|[IVXLC]+)\.[ -]")
_Key = tuple[str, int | None]


def find_contents(blocks: Sequence[Block]) -> Iterator[range]:
    """The indexes of each contents list in one file's blocks."""
    scan = _ContentsFinder(blocks)
    start = 0
    while start < len(blocks):
        if scan.headings[start] is None:
            start += 1
            continue
        stop = scan.next_prose(start)
        body = scan.body_start(start, stop)
        if entries := scan.list_within(start, body):
            yield entries
        start = stop


class _ContentsFinder:
    def __init__(self, blocks: Sequence[Block]) -> None:
        self.blocks = blocks
        self.headings = [
            parse_heading(block.text, marked=bool(block.level or _NUMBERED_ITEM.match(block.text)))
            for block in blocks
        ]
        self.keys = [_key(block, heading) for block, heading in zip(blocks, self.headings, strict=True)]
        self.last_seen = {key: index for index, key in enumerate(self.keys)}

    def next_prose(self, start: int) -> int:
        """Where the run of headings and short lines that begins at `start` ends."""
        listed: set[_Key] = set()
        announced = fresh_entry = False
        for index in range(start, len(self.blocks)):
            block, key = self.blocks[index], self.keys[index]
            if self.headings[index]:
                announced = announced or self._is(index, HeadingKind.CONTENTS)
                fresh_entry = self._is(index, *_CHAPTER_KINDS) and key not in listed and self._recurs(index)
                listed.add(key)
            elif block.level is None and is_prose(block.text):
                if not (announced and fresh_entry and len(block.text.split()) <= MAX_SUMMARY_WORDS):
                    return index
                fresh_entry = False
        return len(self.blocks)

    def body_start(self, start: int, stop: int) -> int:
        """Where, in a run, the headings of the prose that follows it begin."""
        headed = [index for index in range(start, stop) if self.headings[index] or self.blocks[index].level]
        last = headed[-1]
        if stop == len(self.blocks):
            # With no prose after it, only a marked heading can end the list.
            return next((i for i in headed[1:] if self.blocks[i].level), stop)
        if self._is(last, HeadingKind.CONTENTS) or self._ends_list(headed):
            # Only a title that the list has named can still head the prose.
            title = stop - 1
            return title if title > last and self.keys[title] in self.keys[start:title] else stop
        while len(headed) > 1 and self._leads(headed[-2], headed[-1]):
            headed.pop()
        return headed[-1]

    def list_within(self, start: int, stop: int) -> range | None:
        announced = next(
            (index for index in range(start, stop) if self._is(index, HeadingKind.CONTENTS)), None
        )
        if announced is not None:
            return range(announced, stop)
        return range(start, stop) if self._is_repeated_later(start, stop) else None

    def _is_repeated_later(self, start: int, stop: int) -> bool:
        entries = [index for index in range(start, stop) if self._is(index, *_CHAPTER_KINDS)]
        if len(entries) < MIN_UNANNOUNCED_ENTRIES or self.blocks[entries[0]].level:
            return False
        # A numbered list inside a chapter is the author's; contents come before the story.
        labelled = [self._is(index, HeadingKind.CHAPTER) for index in entries]
        early = not any(labelled) and not any(self._is(index, *_CHAPTER_KINDS) for index in range(start))
        return (all(labelled) or early) and all(self.last_seen[self.keys[index]] >= stop for index in entries)

    def _ends_list(self, headed: Sequence[int]) -> bool:
        """Whether the last heading of a run is the list's final entry."""
        last = headed[-1]
        if self.blocks[last].level or self.keys[last] == ("chapter", 1):
            return False
        label, number = self.keys[last]
        earlier = [self.keys[index] for index in headed[:-1]]
        is_next_number = number is not None and earlier[-1:] == [(label, number - 1)]
        return bool(earlier) and self._recurs(last) and (is_next_number or self.keys[last] not in earlier)

    def _leads(self, above: int, below: int) -> bool:
        """Whether two headings in a row head the same prose, as a part and its chapter do."""
        if self._is(above, HeadingKind.CONTENTS):
            return False
        # A title such as "Introduction", or a first section, under "Chapter 1".
        opens_section = self.keys[above] == ("chapter", 1) and (
            self._is(below, HeadingKind.UNNUMBERED)
            or (self._is(below, HeadingKind.NUMERAL) and self.keys[below][1] == 1)
        )
        first_part = self._is(above, HeadingKind.PART) and self.keys[above][1] == 1
        return opens_section or first_part or self.blocks[above].level is not None

    def _is(self, index: int, *kinds: HeadingKind) -> bool:
        heading = self.headings[index]
        return heading is not None and heading.kind in kinds

    def _recurs(self, index: int) -> bool:
        return self.last_seen[self.keys[index]] > index


def _key(block: Block, heading: Heading | None) -> _Key:
    """What an entry and its heading share, however differently the two are worded."""
    if heading is None:
        return re.sub(r"[\W\d]+", "", block.text[:100].casefold()), None
    return ("chapter" if heading.kind in _CHAPTER_KINDS else heading.label), heading.number
