"""What every manuscript format is read into, before any chapter is looked for."""

from dataclasses import dataclass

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

    @property
    def is_break(self) -> bool:
        return not self.text


@dataclass(frozen=True, slots=True)
class Document:
    """One file's blocks, and the title that its metadata gives."""

    blocks: tuple[Block, ...]
    title: str | None = None
