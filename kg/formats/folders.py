"""A folder of chapter files, or a zip of one."""

from pathlib import PurePath

from kg.formats import docx, prose
from kg.formats.blocks import Document
from kg.formats.decoding import OTHER_FORMATS, SAVE_AS_TEXT, is_blank, refuse_other_format
from kg.formats.inputs import Input, Parsed
from kg.formats.notices import briefly, notice_of
from kg.formats.trees import printable
from kg.model.errors import BadInputError

_CHOOSE = "Choose the folder that holds the chapters."
_CHAPTER_SUFFIXES = (*prose.TEXT_SUFFIXES, *prose.MARKDOWN_SUFFIXES, ".docx")
_NOT_CHAPTERS = ("readme", "license", "licence")


def is_folder(given: Input) -> bool:
    return given.is_folder or given.is_zip


def read_folder(given: Input) -> Parsed:
    refuse_other_format(given.name)
    if not is_folder(given):
        raise BadInputError(f"{given.name}: this is not a folder. Name one, or leave out the format.")
    documents: list[Document] = []
    notices: list[str] = []
    empty, others = [], []
    for file in given.tree.files:
        name = printable(file if given.alone else f"{PurePath(given.name).name}/{file}")
        if not file.lower().endswith(_CHAPTER_SUFFIXES) or PurePath(file).stem.lower() in _NOT_CHAPTERS:
            others.append(name)
        elif is_blank(data := given.tree.read(file)):
            empty.append(name)
        else:
            parsed = _read_chapter(Input(name, data))
            documents += parsed.documents
            notices += parsed.notices
    if not documents:
        found = f" (only {briefly(others)})" if others else ""
        is_other = given.is_zip or any(PurePath(name).suffix.lower() in OTHER_FORMATS for name in others)
        fix = SAVE_AS_TEXT if is_other else _CHOOSE
        raise BadInputError(f"{given.name}: it holds no .txt, .md or .docx file with text{found}. {fix}")
    notices += notice_of(given.name, "skipped what is not a .txt, .md or .docx chapter", others)
    notices += notice_of(given.name, "skipped what is empty", empty)
    notices += given.tree.notices
    return Parsed(tuple(documents), notices=tuple(notices))


def _read_chapter(given: Input) -> Parsed:
    if given.is_zip or docx.is_docx(given):
        return docx.read_docx(given)
    return prose.read_as_markdown(given) if prose.is_markdown(given) else prose.read_as_text(given)
