"""The Longform plugin's projects, whose index notes give the order of scenes."""

import posixpath
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from typing import Any

from kg.formats.layout import tidy, to_chapter, to_scenes
from kg.formats.markdown import read_markdown
from kg.formats.obsidian.notes import Note, flatten
from kg.formats.struck_text import StruckText
from kg.formats.trees import Tree, beside, printable
from kg.model.manuscript import ChapterText, SceneText


@dataclass(frozen=True, slots=True)
class LongformProject:
    """One index note and its Longform settings."""

    index: Note
    settings: dict[str, Any]

    @property
    def title(self) -> str:
        return tidy(str(self.settings.get("title") or "")) or self.index.name

    @property
    def is_single(self) -> bool:
        return self.settings.get("format") == "single"

    @property
    def scene_folder(self) -> str:
        """It is relative to the index even when it starts with a slash."""
        return beside(self.index.file, str(self.settings.get("sceneFolder") or "").strip("/") or ".")

    @property
    def scenes(self) -> list[tuple[str, int, str]]:
        """(name, depth, file)"""
        listed = flatten(self.settings.get("scenes"))
        return [(tidy(name), depth, beside(f"{self.scene_folder}/", f"{name}.md")) for name, depth in listed]

    def unlisted(self, notes: Sequence[Note]) -> list[Note]:
        """The notes in its scene folder that it is not told to ignore, if it lists no scenes."""
        ignored = [name for name, _ in flatten(self.settings.get("ignoredFiles"))]
        inside = (n for n in notes if (posixpath.dirname(n.file) or ".") == self.scene_folder)
        waiting = [note for note in inside if not any(fnmatch(note.name, pattern) for pattern in ignored)]
        return [] if self.is_single or self.scenes else waiting

    def listing(self, names: Sequence[str]) -> "LongformProject":
        return replace(self, settings=self.settings | {"scenes": list(names)})


def find_projects(notes: Sequence[Note]) -> list[LongformProject]:
    indexes = ((note, note.properties.get("longform")) for note in notes)
    return [LongformProject(note, settings) for note, settings in indexes if isinstance(settings, dict)]


def read_chapters(
    tree: Tree, project: LongformProject, parts: tuple[str, ...], struck: StruckText
) -> list[ChapterText]:
    """An outermost scene is a chapter, and those indented under it are its scenes."""
    chapters: list[tuple[str, list[SceneText]]] = []
    outermost = None
    for name, depth, file in project.scenes:
        if outermost is None or depth <= outermost:
            outermost = depth
            chapters.append((name, []))
        blocks = read_markdown(printable(file), tree.text(file), struck).blocks
        # The note's own heading only repeats its name.
        scenes = to_scenes(blocks[1:] if blocks and blocks[0].level else blocks, name)
        chapters[-1][1].extend(scenes)
    return [to_chapter(name, scenes or [SceneText("", title=name)], parts) for name, scenes in chapters]
