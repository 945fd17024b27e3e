"""Lines of text to paragraphs, whether blank lines, indents or single line breaks separate them."""

import html
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from kg.formats.blocks import Block
from kg.formats.cues import parse_cue
from kg.formats.structure.headings import HeadingKind, ends_sentence, is_title, parse_heading

# Hard-wrapped lines are between these lengths.
MIN_WRAP_WIDTH = 30
MAX_WRAP_WIDTH = 135
# A file is hard-wrapped if this share of its line breaks fall inside a sentence.
MIN_WRAPPED_SHARE = 0.3
# Blank lines separate a file's paragraphs if there is at least one to this many lines.
MAX_LINES_PER_PARAGRAPH = 25
# Lines wrapped by hand or in a proportional font fall this far short of the width.
RAGGED_MARGIN = 8

_LONGEST_CUE = 200
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u2060"))
_ORNAMENT = re.compile(r"[^\w\"'“”‘’.?!…,;:]+|_{3,}|(?:\. ){3,}\.|-*o[0O]o-*|x{3,}|(?:_ )+_")
_ENTITY = re.compile(r"&#?\w{1,10};")
_EMPHASIS = re.compile(
    r"(?<![\\*])(\*{1,3})(?![\s*])([^*]{1,5000}?)(?<![\s\\])\1(?!\*)"
    r"|(?<![\w\\])(_{1,3})(?!_)((?:[^_]|(?<=[^\W_])_(?=[^\W_])){1,5000}?)(?<!\\)\3(?!\w)"
)
# Speech marked as in TeX or on a keyboard with no quotation marks: ``Go,'' `Go,' ´Go,´ 「Go,」
_TYPED_QUOTATIONS = (
    (re.compile(r"(?<!\S)(?:``|'')(?=\w)((?:[^`']|'(?!')){1,2000}+)''(?!['\w])"), r"“\1”"),
    (re.compile(r"(?<!\S)[`´](?=[A-Z])([^`´]{1,2000}?[.,!?…—])['´](?!\w)"), r"‘\1’"),
    (re.compile(r"「([^「」]{1,2000})」"), r"“\1”"),
)
# "_un_likely", "any_thing_"
_STRESSED_SYLLABLE = re.compile(r"(?<![\w\\])_([^\W_]+)_(?=[^\W_]+\b)|(?<=[^\W_])_([^\W_]+)_(?!\w)")


@dataclass(frozen=True, slots=True)
class SourceLine:
    text: str
    number: int
    indent: int = 0
    # Set where the format marks the line as a heading.
    level: int | None = None
    # Set where the format marks the line as the start of a paragraph, such as a list item.
    opens: bool = False


@dataclass(frozen=True, slots=True)
class _Layout:
    # None unless the file is hard-wrapped.
    width: int | None
    has_blank_line_gaps: bool


def split_lines(text: str) -> list[SourceLine]:
    """Every line of a file, blank ones too, with its spaces made plain."""
    lines = []
    for number, row in enumerate(text.translate(_INVISIBLE).split("\n"), start=1):
        # Word's manual line and page breaks do not count as lines in an editor.
        for piece in row.splitlines() or [""]:
            indent = len(piece[: len(piece) - len(piece.lstrip())].expandtabs(4))
            lines.append(SourceLine(" ".join(piece.split()), number, indent))
    return lines


def is_scene_break(text: str) -> bool:
    return text != "—" and bool(_ORNAMENT.fullmatch(text))


def drop_emphasis(text: str) -> str:
    """Remove paired * and _ marks, and leave words like living_room whole."""
    if "*" not in text and "_" not in text:
        return text
    for _inner_then_outer in range(2):
        text = _EMPHASIS.sub(lambda match: match[2] or match[4], text)
    return _STRESSED_SYLLABLE.sub(lambda match: match[1] or match[2], text)


def unescape_entities(text: str) -> str:
    """Only those with their semicolon, where `html.unescape` would also change "cut&copy"."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def to_blocks(lines: Sequence[SourceLine], file: str, clean: Callable[[str], str]) -> tuple[Block, ...]:
    """Join lines into paragraphs. `clean` takes the format's markup out of each."""
    blocks = []
    lines = _single_spaced(lines)
    for group in _paragraphs(lines, _measure(lines)):
        first = group[0]
        if is_scene_break(first.text):
            blocks.append(Block("", file, first.number))
            continue
        block = _unwrapped(group, file)
        if text := " ".join(clean(_with_quotation_marks(block.text)).split()):
            blocks.append(block.with_text("" if is_scene_break(text) else text))
    return tuple(blocks)


def _with_quotation_marks(text: str) -> str:
    for pattern, replacement in _TYPED_QUOTATIONS:
        text = pattern.sub(replacement, text)
    return text


