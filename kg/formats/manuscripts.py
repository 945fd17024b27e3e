"""Files, folders and uploads of any format to one manuscript."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from kg.formats.blocks import Document
from kg.formats.detect import parse
from kg.formats.file_order import in_book_order
from kg.formats.inputs import Parsed, open_inputs
from kg.formats.scripts import with_scripted_speech
from kg.formats.single_quotes import with_opening_quotes
from kg.formats.structure.chapters import build_manuscript
from kg.formats.structure.matter import MatterFilter
from kg.model.errors import BadInputError
from kg.model.manuscript import Manuscript


def read_manuscript(paths: Sequence[Path], keep: Sequence[str] = ()) -> Manuscript:
    """Read files and folders as one manuscript."""
    return join_prose(", ".join(map(str, paths)), [parse(given) for given in open_inputs(paths)], keep)


def join_prose(name: str, parsed: Sequence[Parsed], keep: Sequence[str] = ()) -> Manuscript:
    """The chapters and notices of them all. Entries, or a project not yet begun, may bring none.

    `keep` has the titles of front and back matter that is to be read as story.
    """
    aside = MatterFilter(keep)
    books: list[Manuscript] = []
    notices = [notice for each in parsed for notice in each.notices]
    for needs_chapters, run in groupby(parsed, key=lambda each: bool(each.documents)):
        if needs_chapters:
            documents, remarks = _in_order(list(run))
            books.append(build_manuscript(aside.from_documents(documents)))
            notices += remarks
        else:
            given = (each.manuscript for each in run if each.manuscript)
            books += (replace(book, chapters=tuple(aside.from_chapters(book.chapters))) for book in given)
    chapters = tuple(chapter for book in books for chapter in book.chapters)
    if not chapters and any(each.documents for each in parsed):
        raise BadInputError(f"{name}: there is no prose here, only headings or markup. Add the story's text.")
    notices += (*(notice for book in books for notice in book.notices), *aside.notices(name))
    chapters = with_scripted_speech(with_opening_quotes(chapters))
    return Manuscript(chapters, books[0].title if len(books) == 1 else None, tuple(notices))


def _in_order(parsed: Sequence[Parsed]) -> tuple[list[Document], list[str]]:
    given = [document for each in parsed for document in each.documents]
    documents = in_book_order(given) if len(given) == len(parsed) else given
    files = ", ".join(document.blocks[0].file for document in documents if document.blocks)
    return documents, [] if documents == given else [f"The files were read in the book's order: {files}."]
