"""Files, folders and uploads to a manuscript. A new format is one reader, named in `_READERS`."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePath

from natsort import natsorted, ns

from kg.formats.blocks import Document
from kg.formats.decoding import OTHER_FORMATS, SAVE_AS_TEXT, decode, read_file, refuse_other_format
from kg.formats.markdown import looks_like_markdown, read_markdown
from kg.formats.plain_text import read_plain_text
from kg.formats.structure.chapters import build_manuscript
from kg.model.errors import BadInputError
from kg.model.manuscript import Manuscript

MAX_NAMES_IN_NOTICE = 5

_CHOOSE = "Choose the folder that holds the chapters."
# White space and byte order marks, in UTF-8 or UTF-16.
_BLANK_BYTES = b" \t\r\n\x00\xef\xbb\xbf\xfe\xff"
_NOT_CHAPTERS = ("readme", "license", "licence")
_TEMPORARY_PREFIXES = (".", "~", "#")
_TEMPORARY_SUFFIXES = ("~", ".tmp", ".bak", ".swp", ".orig", "thumbs.db", "desktop.ini", "__macosx")


def _markdown(name: str, data: bytes) -> Document:
    return read_markdown(name, decode(name, data))


def _text(name: str, data: bytes) -> Document:
    text = decode(name, data)
    return read_markdown(name, text) if looks_like_markdown(text) else read_plain_text(name, text)


_READERS: dict[str, Callable[[str, bytes], Document]] = {
    ".txt": _text,
    ".text": _text,
    ".md": _markdown,
    ".markdown": _markdown,
    ".mdown": _markdown,
}


def read_manuscript(paths: Sequence[Path]) -> Manuscript:
    """Read files in the order given, and each folder's files in natural order, as one manuscript."""
    if not paths:
        raise BadInputError("No manuscript was given. Name a text or Markdown file, or a folder of them.")
    documents: list[Document] = []
    notices: list[str] = []
    names = Counter(path.name for path in set(paths))
    for path in dict.fromkeys(paths):
        if path.is_dir():
            documents += _read_folder(path, notices, alone=len(paths) == 1)
        else:
            documents.append(_read(str(path) if names[path.name] > 1 else path.name, read_file(path)))
    return _manuscript(", ".join(map(str, paths)), documents, notices)


def read_manuscript_bytes(name: str, data: bytes) -> Manuscript:
    """Read an uploaded file. Its name gives the format, and is never opened."""
    return _manuscript(name, [_read(name, data)], [])


def _read(name: str, data: bytes) -> Document:
    return _READERS.get(PurePath(name).suffix.lower(), _text)(name, data)


def _manuscript(name: str, documents: Sequence[Document], notices: Sequence[str]) -> Manuscript:
    manuscript = build_manuscript(documents)
    if not manuscript.chapters:
        raise BadInputError(f"{name}: there is no prose here, only headings or markup. Add the story's text.")
    return replace(manuscript, notices=(*notices, *manuscript.notices))


def _read_folder(folder: Path, notices: list[str], *, alone: bool) -> list[Document]:
    refuse_other_format(str(folder))
    documents, empty, others = [], [], []
    for path in _files_in(folder):
        name = path.relative_to(folder if alone else folder.parent).as_posix()
        if path.suffix.lower() not in _READERS or path.stem.lower() in _NOT_CHAPTERS or not path.is_file():
            others.append(name)
        elif (data := read_file(path)).strip(_BLANK_BYTES):
            documents.append(_read(name, data))
        else:
            empty.append(name)
    if not documents:
        found = f" (only {_listed(others)})" if others else ""
        fix = SAVE_AS_TEXT if any(PurePath(n).suffix.lower() in OTHER_FORMATS for n in others) else _CHOOSE
        raise BadInputError(f"{folder}: the folder has no .txt or .md file with text in it{found}. {fix}")
    if others:
        notices.append(f"{folder}: skipped what is not a .txt or .md chapter: {_listed(others)}.")
    if empty:
        notices.append(f"{folder}: skipped what is empty: {_listed(empty)}.")
    return documents


def entries_of(folder: Path) -> list[Path]:
    """A folder's files and subfolders in natural order, without hidden and temporary ones."""
    try:
        children = list(folder.iterdir())
    except OSError as error:
        raise BadInputError(
            f"{folder}: cannot be listed ({error.strerror}). Check its permissions."
        ) from None
    return [
        path
        for path in natsorted(children, key=lambda child: (child.stem, child.name), alg=ns.IGNORECASE)
        if not (path.name.startswith(_TEMPORARY_PREFIXES) or path.name.lower().endswith(_TEMPORARY_SUFFIXES))
    ]


def _files_in(folder: Path) -> Iterator[Path]:
    for path in entries_of(folder):
        # A linked folder may lead back to this one.
        if path.is_dir() and not path.is_symlink():
            yield from _files_in(path)
        else:
            yield path


def _listed(names: Sequence[str]) -> str:
    more = len(names) - MAX_NAMES_IN_NOTICE
    return ", ".join(names[:MAX_NAMES_IN_NOTICE]) + (f" and {more} more" if more > 0 else "")
