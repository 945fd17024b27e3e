"""A project's tree of folders and texts to parts, chapters and scenes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from kg.formats.blocks import Block
from kg.formats.layout import kind_of, to_chapter, to_scenes
from kg.formats.structure.headings import HeadingKind, parse_heading
from kg.model.manuscript import ChapterText, SceneText, Voices


@dataclass(frozen=True, slots=True)
class BinderItem:
    """A folder or a text in the tree of a Scrivener or Manuskript project."""

    title: str
    is_folder: bool
    blocks: list[Block]
    children: list["BinderItem"]
    viewpoint: str | None = None

    def walk(self) -> Iterator["BinderItem"]:
        yield self
        for child in self.children:
            yield from child.walk()


def to_chapters(items: Sequence[BinderItem], parts: tuple[str, ...] = ()) -> Iterator[ChapterText]:
    for item in items:
        if not _is_part(item):
            yield to_chapter(item.title, [scene for each in item.walk() for scene in _scenes(each)], parts)
            continue
        if own := _scenes(item):
            yield to_chapter(item.title, own, (*parts, item.title), numbered=False)
        yield from to_chapters(item.children, (*parts, item.title))


def _is_part(item: BinderItem) -> bool:
    """The titles decide. If they do not, a folder of folders is a part."""
    kind = kind_of(item.title)
    if kind is HeadingKind.PART:
        return bool(item.children) or not item.blocks
    if kind is HeadingKind.CHAPTER:
        return False
    holds_chapters = any(kind_of(below.title) is HeadingKind.CHAPTER for below in item.walk())
    return holds_chapters or sum(child.is_folder for child in item.children) * 2 > len(item.children)


def _scenes(item: BinderItem) -> list[SceneText]:
    # Writers often type the heading again at the top of the text.
    first = item.blocks[0].text if item.blocks else ""
    heading = parse_heading(first)
    repeats = first == item.title or bool(
        heading and heading.kind is HeadingKind.CHAPTER and not heading.name
    )
    voices = Voices(viewpoint=item.viewpoint)
    return [replace(scene, voices=voices) for scene in to_scenes(item.blocks[repeats:], item.title)]
