"""Find where front matter, back matter and notes begin and end among a book's blocks."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from kg.formats.blocks import AUTHORS_NOTES, TAGS, Block, Document
from kg.formats.structure.authors_notes import find_notes
from kg.formats.structure.headings import HeadingKind, ends_sentence, is_prose, is_title, parse_heading
from kg.formats.structure.matter_titles import (
    Matter,
    has_speech,
    is_about_the_book,
    is_legal,
    is_matter,
    is_numbered,
    matter_of,
)
from kg.formats.structure.title_page import is_story, title_from_name

# A download's first page has this many of a site's fields, within this many paragraphs.
MIN_SITE_FIELDS = 3
MAX_SITE_PARAGRAPHS = 60
# A title page and a blurb may come before the front matter, and still leave it at the front.
MAX_WORDS_BEFORE_FRONT = 80
MAX_DEDICATION_WORDS = 120

_SITE_FIELD = re.compile(
    r"\b(Rat(?:ing|ed)|Fandoms?|Warnings?|Tags|Genres?|Published|Updated|Packaged|Words|Chapters|Summary|"
    r"Category|Relationships?|Characters|Publisher|Original source|Story URL|Table of Contents URL):"
)
_STORY_LABELS = ("prolog", "epilog", "prelude", "interlude", "intermission", "coda", "letter")


def _matter_headed_by(block: Block) -> Matter | None:
    if block.level:
        return matter_of(block.text)
    kind = matter_of(block.text) if is_title(block.text) or not is_prose(block.text) else None
    # "A/N: Sorry!" is a whole note, and the story goes on under it.
    said = block.text.partition(":")[2].strip()
    is_whole_note = kind is Matter.NOTE and said and (ends_sentence(said) or not is_title(said))
    return None if is_whole_note else kind


class MatterFinder:
    """Finds the blocks of one book that are not story."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.blocks = [block for document in documents for block in document.blocks]
        # The index of each block's document.
        self.files = [file for file, document in enumerate(documents) for _ in document.blocks]
        self._names = [d.title or title_from_name(d.blocks[0].file) if d.blocks else "" for d in documents]
        self._headings = [parse_heading(block.text, marked=bool(block.level)) for block in self.blocks]
        self._matter = list(map(_matter_headed_by, self.blocks))
        self._has_chapters = any(
            heading and heading.kind is HeadingKind.CHAPTER for heading in self._headings
        )
        self._is_headed = self._has_chapters or any(block.level for block in self.blocks)

    def titles(self) -> list[str | None]:
        """For each block, the title of the matter that it is in."""
        titles = [block.aside for block in self.blocks]

        def mark(span: Iterable[int], title: str) -> None:
            for index in span:
                titles[index] = titles[index] or title

        mark(self._site_page(), TAGS)
        sections = [*self._named_files(), *self._sections()]
        candidates = {index for _, span, _ in sections for index in span}
        story = [
            index
            for index, block in enumerate(self.blocks)
            if not (titles[index] or index in candidates or block.level) and is_story(block.text)
        ]
        for title, span, is_headed in sections:
            if story and self._is_matter(title, span, is_headed, story):
                mark(span, title)
        mark(self._after_the_end(), AUTHORS_NOTES)
        prose = [
            "" if titles[index] or block.level or self._opens_story(index, numerals=False) else block.text
            for index, block in enumerate(self.blocks)
        ]
        for _, run in groupby(range(len(prose)), self.files.__getitem__):
            indexes = list(run)
            notes = find_notes([prose[index] for index in indexes])
            mark((indexes[index] for note in notes for index in note), AUTHORS_NOTES)
        return titles

    def _is_matter(self, title: str, span: range, is_headed: bool, story: Sequence[int]) -> bool:
        text = self._text(span[is_headed:])
        opens_story = next((i for i in range(span.start) if self._opens_story(i)), None) is not None
        before = self._text(i for i in story[:MAX_WORDS_BEFORE_FRONT] if i < span.start)
        is_blurb = sum(len(each.split()) for each in before) <= MAX_WORDS_BEFORE_FRONT and not has_speech(
            before
        )
        at_front = not before or (self._has_chapters and not opens_story and is_blurb)
        at_back = story[-1] < span.start
        if matter_of(title) is Matter.PREVIEW:
            return at_back and len(story) > len(text)
        # In the last chapter, a plain line such as "THANK YOU" may be a sign that somebody reads.
        is_marked = not is_headed or self.blocks[span.start].level or self._is_end(span.start - 1)
        is_outside = at_front or (at_back and bool(is_marked))
        return is_matter(title, text, is_outside_story=is_outside, has_chapter_labels=self._has_chapters)

    def _after_the_end(self) -> range:
        """What follows the last "THE END", if it addresses the book's readers."""
        end = next((i for i in reversed(range(len(self.blocks))) if self._is_end(i)), len(self.blocks))
        rest = range(end + 1, len(self.blocks))
        text = self._text(rest)
        goes_on = has_speech(text) or any(self._opens_story(i) or self.blocks[i].level for i in rest)
        return rest if is_about_the_book(text[:1]) and not goes_on else range(0)

    def _site_page(self) -> range:
        """The tags and summary that a downloader puts before the first chapter."""
        opening = range(min(len(self.blocks), MAX_SITE_PARAGRAPHS))
        stop = next((i for i in opening if self._opens_story(i) or self.files[i] != self.files[0]), None)
        fields = {i: _SITE_FIELD.findall(self.blocks[i].text) for i in opening[:stop]}
        if len({field for found in fields.values() for field in found}) < MIN_SITE_FIELDS:
            return range(0)
        listing = [index for index, found in fields.items() if found]
        if has_speech(self._text(range(listing[0]))):
            return range(0)
        heading = next((i for i in opening[listing[-1] + 1 : stop] if self.blocks[i].level), stop)
        if heading is None or has_speech(self._text(range(listing[-1] + 1, heading))):
            return range(listing[-1] + 1)
        return range(heading)

    def _named_files(self) -> Iterator[tuple[str, range, bool]]:
        """Among several files, those with no heading that are named as matter."""
        for file, run in groupby(range(len(self.blocks)), self.files.__getitem__):
            indexes = list(run)
            is_headed = self._matter[indexes[0]] or any(self._opens_story(i, numerals=False) for i in indexes)
            if len(self._names) > 1 and not is_headed and matter_of(self._names[file]):
                yield self._names[file], range(indexes[0], indexes[-1] + 1), False

    def _sections(self) -> Iterator[tuple[str, range, bool]]:
        """(the title, its blocks, whether the first of them is its heading) of each that may be matter."""
        chapter: int | None = None
        # A licence or a preview takes in the headings inside it.
        taken = range(0)
        for index, (block, kind) in enumerate(zip(self.blocks, self._matter, strict=True)):
            if chapter is not None and self.files[chapter] != self.files[index]:
                chapter = None
            if not kind or block.aside or (index in taken and kind is self._matter[taken.start]):
                chapter = index if self._opens_story(index) else chapter
                continue
            span = range(index, self._end(index, kind))
            outer = self.blocks[chapter].level if chapter is not None else None
            is_inner = bool(outer and (block.level or outer + 1) > outer) or (
                chapter == index - 1 and not block.level
            )
            if is_inner and not self._stands_apart(span, kind, chapter == index - 1):
                continue
            taken = span if kind in (Matter.LICENCE, Matter.PREVIEW) else taken
            yield block.text, span, True

    def _stands_apart(self, span: range, kind: Matter, opens_chapter: bool) -> bool:
        """Whether a lesser heading inside a chapter heads matter, and not a section of that chapter."""
        text = self._text(span[1:])
        if opens_chapter:
            return kind is Matter.NOTE and self._is_break(span.stop)
        is_own = kind in (Matter.DOUBTFUL, Matter.EXTRA) or self.blocks[span.start].text.lower().startswith(
            ("appendix", "glos")
        )
        return not is_own or is_about_the_book(text)

    def _end(self, start: int, kind: Matter) -> int:
        stop = next(
            (i for i in range(start + 1, len(self.blocks)) if self._ends(start, i, kind)), len(self.blocks)
        )
        while kind is Matter.LICENCE and stop < len(self.blocks) and self.files[stop] == self.files[start]:
            further = next(
                (i for i in range(stop + 1, len(self.blocks)) if self.blocks[i].level), len(self.blocks)
            )
            text = self._text(range(stop, further))
            if self._opens_story(stop, numerals=False) or not is_legal(text) or has_speech(text):
                break
            stop = further
        body = range(start + 1, stop)
        is_short = self.blocks[start].text.lower().startswith(("dedicat", "epigraph"))
        too_long = is_short and sum(len(text.split()) for text in self._text(body)) > MAX_DEDICATION_WORDS
        has_story = kind in (Matter.NOTE, Matter.PAGE) and has_speech(self._text(body))
        opens_chapter = kind is Matter.NOTE and start > 0 and self._opens_story(start - 1)
        # The story goes on under it, with no heading of its own.
        if too_long or has_story or opens_chapter:
            return next(
                (i for i in body[1:] if self._is_break(i)), min(start + 2, stop) if too_long else stop
            )
        return stop

    def _ends(self, start: int, index: int, kind: Matter) -> bool:
        block, own = self.blocks[index], self.blocks[start].level
        if self.files[index] != self.files[start] or (block.aside and block.level):
            return True
        if kind is Matter.PREVIEW:
            # Its own "Chapter 1" is part of it, but the next of this book's chapters is not.
            heading = self._headings[index]
            is_next = (
                heading is not None and heading.kind is HeadingKind.CHAPTER and (heading.number or 0) > 2
            )
            return is_next or (
                bool(block.level) and not self._opens_story(index) and (block.level or 0) <= (own or 0)
            )
        if block.level and (not own or block.level <= own):
            return True
        if self._matter[index] and not own:
            return True
        if self._opens_story(index, numerals=kind is not Matter.LICENCE and (not own or bool(block.level))):
            return True
        below = self.blocks[index + 1].text if index + 1 < len(self.blocks) else ""
        return not self._is_headed and index > start + 1 and is_title(block.text) and is_story(below)

    def _opens_story(self, index: int, *, numerals: bool = True) -> bool:
        heading = self._headings[index]
        if heading is None or self._matter[index] or self.blocks[index].aside:
            return False
        if heading.kind in (HeadingKind.CHAPTER, HeadingKind.PART) or heading.label.startswith(_STORY_LABELS):
            return True
        return numerals and not self._has_chapters and is_numbered(self.blocks[index].text)

    def _is_break(self, index: int) -> bool:
        return index < len(self.blocks) and self.blocks[index].is_break

    def _is_end(self, index: int) -> bool:
        heading = self._headings[index] if index >= 0 else None
        return heading is not None and heading.kind is HeadingKind.END

    def _text(self, indexes: Iterable[int]) -> list[str]:
        return [text for index in indexes if (text := self.blocks[index].text)]