def _single_spaced(lines: Sequence[SourceLine]) -> Sequence[SourceLine]:
    """Undo double spacing, which puts a blank line after every wrapped line."""
    pairs = list(pairwise(lines))
    filled = [line.text for line in lines if line.text]
    run_on = sum(not ends_sentence(above) and below[0].islower() for above, below in pairwise(filled))
    if run_on <= MIN_WRAPPED_SHARE * len(filled) or any(above.text and line.text for above, line in pairs):
        return lines
    return [lines[0], *(line for above, line in pairs if not above.text)]


def _measure(lines: Sequence[SourceLine]) -> _Layout:
    filled = [(index, line) for index, line in enumerate(lines) if line.text]
    broken, whole, gaps = [], 0, 0
    for (index, line), (next_index, following) in pairwise(filled):
        if next_index > index + 1:
            gaps += ends_sentence(line.text) and _is_body(line) and _is_body(following)
        elif ends_sentence(line.text) or len(line.text) > MAX_WRAP_WIDTH:
            whole += 1
        elif len(line.text) >= MIN_WRAP_WIDTH and not is_title(line.text):
            broken.append(line.indent + len(line.text))
    wrapped = len(broken) > MIN_WRAPPED_SHARE * (len(broken) + whole)
    width = sorted(broken)[len(broken) * 3 // 4] if wrapped else None
    return _Layout(width, has_blank_line_gaps=gaps * MAX_LINES_PER_PARAGRAPH >= len(filled))


def _is_body(line: SourceLine) -> bool:
    return not (line.level or is_scene_break(line.text) or is_title(line.text) or _is_heading(line))


def _is_heading(line: SourceLine) -> bool:
    return parse_heading(drop_emphasis(line.text)) is not None


def _paragraphs(lines: Sequence[SourceLine], layout: _Layout) -> Iterator[list[SourceLine]]:
    group: list[SourceLine] = []
    for line in lines:
        if group and (not line.text or _starts_paragraph(line, group, layout)):
            yield group
            group = []
        if line.text:
            group.append(line)
    if group:
        yield group


def _starts_paragraph(line: SourceLine, group: Sequence[SourceLine], layout: _Layout) -> bool:
    above = group[-1]
    if line.opens or line.level or above.level or is_scene_break(line.text) or is_scene_break(above.text):
        return True
    if _is_cued(line) and (ends_sentence(above.text) or _is_cued(group[0])):
        return True
    room_left = layout.width is None or _had_room(above, line, layout.width)
    if len(group) == 1 and (heading := parse_heading(drop_emphasis(above.text))):
        runs_on = heading.name and (line.text[0].islower() or not room_left)
        return _is_heading(line) or not runs_on
    if line.text[0].islower():
        return False
    if len(group) == 1 and room_left and is_title(above.text) and not ends_sentence(above.text):
        return not (above.text.isupper() and line.text.isupper()) or _is_heading(line)
    if layout.width is None:
        return _is_heading(line) or _starts_unwrapped_paragraph(above, line, layout)
    if not ends_sentence(above.text):
        return room_left and _is_chapter_heading(line)
    indented = line.indent > above.indent or (
        len(group) == 1 and line.indent == above.indent > 0 and room_left
    )
    if layout.has_blank_line_gaps:
        return indented or (room_left and _is_chapter_heading(line))
    return indented or room_left or _is_heading(line)


def _is_cued(line: SourceLine) -> bool:
    return parse_cue(line.text[:_LONGEST_CUE].replace("*", "")) is not None


def _is_chapter_heading(line: SourceLine) -> bool:
    heading = parse_heading(line.text)
    return heading is not None and heading.kind is HeadingKind.CHAPTER


def _had_room(above: SourceLine, line: SourceLine, width: int) -> bool:
    """Whether the first word of `line` would have fitted on the line above."""
    first_word = line.text.partition(" ")[0]
    return above.indent + len(above.text) + len(first_word) < width - RAGGED_MARGIN


def _starts_unwrapped_paragraph(above: SourceLine, line: SourceLine, layout: _Layout) -> bool:
    if not layout.has_blank_line_gaps:
        return True
    # Some writers put each sentence on a line, but a long line or a new speaker is a paragraph.
    new_speaker = above.text[-1] in "\"”’'" and line.text[0] in "\"“‘'"
    return ends_sentence(above.text) and (new_speaker or line.indent > 0 or len(above.text) > MAX_WRAP_WIDTH)


def _unwrapped(group: Sequence[SourceLine], file: str) -> Block:
    first = group[0]
    pieces, length, wraps = [first.text], len(first.text), []
    for above, line in pairwise(group):
        split_compound = above.text[-1] == "-" and above.text[-2:-1].isalpha()
        pieces.append(line.text if split_compound else f" {line.text}")
        length += len(pieces[-1])
        wraps += [length - len(line.text)] * (line.number - above.number)
    return Block("".join(pieces), file, first.number, first.level, wraps=tuple(wraps))
