"""novelWriter projects: the novel's headings give its structure, and tagged notes give entities."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from xml.etree.ElementTree import Element

from kg.formats.blocks import Block
from kg.formats.inputs import Input, Parsed
from kg.formats.layout import LONGEST_NAME, tidy, to_block, to_chapter, to_scenes
from kg.formats.markdown import split_front_matter
from kg.formats.notices import notice_of
from kg.formats.paragraphs import drop_emphasis
from kg.formats.story_file import FileEntity, StoryFile
from kg.formats.structure.chapters import OPENING_TITLE
from kg.formats.trees import Tree, beside, printable
from kg.formats.xml_trees import read_xml
from kg.model.manuscript import PARAGRAPH_BREAK, ChapterText, Manuscript, SceneText, Voices
from kg.model.vocabulary import EntityType

# A part's own text up to this long is an epigraph.
MAX_EPIGRAPH_WORDS = 40

_PROJECT = ".nwx"
_TITLE, _PART, _CHAPTER, _UNNUMBERED, _SECTION = "#!", "#", "##", "##!", "####"
_SCENES = ("###", "###!")
_HEADING = re.compile(r"(#{1,3}!?|####) (.*)")
_KEYWORD = re.compile(r"@(\w+) ?:(.*)")
_SYNOPSIS = re.compile(r"% ?(?:short|synopsis) ?:(.*)", re.I)
_MARKUP = re.compile(
    r"\[(?:/?(?:b|i|s|u|m|sup|sub)|(?:footnote|field):\w+|vspace(?::\d+)?|new ?page)\]|^>>?|<<?$", re.I
)
_STRUCK_OR_MARKED = re.compile(r"(~~|==)(\S.{0,2000}?)\1")
_TYPES = {
    "CHARACTER": EntityType.CHARACTER,
    "WORLD": EntityType.LOCATION,
    "OBJECT": EntityType.ITEM,
    "ENTITY": EntityType.FACTION,
}


@dataclass(slots=True)
class _Section:
    """A heading and what stands under it. With no `mark`, the start of a document."""

    mark: str = ""
    title: str = ""
    blocks: list[Block] = field(default_factory=list)
    keywords: dict[str, str] = field(default_factory=dict)
    synopsis: str = ""


def is_novelwriter(given: Input) -> bool:
    return given.suffix == _PROJECT or given.project_file(_PROJECT) is not None


def read_novelwriter(given: Input) -> Parsed:
    tree, file = given.project(_PROJECT)
    project = _Project(tree, file)
    roots = project.children["None"]
    entities = [
        entity
        for root in roots
        if (kind := _TYPES.get(_property(root, "class")))
        for item in project.files(root)
        for section in project.sections(item)
        if (entity := _entity(section, kind))
    ]
    names = {name.casefold(): entity.name for entity in entities for name in (entity.name, *entity.aliases)}
    novels = [root for root in roots if _property(root, "class") == "NOVEL"]
    chapters: list[ChapterText] = []
    left_out: list[str] = []
    for root in novels:
        documents = [item for item in project.files(root) if _property(item, "layout") != "NOTE"]
        left_out += (_property(item, "name") for item in documents if not _is_active(item))
        sections = [section for item in filter(_is_active, documents) for section in project.sections(item)]
        book = _ChapterBuilder((_property(root, "name"),) if len(novels) > 1 else (), names, sections)
        chapters += book.chapters
        left_out += book.title_pages
    notices = notice_of(given.name, "left out title pages and inactive documents", left_out) + tree.notices
    notices += () if chapters else (f"{given.name}: the novel has no text, so there are no chapters.",)
    return Parsed((), Manuscript(tuple(chapters)), StoryFile(entities=tuple(entities)), notices)


def _property(item: Element, name: str) -> str:
    """Older projects have a child element where newer ones have an attribute."""
    return tidy(item.get(name) or item.findtext(name, ""))


def _is_active(item: Element) -> bool:
    flags = (
        item.findtext("exported"),
        *(e.get("active") or e.get("exported") for e in item.iterfind("name")),
    )
    return not any((flag or "").strip().lower() in ("no", "false") for flag in flags)


class _Project:
    def __init__(self, tree: Tree, file: str) -> None:
        self._tree = tree
        self._file = file
        root = read_xml(tree, file)
        self._replacements = {e.get("key"): e.text or "" for e in root.iterfind("settings/autoReplace/entry")}
        self.children: dict[str, list[Element]] = defaultdict(list)
        for item in root.iterfind("content/item"):
            self.children[item.get("parent") or "None"].append(item)

    def files(self, root: Element) -> Iterator[Element]:
        """In the order of the project tree. A damaged tree may loop, so each branch is taken once."""
        waiting = [root]
        while waiting:
            item = waiting.pop()
            if _property(item, "type") == "FILE":
                yield item
            waiting += reversed(self.children.pop(item.get("handle", ""), []))

    def sections(self, item: Element) -> list[_Section]:
        paths = [f"content/{item.get('handle')}{suffix}" for suffix in (".nwd", ".md")]
        path = next((path for path in paths if beside(self._file, path) in self._tree), paths[0])
        _, text = split_front_matter(self._tree.text(beside(self._file, path)))
        sections = [_Section()]
        for number, line in enumerate(map(tidy, text.split("\n")), start=1):
            current = sections[-1]
            if heading := _HEADING.fullmatch(line):
                sections.append(_Section(heading[1], self._clean(heading[2])))
            elif keyword := _KEYWORD.fullmatch(line):
                current.keywords[keyword[1].lower()] = keyword[2].strip()
            elif synopsis := _SYNOPSIS.fullmatch(line):
                current.synopsis = synopsis[1].strip()
            elif not line.startswith(("%", "@")) and (prose := self._clean(line)):
                current.blocks.append(to_block(prose, printable(path), number))
        # What stands above a title, such as the author's address, is part of its page.
        if len(sections) > 1 and sections[1].mark == _TITLE:
            above = sections.pop(0)
            sections[0].blocks[:0] = above.blocks
        return sections

    def _clean(self, text: str) -> str:
        text = re.sub(r"<(\w+)>", lambda key: self._replacements.get(key[1], key[0]), text)
        text = _MARKUP.sub("", text.replace("[br]", " "))
        return tidy(drop_emphasis(_STRUCK_OR_MARKED.sub(r"\2", text)))


def _entity(section: _Section, kind: EntityType) -> FileEntity | None:
    tag, _, shown = (part.strip()[:LONGEST_NAME] for part in section.keywords.get("tag", "").partition("|"))
    if not tag:
        return None
    # A heading may be the full name, or only "Notes".
    name = shown or (section.title[:LONGEST_NAME] if tag.casefold() in section.title.casefold() else tag)
    synopsis = PARAGRAPH_BREAK.join(filter(None, [section.synopsis, *(b.text for b in section.blocks)]))
    return FileEntity(name=name, type=kind, aliases=(tag,) if tag != name else (), synopsis=synopsis or None)


@dataclass(slots=True)
class _Chapter:
    title: str
    parts: tuple[str, ...]
    numbered: bool
    # Its heading first, then each scene's.
    sections: list[_Section]


class _ChapterBuilder:
    def __init__(self, outer: tuple[str, ...], names: dict[str, str], sections: Sequence[_Section]) -> None:
        self._outer = self._parts = outer
        self._names = names
        self._has_chapters = any(section.mark in (_CHAPTER, _UNNUMBERED) for section in sections)
        self._has_headings = any(section.mark not in ("", _TITLE) for section in sections)
        self._found: list[_Chapter] = []
        self._is_open = False
        self.title_pages: list[str] = []
        for section in sections:
            self._add(section)
        self.chapters = [self._chapter(found) for found in self._found]

    def _add(self, section: _Section) -> None:
        if section.mark in (_TITLE, _PART):
            self._add_title(section)
        elif section.mark in (_CHAPTER, _UNNUMBERED):
            self._open(section, section.title, numbered=section.mark == _CHAPTER)
        elif section.mark in _SCENES and not (self._has_chapters and self._is_open):
            self._open(section, section.title, numbered=not self._has_chapters)
        elif section.mark == _SECTION and self._is_open:
            self._found[-1].sections[-1].blocks += section.blocks
        elif self._is_open:
            self._found[-1].sections.append(section)
        elif section.blocks:
            self._open(section, OPENING_TITLE, numbered=not self._has_headings)

    def _add_title(self, section: _Section) -> None:
        is_part = section.mark == _PART
        self._parts = (*self._outer, section.title) if is_part else self._outer
        self._is_open = False
        words = sum(len(block.text.split()) for block in section.blocks)
        if words and (not self._has_headings or (is_part and words > MAX_EPIGRAPH_WORDS)):
            self._open(section, section.title, numbered=not self._has_chapters)
        elif words:
            self.title_pages.append(section.title)

    def _open(self, section: _Section, title: str, *, numbered: bool) -> None:
        self._found.append(_Chapter(title, self._parts, numbered, [section]))
        self._is_open = True

    def _chapter(self, found: _Chapter) -> ChapterText:
        usual = found.sections[0].keywords.get("pov", "")
        scenes = [scene for section in found.sections for scene in self._scenes(section, usual)]
        return to_chapter(found.title, scenes, found.parts, numbered=found.numbered)

    def _scenes(self, section: _Section, usual_viewpoint: str) -> Iterator[SceneText]:
        tag = (section.keywords.get("pov") or usual_viewpoint).partition(",")[0].strip()[:LONGEST_NAME]
        voices = Voices(viewpoint=self._names.get(tag.casefold(), tag) or None)
        title = section.title if section.mark in _SCENES else None
        planned = [SceneText("", title=title)] if title else []
        yield from (replace(scene, voices=voices) for scene in to_scenes(section.blocks, title) or planned)
