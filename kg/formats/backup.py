"""The backup file: a ZIP of a contents list and, for each story, its nodes as lines of JSON."""

import os
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Literal

from pydantic import BaseModel, ValidationError

from kg.model.backups import BackedUpStory, StoredNode
from kg.model.errors import BadInputError, NewerFormatError, UnavailableError
from kg.runtime import files

_CONTENTS = "loregraph-backup.json"
# A line is one node. The largest is a whole draft.
_LONGEST_LINE = 256 * 2**20
# A property's value. It cannot match within a string, where a backslash precedes every quotation mark.
_INFINITY = re.compile(rb'(?<=[a-z]":)Infinity')
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ValueError, NotImplementedError)


class _Version(BaseModel):
    format_version: int


class _Contents(_Version):
    kind: Literal["loregraph backup"] = "loregraph backup"
    stories: list[BackedUpStory]


def write_nodes(spool: IO[bytes], nodes: Iterable[StoredNode]) -> int:
    """Replace what the spool holds, and count the nodes."""
    spool.seek(0)
    spool.truncate()
    return sum(bool(spool.write(_line(node))) for node in nodes)


def _line(node: StoredNode) -> bytes:
    """An open edge's `until` is infinite. JSON has no word for that, but 1e999 is read as it."""
    return _INFINITY.sub(b"1e999", node.model_dump_json().encode()) + b"\n"


def write_backup(
    path: Path, format_version: int, stories: Iterable[tuple[BackedUpStory, IO[bytes]]]
) -> list[BackedUpStory]:
    """It holds no date, so the same stories give the same bytes. An older backup stays until it is whole."""
    contents = _Contents(format_version=format_version, stories=[])
    try:
        with files.replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
            for story, spool in stories:
                spool.seek(0)
                with archive.open(_member(_lines(len(contents.stories))), "w", force_zip64=True) as member:
                    shutil.copyfileobj(spool, member)
                contents.stories.append(story)
            archive.writestr(_member(_CONTENTS), contents.model_dump_json(indent=1))
    except OSError as error:
        raise UnavailableError(
            f"The backup could not be written to {path}: {error.strerror or error}. Nothing there was "
            "changed. Make room, or choose another place."
        ) from error
    return contents.stories


class BackupFile:
    def __init__(self, path: Path, file: IO[bytes], newest_format: int) -> None:
        self._path = path
        if not zipfile.is_zipfile(file):
            raise self._not_a_backup()
        with self._explaining_damage():
            self._archive = zipfile.ZipFile(file)
            if _CONTENTS not in self._archive.namelist():
                raise self._not_a_backup()
            with self._archive.open(_CONTENTS) as member:
                text = member.read(_LONGEST_LINE)
            if (version := _Version.model_validate_json(text).format_version) > newest_format:
                raise NewerFormatError(
                    f"{path} is in format {version}, and this Loregraph knows only up to {newest_format}. "
                    "Upgrade Loregraph."
                )
            self.stories = _Contents.model_validate_json(text).stories

    def nodes(self, story: BackedUpStory) -> Iterator[StoredNode]:
        """The story's own node comes first."""
        count = 0
        with self._explaining_damage(), self._archive.open(_lines(self.stories.index(story))) as member:
            while line := member.readline(_LONGEST_LINE):
                node = StoredNode.model_validate_json(line)
                if bool(node.key) != bool(count):
                    raise self.damaged(f'the nodes of "{story.name}" are out of order')
                count += 1
                yield node
        if not 0 < count == story.nodes:
            raise self.damaged(f'"{story.name}" has {count:,} of its {story.nodes:,} nodes')

    def damaged(self, how: str) -> BadInputError:
        return BadInputError(f"{self._path} is damaged ({how}). Nothing was restored. Use another backup.")

    def _not_a_backup(self) -> BadInputError:
        return BadInputError(
            f"{self._path} is not a whole backup. Give a file that `kg backup` made. "
            "For a manuscript or a story file, use `kg import`."
        )

    @contextmanager
    def _explaining_damage(self) -> Iterator[None]:
        try:
            yield
        except ValidationError as error:
            raise self.damaged("part of it is not as `kg backup` writes it") from error
        except (*_DAMAGE, OSError) as error:
            raise self.damaged("it does not unpack") from error


@contextmanager
def open_backup(path: Path, newest_format: int) -> Iterator[BackupFile]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise BadInputError(
            f"{path} cannot be read: {os.strerror(error.errno or 0)}. Check its name."
        ) from None
    with file:
        yield BackupFile(path, file, newest_format)


def stories_in(path: Path) -> list[BackedUpStory]:
    """What writing a backup there would replace. Any other file is refused."""
    if not path.exists():
        return []
    try:
        with zipfile.ZipFile(path) as archive, archive.open(_CONTENTS) as member:
            return _Contents.model_validate_json(member.read(_LONGEST_LINE)).stories
    except (*_DAMAGE, OSError):
        raise BadInputError(f"{path} is there already, and is not a backup. Choose another name.") from None


def _lines(index: int) -> str:
    return f"story-{index + 1}.jsonl"


def _member(name: str) -> zipfile.ZipInfo:
    member = zipfile.ZipInfo(name)
    member.compress_type = zipfile.ZIP_DEFLATED
    return member
