"""The outline of spoiler-safe views, without the author's working labels where they would give a secret away.

Readers of the book never see a scene's id or title, a passage's name or a file's name.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath

from kg.canon.base.outline import Outline, OutlineScene, chapter_label
from kg.canon.views.id_masks import words_in_id
from kg.canon.views.name_index import NameIndex
from kg.formats.structure.headings import CHAPTER_LABELS, PART_LABELS
from kg.model.bible import Chapter
from kg.model.ids import content_id

_STRUCTURE_WORD = re.compile(f"{CHAPTER_LABELS}|{PART_LABELS}|scene|sc|pov")
_MASK_DIGITS_IN_TITLE = 4


def scene_masks(outline: Outline, names: NameIndex) -> dict[str, str]:
    """The ids to show in place of those that spell a hidden name."""
    hidden = (s.id for s in outline.scenes if names.spells_hidden_name(s.id, [s.order], outline.routes))
    return {key: content_id("s", key) for key in hidden}


def outline_for_readers(outline: Outline, names: NameIndex, masks: Mapping[str, str]) -> Outline:
    files = _scenes_by_chapter_file(outline)

    def spells(label: str, scenes: Sequence[OutlineScene]) -> bool:
        return names.spells_hidden_name(label, [scene.order for scene in scenes], outline.routes)

    def shown_chapter(chapter: Chapter) -> Chapter:
        scenes = [outline.by_id[key] for key in chapter.scene_ids]
        first = scenes[0]
        if first.links is not None and first.id in masks and first.id.startswith(chapter.title):
            return _retitled(chapter, f"Passage {masks[first.id][-_MASK_DIGITS_IN_TITLE:]}")
        is_from_file = first.file in files and set(words_in_id(chapter.title)) <= _words_of(first.file)
        return _retitled(chapter, "") if is_from_file and spells(chapter.title, scenes) else chapter

    def is_hidden_file(file: str, scenes: Sequence[OutlineScene]) -> bool:
        """A name with words that the titles lack may say anything: "Oren is the thief.md"."""
        titles = (text or "" for s in scenes for text in (s.title, s.chapter.title, *s.chapter.parts))
        unexplained = _words_of(file).difference(*map(words_in_id, titles))
        named = names.names_in(" ".join(unexplained))
        says_more = any(not _STRUCTURE_WORD.fullmatch(word) for word in unexplained - named)
        return spells(" ".join(_words_of(file)), scenes) or (bool(named) and says_more)

    chapters = {chapter.id: shown_chapter(chapter) for chapter in outline.chapters}
    hidden_files = {file for file, scenes in files.items() if is_hidden_file(file, scenes)}
    shown = Outline(
        replace(
            scene,
            chapter=chapters[scene.chapter.id],
            file=None if scene.file in hidden_files else scene.file,
            title=None if scene.title and spells(scene.title, [scene]) else scene.title,
        )
        for scene in outline.scenes
    )
    return shown.with_ids(masks) if masks else shown


def _scenes_by_chapter_file(outline: Outline) -> dict[str, list[OutlineScene]]:
    """A book's only file is left out, since its name is the book's title."""
    files: dict[str, dict[str, list[OutlineScene]]] = defaultdict(lambda: defaultdict(list))
    for scene in outline.scenes:
        if scene.file:
            files[scene.chapter.source][scene.file].append(scene)
    found: dict[str, list[OutlineScene]] = defaultdict(list)
    for in_book in (in_book for in_book in files.values() if len(in_book) > 1):
        for file, scenes in in_book.items():
            found[file] += scenes
    return found


def _words_of(file: str | None) -> set[str]:
    path = PurePath(file or "")
    return set(words_in_id(f"{path.parent} {path.stem}".replace("_", " ")))


def _retitled(chapter: Chapter, title: str) -> Chapter:
    label = chapter_label(title, chapter.parts, chapter.number, chapter.printed_number)
    return replace(chapter, title=title, label=label)
