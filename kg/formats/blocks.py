"""What every manuscript format is read into, before any chapter is looked for."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rapidfuzz.distance import Levenshtein

from kg.model.manuscript import PARAGRAPH_BREAK, FileLayout, SceneText

# The titles of matter that has no heading of its own.
AUTHORS_NOTES = "Author's notes"
TAGS = "Tags and summary"


@dataclass(frozen=True, slots=True)
class Block:
    """A paragraph or a heading, on one line and free of markup. With no text, a scene break."""

    text: str
    file: str
    line: int
    # Set where the format itself marks a heading; 1 is the outermost.
    level: int | None = None
    # Set where the format itself marks it as no part of the story: the title that it is set aside under.
    aside: str | None = None
    # The offsets in `text` at which the file starts a new line.
    wraps: tuple[int, ...] = ()

    @property
    def is_break(self) -> bool:
        return not self.text

    def with_text(self, text: str) -> "Block":
        """For a light edit, such as the removal of markup. The line breaks stay at the same words."""
        if text == self.text:
            return self
        return replace(self, text=text, wraps=moved_offsets(self.wraps, self.text, text))


@dataclass(frozen=True, slots=True)
class Document:
    """One file's blocks, and the title that its metadata gives."""

    blocks: tuple[Block, ...]
    title: str | None = None


def to_scene(paragraphs: Sequence[Block], title: str | None, headings: Sequence[Block] = ()) -> SceneText:
    file, wraps = paragraphs[0].file, tuple(block.wraps for block in paragraphs)
    return SceneText(
        PARAGRAPH_BREAK.join(block.text for block in paragraphs),
        file,
        tuple(block.line for block in paragraphs),
        title=title,
        layout=FileLayout(
            wraps if any(wraps) else (),
            tuple((block.text, block.line) for block in headings if block.file == file),
        ),
    )


def moved_offsets(offsets: Sequence[int], before: str, after: str) -> tuple[int, ...]:
    """Where offsets of a text are after an edit of it."""
    if not offsets or before == after:
        return tuple(offsets)
    edits = Levenshtein.opcodes(before, after, score_hint=abs(len(before) - len(after))).as_list()
    kept = [(start, new_start, new_end) for _, start, end, new_start, new_end in edits if start < end]

    def moved(offset: int) -> int:
        start, new_start, new_end = kept[bisect_right(kept, offset, key=lambda part: part[0]) - 1]
        return min(new_start + offset - start, new_end)

    return tuple(map(moved, offsets))
