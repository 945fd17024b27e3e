"""Parse the files, folders and uploads that are to be imported."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import Any

from kg.formats.detect import parse
from kg.formats.inputs import Input, open_inputs
from kg.formats.manuscripts import join_prose
from kg.formats.notices import notice_of
from kg.formats.story_file import StoryFile, parse_story_file, unknown_fields
from kg.formats.trees import entries_of
from kg.model.errors import BadInputError
from kg.model.ids import content_id
from kg.model.manuscript import ChapterText, Manuscript, SceneText
from kg.model.text import listed, locate

_UNNAMED = "manuscript.md"


@dataclass(slots=True)
class Incoming:
    """The parsed content of one import: chapters, and the story files that hold entries."""

    # What a new source is called if nothing else names it.
    name: str
    # Each with the source that a story file puts it in, if any.
    chapters: list[tuple[str | None, ChapterText]] = field(default_factory=list)
    files: list[tuple[str, StoryFile]] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    # Whether readers know its entries from the start. None keeps the setting of the last import.
    background: bool | None = None
    # False for a dictionary that a program built.
    is_file: bool = True
    # A digest of the folder that it is in. An upload has none.
    folder: str | None = None

    def add_manuscript(self, manuscript: Manuscript) -> "Incoming":
        self.chapters += [(None, chapter) for chapter in manuscript.chapters]
        self.notices += manuscript.notices
        return self

    def add_story_file(self, name: str, file: StoryFile) -> "Incoming":
        ids = Counter(scene.id for chapter in file.chapters for scene in chapter.scenes if scene.id)
        ids.update(scene.id for _, chapter in self.chapters for scene in chapter.scenes if scene.id)
        if repeated := next((key for key, count in ids.items() if count > 1), None):
            raise BadInputError(
                f'{name}: the scene id "{repeated}" is used twice. Give each its own, or none.'
            )
        linked = (key for chapter in file.chapters for scene in chapter.scenes for key in scene.links or ())
        if missing := next((key for key in linked if key not in ids), None):
            raise BadInputError(f'{name}: a scene links to "{missing}", which is no scene\'s id. Correct it.')
        for chapter in file.chapters:
            scenes = tuple(
                SceneText(s.text, s.file or name, s.lines, s.id, s.title, s.voices, s.links, s.layout)
                for s in chapter.scenes
            )
            # An outline's empty chapter is still a position.
            text = ChapterText(
                chapter.title or "",
                scenes or (SceneText("", name),),
                chapter.number is not None,
                chapter.printed_number,
                chapter.parts,
            )
            self.chapters.append((chapter.source, text))
        self.files.append((name, file))
        if unknown := list(dict.fromkeys(unknown_fields(file))):
            self.notices.append(
                f"{name}: left out fields that a story file does not have: {listed(unknown)}."
            )
        self.notices += notice_of(
            name, "these quotes are not in the text, and wait for it", _lost_quotes(file)
        )
        return self


def _lost_quotes(file: StoryFile) -> list[str]:
    """An export keeps an entry whose words a later draft has lost. Any other file is refused for it."""
    scenes = [scene for chapter in file.chapters for scene in chapter.scenes]
    texts, whole = {scene.id: scene.text for scene in scenes}, "\n".join(scene.text for scene in scenes)
    facts = file.facts if file.brought_by is not None else ()
    return [
        f"facts[{n}].members[{m}]"
        for n, fact in enumerate(facts)
        for m, member in enumerate(fact.members or ())
        for one in member.evidence
        if one.quote and not (locate(texts.get(one.scene, ""), one.quote) or locate(whole, one.quote))
    ]


def load_paths(paths: Sequence[Path], format: str | None = None, keep: Sequence[str] = ()) -> Incoming:
    if not paths:
        raise BadInputError("Nothing was given to import. Name a file or a folder.")
    incoming = _load(paths[0].absolute().stem, open_inputs(paths), format, keep)
    incoming.folder = content_id("folder", str(paths[0].resolve().parent))
    return incoming


def load_data(
    name: str, data: str | bytes | Mapping[str, Any], format: str | None = None, keep: Sequence[str] = ()
) -> Incoming:
    if isinstance(data, Mapping):
        # Unnamed notes get a source of their own, so that they replace no earlier notes.
        is_batch = name == _UNNAMED and not data.get("chapters")
        incoming = Incoming(
            content_id("notes", data) if is_batch else PurePath(name).stem or "manuscript", is_file=False
        )
        return incoming.add_story_file("story file", parse_story_file("story file", dict(data)))
    if isinstance(data, str):
        data = data.encode(errors="replace")
    return _load(PurePath(name).stem, [Input(name, data)], format, keep)


def _load(name: str, inputs: Sequence[Input], format: str | None, keep: Sequence[str]) -> Incoming:
    incoming = Incoming(name or "manuscript")
    parsed = [parse(given, format) for given in inputs]
    for given, each in zip(inputs, parsed, strict=True):
        if each.story_file is not None:
            incoming.add_story_file(given.name, each.story_file)
    return incoming.add_manuscript(join_prose(", ".join(given.name for given in inputs), parsed, keep))


def stories_in(folder: Path) -> list[tuple[Path, str]]:
    """Each file or subfolder, with a name for its story."""
    if not folder.is_dir():
        raise BadInputError(f"{folder}: this is not a folder. --each takes a folder with one story a file.")
    paths = entries_of(folder)
    if not paths:
        raise BadInputError(f"{folder}: the folder is empty. Choose the one that holds the stories.")
    stems = Counter(path.stem.casefold() for path in paths)
    return [(path, path.stem if stems[path.stem.casefold()] == 1 else path.name) for path in paths]
