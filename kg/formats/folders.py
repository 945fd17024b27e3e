"""A folder of chapter files."""

from collections.abc import Iterator, Sequence
from pathlib import Path, PurePath

from natsort import natsorted, ns

from kg.formats import prose
from kg.formats.blocks import Document
from kg.formats.decoding import OTHER_FORMATS, SAVE_AS_TEXT, read_file, refuse_other_format
from kg.formats.inputs import Input, Parsed
from kg.model.errors import BadInputError

MAX_NAMES_IN_NOTICE = 5

_CHOOSE = "Choose the folder that holds the chapters."
# White space and byte order marks, in UTF-8 or UTF-16.
_BLANK_BYTES = b" \t\r\n\x00\xef\xbb\xbf\xfe\xff"
_CHAPTER_SUFFIXES = (*prose.TEXT_SUFFIXES, *prose.MARKDOWN_SUFFIXES)
_NOT_CHAPTERS = ("readme", "license", "licence")
_TEMPORARY_PREFIXES = (".", "~", "#")
_TEMPORARY_SUFFIXES = ("~", ".tmp", ".bak", ".swp", ".orig", "thumbs.db", "desktop.ini", "__macosx")


def _read_chapter(given: Input) -> tuple[Document, ...]:
    return (prose.read_as_markdown if prose.is_markdown(given) else prose.read_as_text)(given).documents


def read_folder(given: Input) -> Parsed:
    if given.path is None or not given.is_folder:
        raise BadInputError(f"{given.name}: this is not a folder. Name one, or leave out the format.")
    folder = given.path
    refuse_other_format(str(folder))
    documents: list[Document] = []
    empty, others, notices = [], [], []
    for path in _files_in(folder):
        name = path.relative_to(folder if given.alone else folder.parent).as_posix()
        if (
            path.suffix.lower() not in _CHAPTER_SUFFIXES
            or path.stem.lower() in _NOT_CHAPTERS
            or not path.is_file()
        ):
            others.append(name)
        elif (data := read_file(path)).strip(_BLANK_BYTES):
            documents += _read_chapter(Input(name, data))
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
    return Parsed(tuple(documents), notices=tuple(notices))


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
