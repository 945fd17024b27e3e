"""The files of a folder or a zip archive, within limits. Nothing outside is read, and nothing is written."""

import io
import posixpath
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from natsort import natsort_keygen, ns

from kg.formats.decoding import decode
from kg.formats.file_bytes import MAX_BYTES, MAX_MEGABYTES, is_blank, read_file
from kg.formats.notices import notice_of
from kg.model.errors import BadInputError

MAX_ENTRIES = 50_000
MAX_FOLDER_DEPTH = 32
MAX_UNPACKED_MEGABYTES = 200

_TEMPORARY_PREFIXES = (".", "~", "#")
_TEMPORARY_SUFFIXES = ("~", ".tmp", ".bak", ".swp", ".orig", "thumbs.db", "desktop.ini", "__macosx")
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OverflowError, RuntimeError, OSError)
_ZIP_PASSWORD_FLAG = 0x1
# Python unpacks the other methods whole, however little is asked for.
_BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
natural_key = natsort_keygen(alg=ns.IGNORECASE)


class Tree:
    """Files by their path from the root, with "/" between folders."""

    def __init__(
        self,
        name: str,
        files: Mapping[str, Callable[[], bytes]],
        guessed_encodings: dict[str, str],
        links: Sequence[str] = (),
    ) -> None:
        """`text` adds to `guessed_encodings` each file that is not Unicode."""
        self.name = name
        # In natural order, without hidden and temporary files.
        self.files = sorted((file for file in files if not _is_temporary(file)), key=_order)
        self.notices = notice_of(name, "did not follow links to folders or to outside files", links)
        self._guessed_encodings = guessed_encodings
        self._exact = files
        self._folded = {_fold(file): read for file, read in files.items()}
        self._read: set[str] = set()
        self._unpacked = 0

    def __contains__(self, file: str) -> bool:
        return _fold(file) in self._folded

    def has_hidden_folder(self, name: str) -> bool:
        """Only for an archive, since a folder's hidden files are never listed."""
        return any(name in file.split("/")[:2] for file in self._exact)

    def project_file(self, suffix: str) -> str | None:
        """A file at the root, or in the one folder that holds everything, as in a zipped project."""
        depth = 1 if len({file.partition("/")[0] for file in self.files}) == 1 else 0
        found = [file for file in self.files if file.lower().endswith(suffix) and file.count("/") <= depth]
        # A sync conflict leaves a copy with a longer name.
        return min(found, key=len, default=None)

    def read(self, file: str) -> bytes:
        if file not in self:
            raise BadInputError(f"{self.name}: {file!r} is missing from it. Save or export it again.")
        data = (self._exact.get(file) or self._folded[_fold(file)])()
        self._unpacked += 0 if file in self._read else len(data)
        self._read.add(file)
        if self._unpacked > MAX_UNPACKED_MEGABYTES * 1024 * 1024:
            raise BadInputError(
                f"{self.name}: its text is over the limit of {MAX_UNPACKED_MEGABYTES} MB. Split it up."
            )
        return data

    def text(self, file: str) -> str:
        """Empty for a missing file, which is how projects keep a document with no words."""
        data = self.read(file) if file in self else b""
        text, guess = ("", None) if is_blank(data) else decode(self.cite(file), data)
        if guess:
            self._guessed_encodings[printable(file)] = guess
        return text

    def cite(self, file: str) -> str:
        """The file's name for an error message."""
        return f"{self.name}/{printable(file)}"


def beside(file: str, relative: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(file), relative))


def printable(file: str) -> str:
    """A file's name as text: composed, on one line, and without bytes that are no characters."""
    return "".join(c if c.isprintable() else " " for c in unicodedata.normalize("NFC", file))


def entries_of(folder: Path) -> list[Path]:
    """A folder's files and subfolders in natural order, without hidden and temporary ones."""
    return sorted((p for p in _children(folder) if not _is_temporary(p.name)), key=lambda p: _order(p.name))


def open_folder(folder: Path, guessed_encodings: dict[str, str]) -> Tree:
    files, links = {}, []
    root = folder.resolve()
    for count, path in enumerate(_walk(folder, depth=0), start=1):
        _check_count(str(folder), count)
        name = path.relative_to(folder).as_posix()
        if path.is_file() and (not path.is_symlink() or path.resolve().is_relative_to(root)):
            files[name] = partial(read_file, path)
        elif path.is_symlink():
            links.append(printable(name))
    return Tree(str(folder), files, guessed_encodings, links)


def open_zip(name: str, data: bytes, guessed_encodings: dict[str, str]) -> Tree:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except _ZIP_FAULTS:
        raise _damaged(name) from None
    _check_count(name, len(archive.infolist()))
    members = {member.filename.replace("\\", "/"): member for member in archive.infolist()}
    if any(file.count("/") > MAX_FOLDER_DEPTH for file in members):
        raise _too_deep(name)
    inside = (file for file in members if file and not file.endswith("/") and ".." not in file.split("/"))
    files = {file: partial(_unpack, name, archive, members[file]) for file in inside}
    return Tree(name, files, guessed_encodings)


def _unpack(name: str, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.flag_bits & _ZIP_PASSWORD_FLAG or member.compress_type not in _BOUNDED_METHODS:
        raise BadInputError(
            f"{name}: it has a password or unusual compression. Unpack it, and import what it holds."
        )
    try:
        with archive.open(member) as file:
            data = file.read(MAX_BYTES + 1)
    except _ZIP_FAULTS:
        raise _damaged(name) from None
    if len(data) > MAX_BYTES:
        raise BadInputError(
            f"{name}: {member.filename!r} unpacks to over the limit of {MAX_MEGABYTES} MB. Split it up."
        )
    return data


def _damaged(name: str) -> BadInputError:
    return BadInputError(f"{name}: the file is damaged or incomplete. Save or download it again.")


def _too_deep(name: str) -> BadInputError:
    return BadInputError(f"{name}: folders are nested over {MAX_FOLDER_DEPTH} deep. Move the files up.")


def _check_count(name: str, count: int) -> None:
    if count > MAX_ENTRIES:
        raise BadInputError(
            f"{name}: it holds over {MAX_ENTRIES:,} files. Import only the story's own folder."
        )


def _walk(folder: Path, depth: int) -> Iterator[Path]:
    if depth > MAX_FOLDER_DEPTH:
        raise _too_deep(str(folder))
    for path in _children(folder):
        if not _is_temporary(path.name):
            yield from _walk(path, depth + 1) if path.is_dir() and not path.is_symlink() else [path]


def _children(folder: Path) -> list[Path]:
    try:
        return list(folder.iterdir())
    except OSError as error:
        raise BadInputError(
            f"{folder}: cannot be listed ({error.strerror}). Check its permissions."
        ) from None


def _is_temporary(file: str) -> bool:
    parts = file.lower().split("/")
    return any(part.startswith(_TEMPORARY_PREFIXES) or part.endswith(_TEMPORARY_SUFFIXES) for part in parts)


def _order(file: str) -> list[object]:
    return [(natural_key(posixpath.splitext(part)[0]), part) for part in file.split("/")]


def _fold(file: str) -> str:
    """Projects move between systems that differ on case and on how accents are stored."""
    return unicodedata.normalize("NFC", file).casefold()
