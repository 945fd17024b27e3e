"""Blocks of any format to a manuscript: parts, chapters and scenes."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, takewhile

from kg.formats.blocks import Block, Document, to_scene
from kg.formats.notices import first_few
from kg.formats.structure.contents import find_contents
from kg.formats.structure.headings import HeadingKind, ends_sentence, parse_heading
from kg.formats.structure.outline import outline
from kg.formats.structure.roles import BlockRole, ClassifiedBlock
from kg.formats.structure.scene_files import join_scene_files
from kg.formats.structure.title_page import book_title, is_metadata, prose_start, title_from_name
from kg.model.manuscript import ChapterText, Manuscript, SceneText, Voices, viewpoint_named_by

OPENING_TITLE = "Opening"
CLOSING_TITLE = "After the end"
# These close the book, so they belong to none of its parts.
_BACK_MATTER = ("epilog", "afterword", "appendix", "glossary", "acknowledg", "about the author")
_HEADS = (BlockRole.PART, BlockRole.CHAPTER, BlockRole.UNNUMBERED, BlockRole.END)


@dataclass(slots=True)
class _Section:
    """A heading and what stands under it, or with no `head`, the start of a file."""

    file: str
    head: ClassifiedBlock | None
    title: str = ""
    # The heading and its subtitles.
    title_blocks: list[Block] = field(default_factory=list)
    body: list[ClassifiedBlock] = field(default_factory=list)

    @property
    def role(self) -> BlockRole | None:
        return self.head.role if self.head else None

    @property
    def label(self) -> str:
        if self.head and self.head.heading:
            return self.head.label
        return f"level {self.head.block.level}" if self.head else ""


def build_manuscript(documents: Sequence[Document]) -> Manuscript:
    """The chapters of one or more files, in the order given. There may be none."""
    blocks: list[Block] = []
    notices = []
    for document in documents:
        lists = list(find_contents(document.blocks))
        listed = set().union(*lists)
        blocks += (block for index, block in enumerate(document.blocks) if index not in listed)
        notices += [_left_out(document.blocks[span.start : span.stop], "a contents list") for span in lists]
    sections = _sections(outline(blocks))
    book = _ChapterBuilder(documents, sections)
    for section, following in zip(sections, [*sections[1:], None], strict=False):
        book.add(section, following)
    chapters, joined = join_scene_files(book.chapters)
    if joined:
        notices.append(f"Several files were read as the scenes of one chapter in: {first_few(joined)}.")
    return Manuscript(tuple(chapters), book.title, (*notices, *book.notices))


def _left_out(blocks: Sequence[Block], what: str) -> str:
    first, last = blocks[0], blocks[-1]
    place = f"line {first.line}" if first is last else f"lines {first.line} to {last.line}"
    return f"{first.file}, {place}: left out as {what}."


def _sections(entries: Sequence[ClassifiedBlock]) -> list[_Section]:
    sections = []
    for file, in_file in groupby(entries, key=lambda entry: entry.block.file):
        sections.append(_Section(file, None))
        for entry in in_file:
            current = sections[-1]
            if entry.role in _HEADS:
                sections.append(_Section(file, entry, entry.block.text, [entry.block]))
            elif entry.role is BlockRole.SUBTITLE:
                current.title += (" " if ends_sentence(current.title) else ": ") + entry.block.text
                current.title_blocks.append(entry.block)
            else:
                current.body.append(entry)
    return [section for section in sections if section.head or section.body]


class _ChapterBuilder:
    def __init__(self, documents: Sequence[Document], sections: Sequence[_Section]) -> None:
        self.title = documents[0].title if len(documents) == 1 else None
        self.chapters: list[ChapterText] = []
        self.notices: list[str] = []
        self._parts: dict[str, str] = {}
        self._headings_since_last_chapter: list[Block] = []
        self._is_one_file = len(documents) == 1
        self._file_titles = {d.blocks[0].file: d.title for d in documents if d.blocks}
        self._files_with_chapters = {
            section.file for section in sections if section.role is BlockRole.CHAPTER
        }
        self._files_with_headings = {
            s.file for s in sections if s.role in (BlockRole.PART, BlockRole.UNNUMBERED)
        }

    def add(self, section: _Section, following: _Section | None) -> None:
        self._headings_since_last_chapter += section.title_blocks
        if section.head is None:
            self._add_file_start(section)
        elif section.role is BlockRole.END:
            self._add_text_outside_chapters(section, CLOSING_TITLE)
        elif section.role is BlockRole.PART:
            self._enter_part(section)
            self._add_text_outside_chapters(section, section.title)
        elif self._is_part_heading(section, following):
            self._parts = {}
            self._enter_part(section)
        else:
            self._add_chapter(section, section.head)

    def _is_part_heading(self, section: _Section, following: _Section | None) -> bool:
        """Whether this is, say, an epilogue with chapters of its own, and so a part."""
        if section.role is not BlockRole.UNNUMBERED or section.body or not (following and following.head):
            return False
        restarts = following.role is BlockRole.CHAPTER and following.head.number == 1
        return bool(self.chapters) and (restarts or following.label == section.label)

    def _enter_part(self, section: _Section) -> None:
        labels = list(self._parts)
        for label in labels[labels.index(section.label) :] if section.label in labels else []:
            del self._parts[label]
        self._parts[section.label] = section.title

    def _add_chapter(self, section: _Section, head: ClassifiedBlock) -> None:
        numbered = section.role is BlockRole.CHAPTER
        if section.label.startswith(_BACK_MATTER):
            self._parts = {}
        if not self._append(section.title, section.body, numbered, head.number if numbered else None):
            place = f"{section.file}, line {head.block.line}"
            self.notices.append(f'{place}: "{section.title}" has no text, so it was left out.')

    def _add_file_start(self, section: _Section) -> None:
        has_chapters = section.file in self._files_with_chapters
        name = self._file_titles[section.file] or title_from_name(section.file)
        if has_chapters or (section.file in self._files_with_headings and not self._is_one_file):
            self._add_text_outside_chapters(section, OPENING_TITLE if not self.chapters else name)
            return
        page = list(takewhile(_is_metadata, section.body))
        body = section.body[len(page) :]
        self._take_title(page)
        if section.file in self._files_with_headings and prose_start([e.block for e in body]) == len(body):
            self._add_text_outside_chapters(section, OPENING_TITLE)
            return
        heading = parse_heading(name, marked=True)
        numbered = self._is_one_file or not (heading and heading.kind is HeadingKind.UNNUMBERED)
        self._append(name, body, numbered, heading.number if heading and numbered else None)

    def _add_text_outside_chapters(self, section: _Section, title: str) -> None:
        """Text outside any chapter: a title page is left out, and prose is an unnumbered chapter."""
        start = prose_start([entry.block for entry in section.body])
        page = section.body[:start]
        if not self.chapters and section.head is None:
            self._take_title(page)
        unused = [e.block for e in page if e.block.text not in ("", self.title) and not _is_metadata(e)]
        if unused:
            self.notices.append(_left_out(unused, "a title page"))
        self._append(title, section.body[start:], numbered=False)

    def _take_title(self, page: Sequence[ClassifiedBlock]) -> None:
        marked = next((entry.block.text for entry in page if entry.role is BlockRole.BOOK_TITLE), None)
        self.title = self.title or marked or book_title([entry.block for entry in page])

    def _append(
        self, title: str, body: Sequence[ClassifiedBlock], numbered: bool, number: int | None = None
    ) -> bool:
        parts = tuple(self._parts.values())
        headings = [
            block
            for block in self._headings_since_last_chapter
            if any(block.text in heading for heading in (*parts, title))
        ]
        if scenes := _scenes(body, headings):
            self.chapters.append(ChapterText(title, scenes, numbered, number, parts))
            self._headings_since_last_chapter = []
        return bool(scenes)


def _is_metadata(entry: ClassifiedBlock) -> bool:
    return entry.role in (BlockRole.BOOK_TITLE, BlockRole.METADATA) or (
        is_metadata(entry.block.text) and not ends_sentence(entry.block.text)
    )


def _scenes(body: Sequence[ClassifiedBlock], headings: Sequence[Block]) -> tuple[SceneText, ...]:
    """`headings` are those above the first scene."""
    scenes: list[tuple[Block | None, list[Block]]] = [(None, [])]
    for entry in body:
        if entry.role is BlockRole.SCENE:
            title, paragraphs = scenes[-1]
            named = entry.block if entry.block.text and entry.kind is not HeadingKind.NUMERAL else None
            scenes.append((named or (None if paragraphs else title), []))
        else:
            scenes[-1][1].append(entry.block)
    found: list[SceneText] = []
    viewpoint = None
    for title, paragraphs in scenes:
        # "Ann's POV" holds until the next such line.
        viewpoint = (viewpoint_named_by(title.text) if title else None) or viewpoint
        if paragraphs:
            above = [*(() if found else headings), *filter(None, [title])]
            scene = to_scene(paragraphs, title.text if title else None, above)
            found.append(replace(scene, voices=Voices(viewpoint=viewpoint)))
    return tuple(found)
