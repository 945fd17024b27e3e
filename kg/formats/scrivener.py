"""Scrivener 2 and 3 projects: the binder's draft folder, as it would compile."""

import re
from xml.etree.ElementTree import Element

from kg.formats.binders import BinderItem, to_chapters
from kg.formats.blocks import Block, Document
from kg.formats.inputs import Input, Parsed
from kg.formats.layout import tidy, to_block
from kg.formats.notices import notice_of
from kg.formats.rtf import rtf_text
from kg.formats.struck_text import StruckText, marks_in
from kg.formats.trees import Tree, beside, printable
from kg.formats.xml_trees import read_xml
from kg.model.errors import BadInputError
from kg.model.manuscript import Manuscript

_BINDER = ".scrivx"
_MARKUP = re.compile(
    r"<!?\$[^<>\n]{1,100}>"  # styles and compile placeholders
    r"|\{\\Scrv_(annot|fn)\b[^{]*(?:\{(?!\\Scrv_)[^{]*){0,3}?\\end_Scrv_\1\}"  # annotations and footnotes
    r"|\{\\Scrv_ps=|\\end_Scrv_ps\}|\{\$SCRImageLink[^{}]{0,1000}\}"
)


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
        notice_of(given.name, "left out what is not included in compile", reader.excluded)
        + reader.struck.notices(given.name)
        + tree.notices
    )
    notices += () if items else (f"{given.name}: the draft folder is empty, so there are no chapters.",)
    # A book that was never split in the binder has its headings in its text.
    if len(items) == 1 and items[0].blocks and not items[0].children:
        return Parsed((Document(tuple(items[0].blocks), items[0].title),), notices=notices)
    return Parsed(manuscript=Manuscript(tuple(to_chapters(items))), notices=notices)


class _Binder:
    def __init__(self, tree: Tree, file: str) -> None:
        self._tree = tree
        self._file = file
        self.excluded: list[str] = []
        self.struck = StruckText()

    def children(self, parent: Element) -> list[BinderItem]:
        items = []
        for element in parent.iterfind("Children/BinderItem"):
            title = tidy(element.findtext("Title", "")) or "Untitled"
            # Each item has its own tick, so an unticked folder still holds its ticked texts.
            included = element.findtext("MetaData/IncludeInCompile", "").strip() == "Yes"
            children = self.children(element)
            if included or children:
                blocks = self._blocks(element) if included else []
                items.append(BinderItem(title, element.get("Type") == "Folder", blocks, children))
            else:
                self.excluded.append(title)
        return items

    def _blocks(self, element: Element) -> list[Block]:
        key = element.get("UUID")
        path = f"Files/Data/{key}/content.rtf" if key else f"Files/Docs/{element.get('ID')}.rtf"
        if (file := beside(self._file, path)) not in self._tree:
            return []
        words = rtf_text(self._tree.cite(file), self._tree.read(file))
        words = self.struck.remove(_MARKUP.sub(lambda markup: marks_in(markup[0]), words))
        lines = map(tidy, re.split("[\n\u2028]", words))
        return [to_block(text, printable(path), number) for number, text in enumerate(lines, start=1) if text]
