"""Save an export without overwriting the user's own files.

What each export wrote is noted in the user's data folder. A file is replaced or removed only while it is
still exactly that.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from kg.model.errors import BadInputError, ConflictError
from kg.model.ids import content_id, random_id
from kg.runtime import folders
from kg.runtime.files import sha256, write_private


@dataclass(frozen=True, slots=True)
class Export:
    """The file or the folder of files that an export format produced."""

    # The text of each file, or the bytes of a Word document, by its path in the export.
    files: Mapping[str, str | bytes]
    is_folder: bool = False

    @property
    def text(self) -> str:
        """The text of an export that is one file."""
        if self.is_folder:
            raise BadInputError("This format is a folder of files. Say where to put it: -o FOLDER")
        content = next(iter(self.files.values()))
        if isinstance(content, bytes):
            raise BadInputError("This format is not text. Say where to put it: -o FILE")
        return content

    def encoded(self) -> dict[str, bytes]:
        """The bytes of each file, by its path in the export."""
        return {name: _encoded(name, text) for name, text in self.files.items()}

    def save(self, path: str | PathLike[str]) -> list[Path]:
        """Write it as the file or folder `path`, in place of an earlier export there.

        Returns that export's files which are not in this one, but stay because they have been edited.
        """
        target = Path(path).expanduser().resolve()
        if target.exists() and target.is_dir() != self.is_folder:
            found, wanted = ("file", "folder") if self.is_folder else ("folder", "file")
            raise BadInputError(f"{path}: this is a {found}, and the export is a {wanted}. Name a {wanted}.")
        root = target if self.is_folder else target.parent
        contents = {
            _inside(root, name if self.is_folder else target.name): data
            for name, data in self.encoded().items()
        }
        try:
            return _replace_export(target, contents)
        except OSError as error:
            raise BadInputError(
                f"{error.filename or path}: cannot be written ({error.strerror}). Choose another place."
            ) from None


def _encoded(name: str, text: str | bytes) -> bytes:
    if isinstance(text, bytes):
        return text
    # Without the mark, Excel reads UTF-8 as the local code page.
    return text.encode("utf-8-sig" if name.endswith(".csv") else "utf-8")


def _inside(root: Path, name: str) -> Path:
    if not (root / name).resolve().is_relative_to(root):
        raise ConflictError(f"{root / name} leads out of {root} by a link. Export to another folder.")
    return root / name


def _replace_export(target: Path, contents: Mapping[Path, bytes]) -> list[Path]:
    record = folders.home() / "exports" / f"{content_id('export', str(target))}.json"
    before = _recorded(record)
    digests = {file: hashlib.sha256(data).hexdigest() for file, data in contents.items()}
    ours = {*before.values(), *digests.values()}

    def is_ours(file: Path) -> bool:
        return file.is_file() and not file.is_symlink() and sha256(file) in ours

    for file in contents:
        if (file.exists() or file.is_symlink()) and not is_ours(file):
            why = "has been edited since it was exported" if file in before else "was not made by an export"
            raise ConflictError(f"{file} {why}, so nothing was written. Move it away, or export elsewhere.")
    # What an earlier export held may be a spoiler in this one.
    stale = [file for file in before if file not in contents and file.exists()]
    edited = [file for file in stale if not is_ours(file)]
    _remove(file for file in stale if file not in edited)
    for file, data in contents.items():
        _write(file, data)
    record.parent.mkdir(parents=True, exist_ok=True)
    written = {file: before[file] for file in edited} | digests
    write_private(record, json.dumps({str(file): digest for file, digest in written.items()}))
    return edited


def _recorded(record: Path) -> dict[Path, str]:
    try:
        return {Path(file): digest for file, digest in json.loads(record.read_bytes()).items()}
    except (FileNotFoundError, ValueError):
        return {}


def _remove(files: Iterable[Path]) -> None:
    for file in files:
        file.unlink()
        with suppress(OSError):
            file.parent.rmdir()


def _write(file: Path, data: bytes) -> None:
    """Write atomically."""
    file.parent.mkdir(parents=True, exist_ok=True)
    partial = file.with_name(f".{random_id('export')}")
    try:
        partial.write_bytes(data)
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)
