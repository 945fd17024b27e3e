"""A folder of chapter files, or a zip of one."""

from pathlib import PurePath

from kg.formats import docx, odt, prose
from kg.formats.blocks import Document
from kg.formats.file_bytes import is_blank
from kg.formats.file_order import book_order, guess_notice
from kg.formats.inputs import Input, Parsed
from kg.formats.notices import first_few, notice_of
from kg.formats.trees import printable
from kg.formats.unsupported import OTHER_FORMATS, SAVE_AS_TEXT, refuse_other_format
from kg.formats.web_pages import page
from kg.model.errors import BadInputError

_CHOOSE = "Choose the folder that holds the chapters."
_CHAPTER_SUFFIXES = (*prose.TEXT_SUFFIXES, *prose.MARKDOWN_SUFFIXES, ".docx", ".odt", ".fodt")
_KINDS = ".txt, .md, .docx or .odt"
_NOT_CHAPTERS = ("readme", "license", "licence")


def is_folder(given: Input) -> bool:
    return given.is_folder or given.is_zip


def read_folder(given: Input) -> Parsed:
    refuse_other_format(given.name)
    if not is_folder(given):
        raise BadInputError(f"{given.name}: this is not a folder. Name one, or leave out the format.")
    # Beside other chapters, a web page is most likely a compiled copy of them.
    has_others = any(_is_chapter(file, _CHAPTER_SUFFIXES) for file in given.tree.files)
    suffixes = _CHAPTER_SUFFIXES if has_others else page.SUFFIXES
    documents: dict[str, Document] = {}
    notices: list[str] = []
    empty, others = [], []
    for file in given.tree.files:
        name = printable(file if given.alone else f"{PurePath(given.name).name}/{file}")
        if not _is_chapter(file, suffixes):
            others.append(name)
        elif is_blank(data := given.tree.read(file)):
            empty.append(name)
        else:
            parsed = _read_chapter(Input(name, data, guessed_encodings=given.guessed_encodings))
            documents[printable(file)] = parsed.documents[0]
            notices += parsed.notices
    if not documents:
        found = f" (only {first_few(others)})" if others else ""
        is_other = given.is_zip or any(PurePath(name).suffix.lower() in OTHER_FORMATS for name in others)
        fix = SAVE_AS_TEXT if is_other else _CHOOSE
        raise BadInputError(f"{given.name}: it holds no {_KINDS} file with text{found}. {fix}")
    notices += notice_of(given.name, f"skipped what is not a {_KINDS} chapter", others)
    notices += notice_of(given.name, "skipped what is empty", empty)
    order = book_order(documents)
    notices += (*given.tree.notices, *guess_notice(given.name, order))
    return Parsed(tuple(documents[file] for file in order.files), notices=tuple(notices))


def _is_chapter(file: str, suffixes: tuple[str, ...]) -> bool:
    return file.lower().endswith(suffixes) and PurePath(file).stem.lower() not in _NOT_CHAPTERS


def _read_chapter(given: Input) -> Parsed:
    if odt.is_odt(given):
        return odt.read_odt(given)
    if page.is_web_page(given):
        return page.read_web_page(given)
    if given.is_zip or docx.is_docx(given):
        return docx.read_docx(given)
    return prose.read_as_markdown(given) if prose.is_markdown(given) else prose.read_as_text(given)
