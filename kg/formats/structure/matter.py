"""Sets aside what is not story: front and back matter, a site's tags, and the author's notes."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from kg.formats.blocks import AUTHORS_NOTES, Block, Document, moved_offsets
from kg.formats.structure.authors_notes import find_notes, without_notes_inside
from kg.formats.structure.matter_finder import MatterFinder
from kg.formats.structure.matter_titles import (
    is_matter,
    is_numbered,
    matter_of,
)
from kg.formats.structure.title_page import is_story
from kg.model.manuscript import PARAGRAPH_BREAK, ChapterText, SceneText
from kg.model.text import words


class MatterFilter:
    """Removes what is not story and records its titles, except for the titles in `keep`."""

    def __init__(self, keep: Iterable[str] = ()) -> None:
        self._keep = {tuple(words(title)) for title in keep}
        self._titles: dict[str, None] = {}

    def notices(self, place: str) -> tuple[str, ...]:
        titles = ", ".join(f'"{title}"' for title in self._titles)
        advice = 'To read one as story, import with --keep "TITLE".'
        return (f"{place}: set aside as not story: {titles}. {advice}",) if titles else ()

    def from_documents(self, documents: Sequence[Document]) -> list[Document]:
        """Filter the files of one book. If no story would be left, nothing is removed."""
        book = MatterFinder(documents)
        titles = book.titles()
        if not any(is_story(b.text) and not title for b, title in zip(book.blocks, titles, strict=True)):
            titles = [None] * len(titles)
        kept: list[list[Block]] = [[] for _ in documents]
        for block, title, file in zip(book.blocks, titles, book.files, strict=True):
            if not (title and self._sets_aside(title)):
                kept[file].append(block.with_text(self._without_notes_inside(block.text)))
        return [replace(d, blocks=tuple(blocks)) for d, blocks in zip(documents, kept, strict=True)]

    def from_chapters(self, chapters: Sequence[ChapterText]) -> list[ChapterText]:
        """Filter a project's own chapters. Screenplays, chats and branching stories are left as they are."""
        if any(s.voices.speech is not None or s.links is not None for c in chapters for s in c.scenes):
            return list(chapters)
        story = [index for index, c in enumerate(chapters) if not any(map(matter_of, (*c.parts, c.title)))]
        has_labels = any(is_numbered(chapter.title) for chapter in chapters)
        kept = []
        for index, chapter in enumerate(chapters):
            text = [text for scene in chapter.scenes for text in scene.text.split(PARAGRAPH_BREAK)]
            is_outside_story = bool(story) and not story[0] < index < story[-1]
            titles = (
                t
                for t in (*chapter.parts, chapter.title)
                if is_matter(t, text, is_outside_story=is_outside_story, has_chapter_labels=has_labels)
            )
            if not (story and (title := next(titles, None)) and self._sets_aside(title)):
                kept.append(replace(chapter, scenes=tuple(map(self._without_notes, chapter.scenes))))
        return kept

    def _sets_aside(self, title: str) -> bool:
        if tuple(words(title)) in self._keep:
            return False
        self._titles[title] = None
        return True

    def _without_notes(self, scene: SceneText) -> SceneText:
        paragraphs = scene.text.split(PARAGRAPH_BREAK)
        notes = {
            index for note in find_notes(paragraphs) if self._sets_aside(AUTHORS_NOTES) for index in note
        }
        kept = {n: self._without_notes_inside(text) for n, text in enumerate(paragraphs) if n not in notes}
        lines = tuple(line for n, line in enumerate(scene.lines) if n not in notes)
        wraps = (
            moved_offsets(offsets, paragraphs[n], kept[n])
            for n, offsets in enumerate(scene.layout.wraps)
            if n in kept
        )
        layout = replace(scene.layout, wraps=tuple(wraps))
        return replace(scene, text=PARAGRAPH_BREAK.join(kept.values()), lines=lines, layout=layout)

    def _without_notes_inside(self, text: str) -> str:
        shorter = without_notes_inside(text)
        return shorter if shorter and shorter != text and self._sets_aside(AUTHORS_NOTES) else text
