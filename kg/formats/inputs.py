"""The input and the result of every format's reader."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePath

from kg.formats.blocks import Document
from kg.formats.decoding import decode
from kg.formats.file_bytes import read_file
from kg.formats.story_file import StoryFile
from kg.formats.trees import Tree, open_folder, open_zip
from kg.formats.unsupported import ZIP_SIGNATURE
from kg.model.errors import BadInputError
from kg.model.manuscript import Manuscript


@dataclass(frozen=True)
class Input:
    """A file, a folder or an upload."""

    # What citations and messages call it. It is never opened.
    name: str
    data: bytes = b""
    # None for an upload.
    path: Path | None = None
    # False when it is one of several, whose files must then be told apart by their folders.
    alone: bool = True
    # Filled as it and its files are read: by file, as in `Decoded.guess`.
    guessed_encodings: dict[str, str] = field(default_factory=dict, compare=False)

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    @property
    def is_folder(self) -> bool:
        return self.path is not None and self.path.is_dir()

    @property
    def is_zip(self) -> bool:
        return self.data.startswith(ZIP_SIGNATURE)

    @cached_property
    def tree(self) -> Tree:
        """For readers: the files of a folder or an archive."""
        if self.path and self.is_folder:
            return self.open_folder(self.path)
        return open_zip(self.name, self.data, self.guessed_encodings)

    @cached_property
    def files(self) -> Sequence[str]:
        """For detection: the names in `tree`, or none."""
        try:
            return self.tree.files if self.is_folder or self.is_zip else ()
        except BadInputError:
            return ()

    def project_file(self, suffix: str) -> str | None:
        return self.tree.project_file(suffix) if self.files else None

    def project(self, suffix: str) -> tuple[Tree, str]:
        """A project's files and its main one, whether the folder, a zip of it or the main file was given."""
        if self.is_folder or self.is_zip:
            if file := self.tree.project_file(suffix):
                return self.tree, file
            raise BadInputError(f"{self.name}: it has no {suffix} file. Give the project's whole folder.")
        if self.path is None:
            raise BadInputError(
                f"{self.name}: this file alone has no text. Send the project's folder, zipped."
            )
        return self.open_folder(self.path.parent), self.path.name

    def open_folder(self, folder: Path) -> Tree:
        """The folder itself, or the one that a project's main file belongs to."""
        return open_folder(folder, self.guessed_encodings)

    @cached_property
    def text(self) -> str:
        """For readers: what is not text is refused."""
        text, guess = decode(self.name, self.data)
        if guess:
            self.guessed_encodings[self.name] = guess
        return text

    @cached_property
    def text_or_empty(self) -> str:
        """For detection: the text, or nothing."""
        try:
            return self.text
        except BadInputError:
            return ""

    @cached_property
    def json(self) -> object:
        """For detection: the JSON value, or None."""
        try:
            return json.loads(self.text_or_empty)
        except (ValueError, RecursionError):
            return None


@dataclass(frozen=True, slots=True)
class Parsed:
    """What a reader found in one input."""

    # Prose whose chapters are still to be found. It joins that of the files next to it.
    documents: tuple[Document, ...] = ()
    # Prose whose format gives its chapters and scenes.
    manuscript: Manuscript | None = None
    # Entries: characters, places, facts.
    story_file: StoryFile | None = None
    notices: tuple[str, ...] = ()


def open_inputs(paths: Sequence[Path]) -> list[Input]:
    unique = list(dict.fromkeys(paths))
    names = Counter(path.name for path in unique)
    return [
        Input(str(path), path=path, alone=len(unique) == 1)
        if path.is_dir()
        else Input(str(path) if names[path.name] > 1 else path.name, read_file(path), path, len(unique) == 1)
        for path in unique
    ]
