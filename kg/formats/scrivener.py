"""Scrivener 2 and 3 projects: the binder's draft folder, as it would compile."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from kg.formats.blocks import Block, Document
from kg.formats.inputs import Input, Parsed
from kg.formats.laid_out import kind_of, tidy, to_block, to_chapter, to_scenes
from kg.formats.notices import notice_of
from kg.formats.rtf import rtf_text
from kg.formats.structure.headings import Kind, parse_heading
from kg.formats.trees import Tree, beside, printable
from kg.formats.xml_trees import read_xml
from kg.model.errors import BadInputError
from kg.model.manuscript import ChapterText, Manuscript, SceneText

_BINDER = ".scrivx"
_MARKUP = re.compile(
    r"<!?\$[^<>\n]{1,100}>"  # styles and compile placeholders
    r"|\{\\Scrv_(annot|fn)\b[^{]*(?:\{(?!\\Scrv_)[^{]*){0,3}?\\end_Scrv_\1\}"  # annotations and footnotes
    r"|\{\\Scrv_ps=|\\end_Scrv_ps\}|\{\$SCRImageLink[^{}]{0,1000}\}"
)


@dataclass(frozen=True, slots=True)
class _Item:
    title: str
    is_folder: bool
    blocks: list[Block]
    children: list["_Item"]

    def walk(self) -> Iterator["_Item"]:
        yield self
        for child in self.children:
            yield from child.walk()


def is_scrivener(given: Input) -> bool:
    return given.suffix in (".scriv", _BINDER) or given.project_file(_BINDER) is not None


def read_scrivener(given: Input) -> Parsed:
    tree, binder = given.project(_BINDER)
    draft = read_xml(tree, binder).find(".//BinderItem[@Type='DraftFolder']")
    if draft is None:
        raise BadInputError(f"{tree.cite(binder)}: it has no draft folder. Open and save it in Scrivener.")
    reader = _Binder(tree, binder)
    items = reader.children(draft)
    notices = (
        notice_of(given.name, "left out what is not included in compile", reader.excluded) + tree.notices
    )
    notices += () if items else (f"{given.name}: the draft folder is empty, so there are no chapters.",)
    # A book that was never split in the binder has its headings in its text.
    if len(items) == 1 and items[0].blocks and not items[0].children:
        return Parsed((Document(tuple(items[0].blocks), items[0].title),), notices=notices)
    return Parsed(manuscript=Manuscript(tuple(_chapters(items, ()))), notices=notices)


class _Binder:
    def __init__(self, tree: Tree, file: str) -> None:
        self._tree = tree
        self._file = file
        self.excluded: list[str] = []

    def children(self, parent: Element) -> list[_Item]:
        items = []
        for element in parent.iterfind("Children/BinderItem"):
            title = tidy(element.findtext("Title", "")) or "Untitled"
            # Each item has its own tick, so an unticked folder still holds its ticked texts.
            included = element.findtext("MetaData/IncludeInCompile", "").strip() == "Yes"
            children = self.children(element)
            if included or children:
                blocks = self._blocks(element) if included else []
                items.append(_Item(title, element.get("Type") == "Folder", blocks, children))
            else:
                self.excluded.append(title)
        return items

    def _blocks(self, element: Element) -> list[Block]:
        key = element.get("UUID")
        path = f"Files/Data/{key}/content.rtf" if key else f"Files/Docs/{element.get('ID')}.rtf"
        if (file := beside(self._file, path)) not in self._tree:
            return []
        words = _MARKUP.sub("", rtf_text(self._tree.cite(file), self._tree.read(file)))
        lines = map(tidy, re.split("[\n\u2028]", words))
        return [to_block(text, printable(path), number) for number, text in enumerate(lines, start=1) if text]


def _chapters(items: Sequence[_Item], parts: tuple[str, ...]) -> Iterator[ChapterText]:
    for item in items:
        if not _is_part(item):
            yield to_chapter(item.title, [scene for each in item.walk() for scene in _scenes(each)], parts)
            continue
        if own := _scenes(item):
            yield to_chapter(item.title, own, (*parts, item.title), numbered=False)
        yield from _chapters(item.children, (*parts, item.title))


def _is_part(item: _Item) -> bool:
    """Depth says nothing, so the titles decide; failing those, a folder of folders is a part."""
    kind = kind_of(item.title)
    if kind is Kind.PART:
        return bool(item.children) or not item.blocks
    if kind is Kind.CHAPTER:
        return False
    holds_chapters = any(kind_of(below.title) is Kind.CHAPTER for below in item.walk())
    return holds_chapters or sum(child.is_folder for child in item.children) * 2 > len(item.children)


def _scenes(item: _Item) -> list[SceneText]:
    # Writers often type the heading again at the top of the text.
    first = item.blocks[0].text if item.blocks else ""
    heading = parse_heading(first)
    repeats = first == item.title or bool(heading and heading.kind is Kind.CHAPTER and not heading.name)
    return to_scenes(item.blocks[repeats:], item.title)
