"""Fountain screenplays. Each scene is a chapter, sections are parts, and cues give the speakers.

The published parsers drop the line numbers that citations need.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from kg.formats.cues import as_name
from kg.formats.inputs import Input, Parsed
from kg.formats.layout import MarkedParagraph, attributed_scene
from kg.formats.markdown import without_comments
from kg.formats.paragraphs import SourceLine, drop_emphasis, split_lines
from kg.formats.structure.chapters import OPENING_TITLE
from kg.formats.structure.headings import ends_sentence
from kg.model.errors import BadInputError
from kg.model.manuscript import ChapterText, Manuscript

# A file of another name is a screenplay if a scene heading comes this early, and it has this many cues.
OPENING_PARAGRAPHS = 10
MIN_CUES = 2

_SUFFIXES = (".fountain", ".spmd")
_HEADING = re.compile(r"(?:INT|EXT|EST|INT\.?/EXT|EXT\.?/INT|I/E)[. ]|\.(?=[^\W_])", re.I)
_CAPITAL_HEADING = re.compile(r"^[ \t]*(?:INT|EXT|INT\.?/EXT|I/E)\. ", re.M)
_SCENE_NUMBER = re.compile(r" ?#[\w.-]{1,20}#$")
_SECTION = re.compile(r"(#+) ?(.*)")
_TITLE_KEY = re.compile(
    r"(title|credit|authors?|source|draft date|date|contact|copyright|notes|revision|format|"
    r"series|episode|writers?|written by): ?(.*)",
    re.I,
)
_ANY_KEY = re.compile(r"([^\W\d_][\w /#'’.-]{0,40}): ?(.*)")
_TRANSITION = re.compile(r">.*[^<]|[^a-z]*TO:|FADE (?:IN|OUT|TO BLACK)[.:]?")
_BRACKETED = re.compile(r"(\([^()]{0,200}\))")
# Two spaces on an otherwise empty line keep a speech going.
_KEPT_BLANK = re.compile(r"(?<=\S)\n  (?=\n[^\n]*[a-z])")
_ACTION_MARKS = re.compile(r"^[!~]|^> ?| ?<$")
_ESCAPE = re.compile(r"\\([*_])")
_KEPT_BLANK_MARK = "~"


@dataclass(slots=True)
class _Scene:
    heading: str | None
    parts: tuple[str, ...]
    passages: list[MarkedParagraph] = field(default_factory=list)


def is_fountain(given: Input) -> bool:
    if given.suffix in _SUFFIXES:
        return True
    if not _CAPITAL_HEADING.search(given.text_or_empty):
        return False
    paragraphs = list(_paragraphs(given.text_or_empty))
    # A novel may quote a page of a script, but it does not open with one.
    opens = any(_heading(lines[0].text) for lines in paragraphs[:OPENING_PARAGRAPHS])
    return opens and sum(map(_is_dialogue, paragraphs)) >= MIN_CUES


def read_fountain(given: Input) -> Parsed:
    paragraphs = list(_paragraphs(given.text))
    title = _title(_take_title_page(paragraphs))
    scenes = [scene for scene in _scenes(paragraphs) if scene.heading or scene.passages]
    if not scenes:
        raise BadInputError(f"{given.name}: the screenplay has no scenes or text. Add the story's text.")
    chapters = tuple(
        ChapterText(
            scene.heading or OPENING_TITLE,
            (attributed_scene(scene.passages, given.name, scene.heading),),
            numbered=scene.heading is not None or len(scenes) == 1,
            parts=scene.parts,
        )
        for scene in scenes
    )
    return Parsed(manuscript=Manuscript(chapters, title))


def _paragraphs(text: str) -> Iterator[list[SourceLine]]:
    text = without_comments(text, "/*", "*/")
    shown = split_lines(without_comments(text, "[[", "]]"))
    written = split_lines(_KEPT_BLANK.sub(f"\n{_KEPT_BLANK_MARK}", text))
    # A line that held only a note does not end its paragraph, unless the note hid a blank line too.
    filled = {line.number for line in written if line.text}
    lines = (line for line in shown if line.text or line.number not in filled)
    yield from (list(run) for has_text, run in groupby(lines, lambda line: bool(line.text)) if has_text)


def _take_title_page(paragraphs: list[list[SourceLine]]) -> list[SourceLine]:
    """It may have any keys, and blank lines among them. "FADE IN:" is no key."""
    page: list[SourceLine] = []
    while paragraphs and _is_keyed(paragraphs[0]):
        page += paragraphs.pop(0)
    return page


def _is_keyed(lines: Sequence[SourceLine]) -> bool:
    first = _ANY_KEY.fullmatch(lines[0].text)
    if not first or _heading(lines[0].text) or any(_TITLE_KEY.fullmatch(line.text) for line in lines):
        return bool(first) and not _heading(lines[0].text)
    keyed = [key for line in lines if (key := _ANY_KEY.fullmatch(line.text)) and key[2]]
    if len(keyed) == len(lines) > 1 and not any(key[2].endswith(".") for key in keyed):
        return True
    is_action = first[1].isupper() or ends_sentence(first[2]) or first[1].count(" ") > 2
    return not is_action and all(line.indent or _ANY_KEY.fullmatch(line.text) for line in lines)


def _title(page: Sequence[SourceLine]) -> str | None:
    values: dict[str, list[str]] = {}
    current: list[str] = []
    for line in page:
        if key := _TITLE_KEY.fullmatch(line.text) or (None if line.indent else _ANY_KEY.fullmatch(line.text)):
            current = values.setdefault(key[1].lower(), [])
        current.append(key[2] if key else line.text)
    return _plain(" ".join(values.get("title", ()))).strip(' "“”') or None


def _scenes(paragraphs: Sequence[Sequence[SourceLine]]) -> list[_Scene]:
    scenes = [_Scene(None, ())]
    sections: dict[int, str] = {}
    for paragraph in paragraphs:
        lines: list[SourceLine] = []
        for line in paragraph:
            if not lines and (section := _SECTION.fullmatch(line.text)):
                sections = {level: name for level, name in sections.items() if level < len(section[1])}
                sections[len(section[1])] = _plain(section[2])
            elif not lines and (heading := _heading(line.text)) and _stands_apart(line, paragraph):
                scenes.append(_Scene(heading, tuple(filter(None, sections.values()))))
            elif not line.text.startswith("=") and (lines or not _TRANSITION.fullmatch(line.text)):
                lines.append(line)
        scenes[-1].passages += (passage for passage in _passages(lines) if passage.text)
    return scenes


def _heading(text: str) -> str | None:
    return _plain(_SCENE_NUMBER.sub("", text).removeprefix(".")) if _HEADING.match(text) else None


def _stands_apart(line: SourceLine, paragraph: Sequence[SourceLine]) -> bool:
    """One in capitals is a heading even if the blank line under it was forgotten."""
    return line.text.isupper() or line.text[0] == "." or line is paragraph[-1]


def _is_dialogue(lines: Sequence[SourceLine]) -> bool:
    cue = lines[0].text
    return len(lines) > 1 and cue[0] not in "!>~" and (cue[0] == "@" or _speaker(cue).isupper())


def _speaker(cue: str) -> str:
    return _plain(cue.removeprefix("@").removesuffix("^").partition("(")[0])


def _passages(lines: Sequence[SourceLine]) -> Iterator[MarkedParagraph]:
    if not lines:
        return
    if not _is_dialogue(lines):
        yield MarkedParagraph(
            _plain(" ".join(_ACTION_MARKS.sub("", line.text) for line in lines)), lines[0].number
        )
        return
    cue = lines[0].text.removeprefix("@").removesuffix("^")
    speaker = as_name(_speaker(cue))
    yield MarkedParagraph(_plain(cue), lines[0].number)
    for is_direction, run in groupby(lines[1:], lambda line: bool(_BRACKETED.fullmatch(line.text))):
        said = list(run)
        text = _plain(" ".join(line.text.removeprefix("~") for line in said))
        yield MarkedParagraph(
            text, said[0].number, () if is_direction else ((0, len(text), speaker or None),)
        )


def _plain(text: str) -> str:
    return " ".join(_ESCAPE.sub(r"\1", drop_emphasis(text)).split())
