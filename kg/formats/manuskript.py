"""Manuskript projects: the outline as it would compile, and the character and world sheets as lore."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import PurePosixPath
from xml.etree.ElementTree import Element

from kg.formats.binders import BinderItem, to_chapters
from kg.formats.blocks import Block
from kg.formats.inputs import Input, Parsed
from kg.formats.layout import LONGEST_NAME, tidy
from kg.formats.lore.book import Lorebook, LoreEntry, can_be_name
from kg.formats.lore.entities import to_story_file
from kg.formats.lore.entity_types import named_type
from kg.formats.markdown import read_markdown
from kg.formats.notices import notice_of
from kg.formats.struck_text import StruckText
from kg.formats.trees import Tree, beside, printable
from kg.formats.web_pages.elements import parse_html
from kg.formats.web_pages.paragraphs import as_blocks, read_paragraphs
from kg.formats.xml_trees import read_xml
from kg.model.errors import BadInputError
from kg.model.manuscript import PARAGRAPH_BREAK, Manuscript
from kg.model.vocabulary import EntityType

_SUFFIX = ".msk"
_MARKERS = ("MANUSKRIPT", "VERSION")
_FOLDER_FILE = "folder.txt"
_TEXT_SUFFIXES = (".md", ".txt", ".t2t", ".html")
# A long value goes on in indented lines.
_FIELD = re.compile(r"([^\s:][^:\n]*): *(.*(?:\n[ \t].*)*)\n?")
_SUMMARIES = ("Phrase Summary", "Paragraph Summary", "Full Summary", "Notes")
_PROGRAM_FIELDS = ("Name", "ID", "Importance", "POV", "Color")
_WORLD_TEXTS = ("description", "passion", "conflict")


def is_manuskript(given: Input) -> bool:
    return given.suffix == _SUFFIX or _marker(given.tree if given.files else None) is not None


def read_manuskript(given: Input) -> Parsed:
    tree = _open(given)
    marker = _marker(tree)
    if marker is None:
        raise BadInputError(f"{given.name}: this is not a Manuskript project of 0.3 or later. Save it again.")
    project = _Project(tree, marker)
    chapters = tuple(to_chapters(project.items("outline")))
    title = tidy(_split(project.text("infos.txt"))[0].get("Title", "")) or None
    entries = (*map(_character, project.characters), *project.world())
    lore = Lorebook(tuple(entry for entry in entries if can_be_name(entry.title)))
    notices = notice_of(given.name, "left out what is not to be compiled", project.excluded) + tree.notices
    notices += project.struck.notices(given.name)
    notices += () if chapters else (f"{given.name}: the outline is empty, so there are no chapters.",)
    return Parsed((), Manuscript(chapters, title), to_story_file("Manuskript", lore), notices)


def _marker(tree: Tree | None) -> str | None:
    """The file that gives the format's version, at the project's root."""
    found = (file for file in (tree.files if tree else ()) if PurePosixPath(file).name in _MARKERS)
    sure = (f for f in found if f.endswith(_MARKERS[0]) or (tree and beside(f, "infos.txt") in tree))
    return min((file for file in sure if file.count("/") <= 2), key=len, default=None)


def _open(given: Input) -> Tree:
    """A project is one zipped .msk file, or a folder beside an .msk file of the same name."""
    if given.is_folder or given.is_zip:
        return given.tree
    if given.path is None or not given.path.with_suffix("").is_dir():
        raise BadInputError(f"{given.name}: this file alone has no text. Give the folder of the same name.")
    return given.open_folder(given.path.with_suffix(""))


def _split(text: str) -> tuple[dict[str, str], str]:
    """The fields at the top of a file, and the rest with its line numbers kept."""
    fields, end = {}, 0
    while field := _FIELD.match(text, end):
        fields[field[1].replace("_.._", ":")] = "\n".join(map(str.strip, field[2].split("\n"))).strip()
        end = field.end()
    return fields, "\n" * text.count("\n", 0, end) + text[end:]


def _character(sheet: Mapping[str, str]) -> LoreEntry:
    properties = {
        tidy(label)[:LONGEST_NAME]: value
        for label, value in sheet.items()
        if value and label not in (*_SUMMARIES, *_PROGRAM_FIELDS)
    }
    text = PARAGRAPH_BREAK.join(filter(None, map(sheet.get, _SUMMARIES)))
    return LoreEntry(_name(sheet.get("Name")), text, category=EntityType.CHARACTER, properties=properties)


def _name(written: str | None) -> str:
    return tidy(written or "")[:LONGEST_NAME]


class _Project:
    def __init__(self, tree: Tree, marker: str) -> None:
        self._tree = tree
        self._root = marker.removesuffix(PurePosixPath(marker).name)
        self._files = [file.removeprefix(self._root) for file in tree.files if file.startswith(self._root)]
        sheets = (file for file in self._files if file.startswith("characters/") and file.endswith(".txt"))
        self.characters = [_split(self.text(file))[0] for file in sheets]
        self._names = {sheet["ID"]: _name(sheet.get("Name")) for sheet in self.characters if "ID" in sheet}
        self.excluded: list[str] = []
        self.struck = StruckText()

    def text(self, file: str) -> str:
        return self._tree.text(self._root + file)

    def items(self, folder: str, viewpoint: str | None = None) -> list[BinderItem]:
        inside = (file.removeprefix(f"{folder}/") for file in self._files if file.startswith(f"{folder}/"))
        items = []
        for name, slash in dict.fromkeys(file.partition("/")[:2] for file in inside):
            if not slash and (name == _FOLDER_FILE or not name.lower().endswith(_TEXT_SUFFIXES)):
                continue
            path = f"{folder}/{name}"
            fields, text = _split(self.text(f"{path}/{_FOLDER_FILE}" if slash else path))
            title = tidy(fields.get("title", "")) or printable(PurePosixPath(name).stem)
            own = self._names.get(fields.get("POV", "")) or viewpoint
            if fields.get("compile") == "0":
                self.excluded.append(title)
            elif slash:
                items.append(BinderItem(title, True, [], self.items(path, own)))
            else:
                items.append(BinderItem(title, False, _blocks(printable(path), text, self.struck), [], own))
        return items

    def world(self) -> Iterator[LoreEntry]:
        if self.text("world.opml"):
            for body in read_xml(self._tree, f"{self._root}world.opml").iterfind("body"):
                yield from _world_entries(body, "")


def _blocks(file: str, text: str, struck: StruckText) -> list[Block]:
    is_html = file.lower().endswith(".html")
    blocks = (
        as_blocks(read_paragraphs(parse_html(file, text), struck), file)
        if is_html
        else read_markdown(file, text, struck).blocks
    )
    return [replace(block, level=None) for block in blocks]


def _world_entries(parent: Element, category: str) -> Iterator[LoreEntry]:
    """An item with no text is only a heading, or an unfilled line of the program's template."""
    for item in parent.iterfind("outline"):
        name = _name(item.get("name"))
        if text := PARAGRAPH_BREAK.join(filter(None, map(item.get, _WORLD_TEXTS))):
            yield LoreEntry(name, text, category=category)
        yield from _world_entries(item, name if named_type(name) else category)
