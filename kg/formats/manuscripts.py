"""Files, folders and uploads of any format to one manuscript."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from kg.formats.detect import parse
from kg.formats.inputs import Input, Parsed, open_inputs
from kg.formats.structure.chapters import build_manuscript
from kg.model.errors import BadInputError
from kg.model.manuscript import Manuscript


def read_manuscript(paths: Sequence[Path]) -> Manuscript:
    """Read files in the order given, and each folder's files in natural order, as one manuscript."""
    return join_prose(", ".join(map(str, paths)), [parse(given) for given in open_inputs(paths)])


def read_manuscript_bytes(name: str, data: bytes) -> Manuscript:
    """Read an uploaded file. Its name is cited, and is never opened."""
    return join_prose(name, [parse(Input(name, data))])


def join_prose(name: str, parsed: Sequence[Parsed]) -> Manuscript:
    """The chapters and notices of them all. Entries, or a project not yet begun, may bring none."""
    books: list[Manuscript] = []
    for is_loose, run in groupby(parsed, key=lambda each: bool(each.documents)):
        if is_loose:
            books.append(build_manuscript([document for each in run for document in each.documents]))
        else:
            books += (each.manuscript for each in run if each.manuscript)
    chapters = tuple(chapter for book in books for chapter in book.chapters)
    if not chapters and any(each.documents for each in parsed):
        raise BadInputError(f"{name}: there is no prose here, only headings or markup. Add the story's text.")
    notices = [notice for each in parsed for notice in each.notices]
    notices += (notice for book in books for notice in book.notices)
    return Manuscript(chapters, books[0].title if len(books) == 1 else None, tuple(notices))
