"""Find the scene breaks that a writer marks only by empty paragraphs."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from kg.formats.blocks import Block
from kg.formats.structure.headings import ends_sentence
from kg.formats.structure.title_page import is_story

# Where wide gaps are commoner than this, they are uneven spacing.
MAX_SHARE_OF_BREAKS = 1 / 3
# Of a letter or verse between two gaps.
MAX_INSET_PARAGRAPHS = 12


def with_breaks_at_gaps(blocks: Sequence[Block], empty_above: Mapping[int, int]) -> Iterator[Block]:
    """A gap between paragraphs of prose is a break if it is wider than the file's usual one.

    `empty_above` has the number of empty paragraphs above a block, by its line.
    """
    gaps = {
        index: empty_above.get(below.line, 0)
        for index, (above, below) in enumerate(pairwise(blocks), start=1)
        if above.line != below.line and _is_prose(above) and _is_prose(below)
    }
    counts = Counter(gaps.values())
    usual = max(sorted(counts), key=counts.__getitem__, default=0)
    wide = {index for index, gap in gaps.items() if gap > usual}
    if len(wide) > MAX_SHARE_OF_BREAKS * len(gaps) or _has_marked_breaks(blocks):
        wide = set()
    breaks = wide - _around_insets(blocks, empty_above, usual) if wide else wide
    for index, block in enumerate(blocks):
        if index in breaks:
            yield Block("", block.file, block.line, aside=block.aside)
        yield block


def _is_prose(block: Block) -> bool:
    return block.level is None and is_story(block.text)


def _has_marked_breaks(blocks: Sequence[Block]) -> bool:
    """A writer who marks scenes with "* * *" means something else by a gap."""
    neighbours = zip(blocks, blocks[1:], blocks[2:], strict=False)
    return any(block.is_break and _is_prose(above) and _is_prose(below) for above, block, below in neighbours)


def _around_insets(blocks: Sequence[Block], empty_above: Mapping[int, int], usual: int) -> set[int]:
    """The indexes of the gaps that set off a letter, a sign or verse, which the text leads into or out of."""
    edges = [
        index
        for index, (above, below) in enumerate(pairwise(blocks), start=1)
        if above.line != below.line and empty_above.get(below.line, 0) > usual
    ]
    found = {index for index in edges if _runs_on(blocks[index - 1])}
    for start, end in pairwise(edges):
        inside = blocks[start:end]
        is_inset = _runs_on(blocks[start - 1]) or _runs_on(inside[0]) or len(inside) == 1
        if is_inset and len(inside) <= MAX_INSET_PARAGRAPHS and all(one.level is None for one in inside):
            found |= {start, end}
    return found


def _runs_on(block: Block) -> bool:
    return block.level is None and (block.text.endswith(":") or not ends_sentence(block.text))
