"""The role of each block in a book's structure."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from kg.formats.blocks import Block
from kg.formats.structure.headings import Heading, HeadingKind, is_prose


class BlockRole(Enum):
    PROSE = auto()
    BOOK_TITLE = auto()
    PART = auto()
    CHAPTER = auto()
    UNNUMBERED = auto()
    SUBTITLE = auto()  # the second line of the heading above
    SCENE = auto()
    END = auto()
    METADATA = auto()


@dataclass(slots=True, eq=False)
class ClassifiedBlock:
    """A block, the heading that its words spell, and the role assigned to it so far."""

    block: Block
    heading: Heading | None
    role: BlockRole = BlockRole.PROSE

    @property
    def kind(self) -> HeadingKind | None:
        return self.heading.kind if self.heading else None

    @property
    def label(self) -> str:
        return self.heading.label if self.heading else ""

    @property
    def number(self) -> int | None:
        return self.heading.number if self.heading else None

    @property
    def is_text(self) -> bool:
        return self.role is BlockRole.PROSE and not self.block.level and not self.heading

    @property
    def lacks_name(self) -> bool:
        """Whether this is a heading like "Chapter 1", whose title may be on the next line."""
        heads = self.role in (BlockRole.PART, BlockRole.CHAPTER, BlockRole.UNNUMBERED)
        return heads and self.heading is not None and not self.heading.name


def with_role(entries: Iterable[ClassifiedBlock], role: BlockRole) -> list[ClassifiedBlock]:
    return [entry for entry in entries if entry.role is role]


def assign(entries: Iterable[ClassifiedBlock], role: BlockRole) -> None:
    for entry in entries:
        entry.role = role


def with_neighbours(
    entries: Sequence[ClassifiedBlock],
) -> Iterator[tuple[ClassifiedBlock | None, ClassifiedBlock, ClassifiedBlock | None]]:
    return zip([None, *entries], entries, [*entries[1:], None], strict=False)


def count_words(entries: Iterable[ClassifiedBlock]) -> int:
    return sum(entry.block.text.count(" ") + 1 for entry in entries)


def share_before(entries: Sequence[ClassifiedBlock], first: ClassifiedBlock) -> float:
    """How much of the text is prose before `first`, leaving out prefaces and prologues."""
    before = 0
    for entry in entries:
        if entry is first or entry.role is BlockRole.UNNUMBERED:
            break
        before += len(entry.block.text) if is_prose(entry.block.text) else 0
    return before / sum(len(entry.block.text) for entry in entries)
