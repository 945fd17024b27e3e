"""Build blocks, scenes and chapters for formats that mark these themselves."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from kg.formats.accents import composed
from kg.formats.blocks import Block, to_scene
from kg.formats.cues import parse_cue
from kg.formats.paragraphs import is_scene_break, split_lines
from kg.formats.structure.headings import MAX_HEADING_LENGTH, HeadingKind, ends_sentence, parse_heading
from kg.model.manuscript import PARAGRAPH_BREAK, ChapterText, SceneText, Spoken, Voices

# Of an entity or a speaker.
LONGEST_NAME = 200

_CONTROLS = dict.fromkeys([*range(0x09), *range(0x0E, 0x1C), 0x7F, 0xFEFF, 0xFFFC])


@dataclass(frozen=True, slots=True)
class MarkedParagraph:
    """A paragraph, and the speech that its format marks in it."""

    text: str
    line: int
    speech: tuple[Spoken, ...] = ()


def tidy(text: str) -> str:
    """On one line, with plain single spaces and composed accents."""
    # Join surrogate pairs that came from escapes, and replace lone surrogates.
    whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").translate(_CONTROLS)
    return composed(" ".join(line.text for line in split_lines(whole) if line.text))


def to_block(text: str, file: str, line: int, level: int | None = None) -> Block:
    if is_scene_break(text):
        return Block("", file, line)
    # Writers often leave a heading style on a paragraph of prose.
    return Block(text, file, line, level if len(text) <= MAX_HEADING_LENGTH else None)


def split_at_breaks(paragraph: str) -> Iterator[str]:
    """Line breaks separate paragraphs for some writers, and only wrap verse or a sentence for others."""
    run: list[str] = []
    for line in map(tidy, paragraph.split("\n")):
        if run and (not line or _stands_alone(line) or _stands_alone(run[-1]) or _opens(line, run[-1])):
            yield " ".join(run)
            run = []
        run += [line] if line else []
    if run:
        yield " ".join(run)


def _stands_alone(line: str) -> bool:
    return is_scene_break(line) or parse_heading(line) is not None


def _opens(line: str, above: str) -> bool:
    return (ends_sentence(above) and not line[0].islower()) or bool(parse_cue(line) and parse_cue(above))


def join_heading(lines: Iterable[str]) -> str:
    """A heading of several lines: "Chapter 1: The Ford"."""
    first, *rest = [line for line in map(tidy, lines) if line] or [""]
    heading = parse_heading(first, marked=True)
    is_label = rest and heading and not heading.name and not ends_sentence(first)
    return " ".join([f"{first}:" if is_label else first, *rest])


def kind_of(title: str) -> HeadingKind | None:
    heading = parse_heading(title, marked=True)
    return heading.kind if heading else None


def to_scenes(blocks: Sequence[Block], title: str | None = None) -> list[SceneText]:
    """Split at scene breaks. The first scene has the title."""
    runs = [list(run) for is_break, run in groupby(blocks, lambda block: block.is_break) if not is_break]
    return [to_scene(run, None if index else title) for index, run in enumerate(runs)]


def attributed_scene(passages: Sequence[MarkedParagraph], file: str, title: str | None) -> SceneText:
    speech: list[Spoken] = []
    offset = 0
    for passage in passages:
        speech += ((offset + start, offset + end, speaker) for start, end, speaker in passage.speech)
        offset += len(passage.text) + len(PARAGRAPH_BREAK)
    text = PARAGRAPH_BREAK.join(passage.text for passage in passages)
    lines = tuple(passage.line for passage in passages)
    return SceneText(text, file, lines, title=title, voices=Voices(speech=tuple(speech)))


def to_chapter(
    title: str, scenes: Sequence[SceneText], parts: Sequence[str] = (), *, numbered: bool = True
) -> ChapterText:
    """A chapter that is only planned has one empty scene, so that it is still a position."""
    heading = parse_heading(title, marked=True)
    numbered = numbered and not (heading and heading.kind is HeadingKind.UNNUMBERED)
    number = heading.number if heading and numbered and heading.kind is not HeadingKind.PART else None
    return ChapterText(title, tuple(scenes) or (SceneText(""),), numbered, number, tuple(parts))
