"""Scrivener 2 and 3 projects: the binder's draft folder, as it would compile, and the sheets as lore."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise
from xml.etree.ElementTree import Element

from kg.formats.binders import BinderItem, to_chapters
from kg.formats.blocks import Block, Document
from kg.formats.gaps import with_breaks_at_gaps
from kg.formats.inputs import Input, Parsed
from kg.formats.layout import LONGEST_NAME, tidy, to_block
from kg.formats.lore.book import Lorebook, LoreEntry, can_be_name
from kg.formats.lore.entities import to_story_file
from kg.formats.lore.entity_types import named_type
from kg.formats.notices import notice_of
from kg.formats.rtf import rtf_text
from kg.formats.struck_text import StruckText, marks_in
from kg.formats.structure.headings import is_title
from kg.formats.trees import Tree, beside, printable
from kg.formats.xml_trees import read_xml
from kg.model.errors import BadInputError
from kg.model.manuscript import PARAGRAPH_BREAK, Manuscript
from kg.model.vocabulary import EntityType

_LINE_END = re.compile("[\n\u2028]")
_BINDER = ".scrivx"
_SHEET_TYPES = (EntityType.CHARACTER, EntityType.LOCATION)
# "Role in Story: Ferrywoman"
_FIELD = re.compile(r"((?:[^\s:]{1,30} ){0,2}[^\s:]{1,30}): (.+)")
_MARKUP = re.compile(
    r"<!?\$[^<>\n]{1,100}>"  # styles and compile placeholders
    r"|\{\\Scrv_(annot|fn)\b[^{]*(?:\{(?!\\Scrv_)[^{]*){0,3}?\\end_Scrv_\1\}"  # annotations and footnotes
    r"|\{\\Scrv_ps=|\\end_Scrv_ps\}|\{\$SCRImageLink[^{}]{0,1000}\}"
)


def is_scrivener(given: Input) -> bool:
    return given.suffix in (".scriv", _BINDER) or given.project_file(_BINDER) is not None


def read_scrivener(given: Input) -> Parsed:
    tree, binder = given.project(_BINDER)
    root = read_xml(tree, binder)
    draft = root.find(".//BinderItem[@Type='DraftFolder']")
    if draft is None:
        raise BadInputError(f"{tree.cite(binder)}: it has no draft folder. Open and save it in Scrivener.")
    reader = _Binder(tree, binder)
    items = reader.children(draft)
    sheets = tuple(_sheets(reader, root))
    lore = to_story_file("Scrivener", Lorebook(sheets)) if sheets else None
    notices = (
        notice_of(given.name, "left out what is not included in compile", reader.excluded)
        + reader.struck.notices(given.name)
        + tree.notices
    )
    notices += notice_of(given.name, "read character and place sheets as lore", [s.title for s in sheets])
    notices += () if items else (f"{given.name}: the draft folder is empty, so there are no chapters.",)
    # A book that was never split in the binder has its headings in its text.
    if len(items) == 1 and items[0].blocks and not items[0].children:
        return Parsed((Document(tuple(items[0].blocks), items[0].title),), None, lore, notices)
    return Parsed((), Manuscript(tuple(to_chapters(items))), lore, notices)


class _Binder:
    def __init__(self, tree: Tree, file: str) -> None:
        self._tree = tree
        self._file = file
        self.excluded: list[str] = []
        self.struck = StruckText()

    def children(self, parent: Element) -> list[BinderItem]:
        items = []
        for element in parent.iterfind("Children/BinderItem"):
            title = _title(element) or "Untitled"
            # Each item has its own tick, so an unticked folder still holds its ticked texts.
            included = element.findtext("MetaData/IncludeInCompile", "").strip() == "Yes"
            children = self.children(element)
            if included or children:
                blocks = self.blocks(element) if included else []
                items.append(BinderItem(title, element.get("Type") == "Folder", blocks, children))
            else:
                self.excluded.append(title)
        return items

    def blocks(self, element: Element) -> list[Block]:
        key = element.get("UUID")
        path = f"Files/Data/{key}/content.rtf" if key else f"Files/Docs/{element.get('ID')}.rtf"
        if (file := beside(self._file, path)) not in self._tree:
            return []
        words = rtf_text(self._tree.cite(file), self._tree.read(file))
        is_empty = [not line.strip() for line in _LINE_END.split(words)]
        words = self.struck.remove(_MARKUP.sub(lambda markup: marks_in(markup[0]), words))
        lines = enumerate(map(tidy, _LINE_END.split(words)), start=1)
        blocks = [to_block(text, printable(path), number) for number, text in lines if text]
        empty_above = {low.line: sum(is_empty[high.line : low.line - 1]) for high, low in pairwise(blocks)}
        return list(with_breaks_at_gaps(blocks, empty_above))


def _title(element: Element) -> str:
    return tidy(element.findtext("Title", ""))


def _sheets(reader: _Binder, root: Element) -> Iterator[LoreEntry]:
    """Without the lines that are still as their template has them."""
    key = root.findtext("TemplateFolderUUID") or root.findtext("TemplateFolderID")
    folders = [item for item in root.iter("BinderItem") if key and key in (item.get("UUID"), item.get("ID"))]
    templates = [item for folder in folders for item in folder.iter("BinderItem")]
    found = list(_sheet_items(root.iterfind("Binder/BinderItem"), None, templates))
    unfilled = {block.text for item in templates if found for block in reader.blocks(item)}
    default_titles = {"", "Untitled", *map(_title, templates)}
    for item, kind in found:
        lines = [block.text for block in reader.blocks(item) if block.text and block.text not in unfilled]
        name = _title(item)
        if name in default_titles:
            # A sheet that was never renamed has the name in its first line, unless that is unfilled too.
            first = [block.text for block in reader.blocks(item)[:1]]
            name = lines[0] if lines and lines[:1] == first and is_title(lines[0]) else ""
        if can_be_name(name):
            yield _entry(name[:LONGEST_NAME], kind, [line for line in lines if line != name])


def _sheet_items(
    items: Iterable[Element], folder_type: EntityType | None, templates: Collection[Element]
) -> Iterator[tuple[Element, EntityType]]:
    """Texts with a character's or a location's icon, or in a folder with such an icon or name."""
    for item in items:
        if item.get("Type") in ("DraftFolder", "TrashFolder") or item in templates:
            continue
        is_text = item.get("Type") == "Text"
        labels = [item.findtext("MetaData/IconFileName", "").partition(" ")[0]]
        labels += [] if is_text else _title(item).split()[-1:]
        kind = next((each for each in map(named_type, labels) if each in _SHEET_TYPES), folder_type)
        if is_text and kind:
            yield item, kind
        # What is under a sheet is a note on it, and no sheet of its own.
        yield from _sheet_items(item.iterfind("Children/BinderItem"), None if is_text else kind, templates)


def _entry(name: str, kind: EntityType, lines: Iterable[str]) -> LoreEntry:
    properties: dict[str, str] = {}
    text = []
    for line in lines:
        if (field := _FIELD.fullmatch(line)) and field[1] not in properties:
            properties[field[1]] = field[2]
        else:
            text.append(line)
    return LoreEntry(name, PARAGRAPH_BREAK.join(text), category=kind, properties=properties)
