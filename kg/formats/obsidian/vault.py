"""Sort a vault's notes into the manuscript and the entities."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import replace

from kg.formats.blocks import Document
from kg.formats.file_order import book_order, guess_notice
from kg.formats.inputs import Input, Parsed
from kg.formats.layout import kind_of
from kg.formats.lore.entity_types import named_type
from kg.formats.markdown import read_markdown
from kg.formats.notices import notice_of
from kg.formats.obsidian.entities import ALIAS_KEYS, TYPE_KEYS, declared_type, to_story_file
from kg.formats.obsidian.longform import LongformProject, find_projects, read_chapters
from kg.formats.obsidian.notes import Note
from kg.formats.struck_text import StruckText
from kg.formats.structure.chapters import build_manuscript
from kg.formats.structure.headings import HeadingKind
from kg.formats.trees import Tree, printable
from kg.model.errors import BadInputError
from kg.model.manuscript import ChapterText, Manuscript
from kg.model.text import counted

# A folder with no sign of Obsidian's own is a vault if this share of its notes describe or link to things.
MIN_NOTE_SHARE = 0.5
# A note with no type and this many lines of dialogue is a chapter.
MIN_DIALOGUE_LINES = 4

_SETTINGS = ".obsidian"
_INDEX = re.compile(r"\A\s*---[ \t]*\n(?:(?!---).*\n){0,200}?longform:")
_PROSE_FOLDER = re.compile(r"[\W\d_]*(?:manuscript|chapters|scenes|drafts?)", re.I)
_TEMPLATE_FOLDER = re.compile(r"(?:\b|_)templates?\b", re.I)
_CHAPTER_NAME = re.compile(r"\d{1,3}(?!\w)|(?:prologue|epilogue|interlude|scene ?\d)", re.I)
_DIALOGUE = re.compile(r'^["“‘].*[,.!?…—]["”’]', re.M)
# Daily notes and drawings.
_NOT_STORY = re.compile(r"(?:^|/)\d{4}-\d\d-\d\d\.md$|\.excalidraw\.md$")


def is_vault(given: Input) -> bool:
    if not given.files:
        return bool(_INDEX.match(given.text_or_empty)) and "sceneFolder" in given.text_or_empty
    try:
        notes = _notes(given.tree)
    except BadInputError:
        return False
    if any(_INDEX.match(note.text) for note in notes):
        return True
    try:
        about = [note for note in notes if not _is_chapter(note)]
    except BadInputError:
        # Reading it as a vault names the note whose front matter is at fault.
        return True
    if given.tree.has_hidden_folder(_SETTINGS) or (given.path and (given.path / _SETTINGS).is_dir()):
        return bool(about)
    described = sum(_is_described(note) or any(note.links()) for note in about)
    return bool(about) and described >= MIN_NOTE_SHARE * len(about)


def read_vault(given: Input) -> Parsed:
    tree, index = _open(given)
    notes = _notes(tree)
    projects, remarks_on_order = _with_scenes(given.name, find_projects(notes), notes)
    chosen = _one_draft_each([p for p in projects if index in (None, p.index.file)])
    if index and not chosen:
        raise BadInputError(f"{given.name}: its Longform settings cannot be read. Fix its front matter.")
    in_projects = {file.casefold() for p in projects for file in (p.index.file, *(s[2] for s in p.scenes))}
    others = [note for note in notes if note.file.casefold() not in in_projects]
    struck = StruckText()
    documents = {} if chosen else _documents(list(filter(_is_chapter, others)), struck)
    manuscript = _from_projects(tree, chosen, struck) if chosen else None
    chapters = manuscript.chapters if manuscript else ()
    prose = " ".join(scene.text for chapter in chapters for scene in chapter.scenes)
    entities = [n for n in others if not _is_chapter(n) and not _is_stray_file(n, projects, prose)]
    has_chapters = bool(chapters or documents)
    if not (entities or has_chapters):
        raise BadInputError(f"{given.name}: the vault has no notes or scenes to read. Choose another folder.")
    used = {note.file for note in entities}
    remarks = {
        "left out other drafts (to read one, import its index)": [
            p.index for p in projects if p not in chosen
        ],
        "left out notes that Longform does not list": [n for n in others if chosen and n.file not in used],
        "ignored front matter that is not plain, valid YAML": [n for n in notes if n.is_malformed],
    }
    notices = [n for what, about in remarks.items() for n in notice_of(given.name, what, _names(about))]
    missing = [name for project in chosen for name, _, file in project.scenes if file not in tree]
    notices += (*notice_of(given.name, "Longform lists scenes that are missing", missing), *tree.notices)
    if not has_chapters:
        count = counted(len(entities), "note")
        notices.append(f"{given.name}: read {count} as entities. If they are chapters, use --format folder.")
    order = book_order(documents)
    notices += (*struck.notices(given.name), *remarks_on_order, *guess_notice(given.name, order))
    ordered = tuple(documents[file] for file in order.files)
    return Parsed(ordered, manuscript, to_story_file(entities), tuple(notices))


def _with_scenes(
    place: str, projects: Sequence[LongformProject], notes: Sequence[Note]
) -> tuple[list[LongformProject], list[str]]:
    """A project that lists no scenes yet takes the notes beside it, apart from those that describe things."""
    indexes = {project.index.file for project in projects}
    filled, notices = [], []
    for project in projects:
        found = [n for n in project.unlisted(notes) if n.file not in indexes and not _is_described(n)]
        names = {printable(note.file): note.name for note in found}
        scenes = [names[file] for file in book_order(_documents(found, StruckText())).files]
        filled.append(project.listing(scenes) if scenes else project)
        if scenes:
            notices.append(
                f"{place}: Longform lists no scenes, so these were read, in this order: {', '.join(scenes)}."
            )
    return filled, notices


def _open(given: Input) -> tuple[Tree, str | None]:
    """The notes, and the one index to read if that is what was given."""
    if given.is_folder or given.is_zip:
        return given.tree, None
    if given.path is None:
        raise BadInputError(f"{given.name}: a note alone has no scenes. Send the vault's folder, zipped.")
    return given.open_folder(given.path.parent), given.path.name


def _notes(tree: Tree) -> list[Note]:
    files = (file for file in tree.files if file.lower().endswith(".md") and not _NOT_STORY.search(file))
    notes = (Note(f, tree.text(f)) for f in files if not _TEMPLATE_FOLDER.search(posixpath.dirname(f)))
    return [note for note in notes if not _is_board_or_blank(note)]


def _is_board_or_blank(note: Note) -> bool:
    """A task board, or a note that was opened and never written."""
    is_board = bool(re.search(r"^kanban-plugin:", note.text[:200], re.M))
    return is_board or (not note.text and bool(re.fullmatch(r"Untitled(?: \d+)?", note.name)))


def _names(notes: Sequence[Note]) -> list[str]:
    return [printable(note.file) for note in notes]


def _is_described(note: Note) -> bool:
    return bool(note.values(*ALIAS_KEYS) or declared_type(note))


def _is_chapter(note: Note) -> bool:
    labels = {label.lstrip("#").lower() for label in (*note.values(*TYPE_KEYS), *note.tags)}
    if labels & {"chapter", "scene"} or any(map(_PROSE_FOLDER.fullmatch, note.folders)):
        return True
    if _is_described(note) or any(map(named_type, note.folders)):
        return False
    name = re.sub("[_-]", " ", note.name)
    has_dialogue = len(_DIALOGUE.findall(note.text)) >= MIN_DIALOGUE_LINES
    return has_dialogue or bool(_CHAPTER_NAME.match(name)) or kind_of(name) is HeadingKind.CHAPTER


def _is_stray_file(note: Note, projects: Sequence[LongformProject], prose: str) -> bool:
    """A compiled copy or a scrap in a project's folder: it has no type, and the story never names it."""
    folders = {
        folder for p in projects for folder in (p.scene_folder, posixpath.dirname(p.index.file) or ".")
    }
    is_named = note.name[:1].isupper() and note.name in prose
    return (posixpath.dirname(note.file) or ".") in folders and not (_is_described(note) or is_named)


def _one_draft_each(projects: Sequence[LongformProject]) -> list[LongformProject]:
    """Indexes that share a title are drafts of one work, and the last by name is taken as the latest."""
    return list({project.title: project for project in projects}.values())


def _from_projects(tree: Tree, projects: Sequence[LongformProject], struck: StruckText) -> Manuscript:
    chapters: list[ChapterText] = []
    for project in projects:
        parts = (project.title,) if len(projects) > 1 else ()
        if project.is_single:
            book = build_manuscript(list(_documents([project.index], struck).values()))
            chapters += (replace(c, parts=(*parts, *c.parts)) for c in book.chapters)
        else:
            chapters += read_chapters(tree, project, parts, struck)
    return Manuscript(tuple(chapters), projects[0].title if len(projects) == 1 else None)


def _documents(notes: Sequence[Note], struck: StruckText) -> dict[str, Document]:
    """Of the notes that have any text."""
    documents = (read_markdown(printable(note.file), note.text, struck) for note in notes)
    return {document.blocks[0].file: document for document in documents if document.blocks}
