"""Which format a file is in, told from its content. A new format is one row of `FORMATS`."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from kg.formats import (
    chat,
    docx,
    epub,
    folders,
    fountain,
    manuskript,
    novelwriter,
    obsidian,
    odt,
    prose,
    scrivener,
    twine,
)
from kg.formats.decoding import encoding_notice
from kg.formats.inputs import Input, Parsed
from kg.formats.lore import cards, delimited, novelai, workbook, world_info
from kg.formats.lore.entities import as_entries
from kg.formats.story_file import is_story_file, read_story_file
from kg.formats.web_pages import page
from kg.model.errors import BadInputError
from kg.model.text import listed


@dataclass(frozen=True, slots=True)
class Format:
    """How to recognise and read one file format."""

    # As `--format` takes it.
    name: str
    # Never raises. A parser's library is imported by `read`, to keep start-up fast.
    matches: Callable[[Input], bool]
    read: Callable[[Input], Parsed]
    takes_folders: bool = False


def _is_story_file(given: Input) -> bool:
    return is_story_file(given.name, given.data)


def _read_story_file(given: Input) -> Parsed:
    return Parsed(story_file=read_story_file(given.name, given.data))


# The first that matches is taken, so specific formats come before general ones.
FORMATS = (
    Format("docx", docx.is_docx, docx.read_docx),
    Format("odt", odt.is_odt, odt.read_odt),
    Format("epub", epub.is_epub, epub.read_epub, takes_folders=True),
    Format("scrivener", scrivener.is_scrivener, scrivener.read_scrivener, takes_folders=True),
    Format("novelwriter", novelwriter.is_novelwriter, novelwriter.read_novelwriter, takes_folders=True),
    Format("manuskript", manuskript.is_manuskript, manuskript.read_manuskript, takes_folders=True),
    Format("obsidian", obsidian.is_vault, obsidian.read_vault, takes_folders=True),
    Format("twine", twine.is_published, twine.read_published),
    Format("twee", twine.is_twee, twine.read_twee, takes_folders=True),
    Format("html", page.is_web_page, page.read_web_page),
    Format("chat", chat.is_chat, chat.read_chat),
    Format("fountain", fountain.is_fountain, fountain.read_fountain),
    Format("novelai", novelai.matches, as_entries(novelai.read)),
    Format("card", cards.matches, as_entries(cards.read)),
    Format("lorebook", world_info.matches, as_entries(world_info.read)),
    Format("xlsx", workbook.matches, as_entries(workbook.read)),
    Format("folder", folders.is_folder, folders.read_folder, takes_folders=True),
    Format("csv", delimited.matches, as_entries(delimited.read)),
    Format("json", _is_story_file, _read_story_file),
    Format("markdown", prose.is_markdown, prose.read_as_markdown),
    Format("text", lambda _: True, prose.read_as_text),
)


def parse(given: Input, format: str | None = None) -> Parsed:
    """Read it in the format named, or else in the one that it is found to be in."""
    parsed = _format_of(given, format).read(given)
    return replace(parsed, notices=(*parsed.notices, *encoding_notice(given.guessed_encodings)))


def _format_of(given: Input, format: str | None) -> Format:
    usable = [row for row in FORMATS if row.takes_folders or not given.is_folder]
    if format is None:
        return next(row for row in usable if row.matches(given))
    chosen = next((row for row in FORMATS if row.name == format.strip().lower()), None)
    if chosen is None:
        names = listed(sorted(row.name for row in FORMATS), "or")
        raise BadInputError(f'There is no format called "{format}". Use {names}.')
    if chosen not in usable:
        raise BadInputError(f"{given.name}: this is a folder. Name its files, or leave out the format.")
    return chosen
