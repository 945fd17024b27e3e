"""Join the files of a book that is kept one file to a scene into their chapters."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import PurePath

from kg.formats.layout import kind_of, to_chapter
from kg.formats.structure.headings import CHAPTER_LABELS, HeadingKind
from kg.formats.structure.title_page import title_from_name
from kg.judges.numbers import NUMERAL, number_of
from kg.model.manuscript import ChapterText

# A folder that is only numbered, and holds more than this, is a part.
MAX_FOLDER_WORDS = 10_000

_CHAPTER = re.compile(rf"\b(?:{CHAPTER_LABELS})\.? ?({NUMERAL}|\d+)", re.I)
_SCENE = re.compile(rf"\b(?:scene|sc)\.? ?({NUMERAL})", re.I)
# "Chapter 3.2" and "3-2 The Ford".
_TWO_NUMBERS = re.compile(rf"(?:(?:{CHAPTER_LABELS})\.? ?)?(\d{{1,3}})[.-](\d{{1,2}})\b(?![.-]\d)", re.I)


@dataclass(frozen=True, slots=True)
class _Group:
    """The chapter that a file is a scene of."""

    title: str
    # The folder or file that tells it from other chapters of the same title.
    place: PurePath


def join_scene_files(chapters: Sequence[ChapterText]) -> tuple[Sequence[ChapterText], list[str]]:
    """The chapters, and the titles of those that were made of several files."""
    uses = Counter(map(_file, chapters))
    # A file with several chapters is no scene.
    by_file = {_file(chapter): chapter for chapter in chapters if uses[_file(chapter)] == 1}
    if len(by_file) < 2:
        return chapters, []
    groups = dict(_by_folders(by_file)) or _by_names(by_file) or dict(_by_headings(by_file))
    joined, titles = [], []
    for group, run in groupby(chapters, key=lambda chapter: groups.get(_file(chapter))):
        members = list(run)
        joined += [_joined(members, group.title)] if group else members
        titles += [joined[-1].title] if group and members[1:] else []
    return joined, titles


def _by_folders(chapters: dict[PurePath, ChapterText]) -> Iterator[tuple[PurePath, _Group]]:
    """A folder is a chapter if it is named as one, if its files are named as scenes, or if it is short."""
    folders: dict[PurePath, list[PurePath]] = defaultdict(list)
    for file in chapters:
        folders[file.parent].append(file)
    for folder, files in folders.items():
        title = title_from_name(f"{folder.name}.folder")
        headed = {chapters[file].printed_number for file in files if _is_headed(chapters[file])}
        if not folder.name or len(headed) > 1 or kind_of(title) is HeadingKind.PART:
            continue
        words = sum(len(scene.text.split()) for file in files for scene in chapters[file].scenes)
        is_short = folder.name[0].isdecimal() and words <= MAX_FOLDER_WORDS and not headed
        has_scenes = all(_SCENE.match(_spaced(title_from_name(file.name))) for file in files)
        has_siblings = sum(other.parent == folder.parent and bool(other.name) for other in folders) > 1
        is_named = kind_of(title) in (HeadingKind.CHAPTER, HeadingKind.UNNUMBERED)
        if is_named or (has_siblings and (is_short or has_scenes)):
            yield from ((file, _Group(title, folder)) for file in files)


def _by_names(chapters: dict[PurePath, ChapterText]) -> dict[PurePath, _Group]:
    """Where every name gives a chapter and a scene. Dates such as "03-15" do not count from 1."""
    groups: dict[PurePath, _Group] = {}
    for file in (file for file, chapter in chapters.items() if chapter.numbered):
        chapter, scene = _chapter_and_scene(_spaced(file.stem))
        group = _Group(f"Chapter {chapter}", file.parent)
        if chapter is None or scene is None or (scene > 1 and group not in groups.values()):
            return {}
        groups[file] = group
    return groups


def _chapter_and_scene(name: str) -> tuple[int | None, int | None]:
    if (chapter := _CHAPTER.search(name)) and (scene := _SCENE.search(name)):
        return number_of(chapter[1]), number_of(scene[1])
    both = _TWO_NUMBERS.match(name)
    return (int(both[1]), int(both[2])) if both else (None, None)


def _by_headings(chapters: dict[PurePath, ChapterText]) -> Iterator[tuple[PurePath, _Group]]:
    """Files between "Chapter 3" and "Chapter 4" go on with the first."""
    numbered = [chapter for chapter in chapters.values() if chapter.numbered]
    starts = [index for index, chapter in enumerate(numbered) if _CHAPTER.match(chapter.title)]
    counts_up = [numbered[index].printed_number for index in starts] == list(range(1, len(starts) + 1))
    if not (starts and counts_up and starts[0] == 0 and starts[-1] >= len(starts)):
        return
    group = None
    for file, chapter in chapters.items():
        if _CHAPTER.match(chapter.title) or not chapter.numbered:
            group = _Group(chapter.title, file) if chapter.numbered else None
        if group:
            yield file, group


def _joined(members: Sequence[ChapterText], title: str) -> ChapterText:
    """Each file's title goes to its first scene, unless it is the chapter's heading."""
    scenes = [
        scene if index or scene.title or _is_headed(member) else replace(scene, title=member.title)
        for member in members
        for index, scene in enumerate(member.scenes)
    ]
    first = members[0]
    has_heading = _is_headed(first) and first.title != title_from_name(_file(first).name)
    return to_chapter(first.title if has_heading else title, scenes, first.parts)


def _file(chapter: ChapterText) -> PurePath:
    return PurePath(chapter.scenes[0].file or "")


def _is_headed(chapter: ChapterText) -> bool:
    return kind_of(chapter.title) is HeadingKind.CHAPTER


def _spaced(name: str) -> str:
    return re.sub(r"(?<=\d)(?=[^\W\d_])|_", " ", name)
