"""Notice when files have been saved and have settled."""

import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from kg.formats.trees import entries_of
from kg.model.errors import BadInputError

# This polls instead of using watchfiles, whose events stop after a file's first atomic save, and whose own
# polling misses an older file that is put back. tests/canon/importing/test_drafts.py has both cases.
POLL_SECONDS = 0.5

Signature = tuple[tuple[Path, int, int], ...]


def saves(paths: Sequence[Path], pause: Callable[[float], None] = time.sleep) -> Iterator[None]:
    """Yield at the start and after each save, for ever.

    Polling works the same on every system and on synced folders. A save counts once two looks in a row
    agree, since editors write in pieces, or delete a file and rename another over it.
    """
    handled: Signature | None = None
    seen = _signature(paths)
    while True:
        pause(POLL_SECONDS)
        seen, last = _signature(paths), seen
        if seen == last and seen != handled and seen is not None:
            handled = seen
            yield


def _signature(paths: Sequence[Path]) -> Signature | None:
    """None while something is missing."""
    try:
        stats = ((file, file.stat()) for file in _files(paths))
        return tuple((file, stat.st_mtime_ns, stat.st_size) for file, stat in stats)
    except (OSError, BadInputError):
        return None


def _files(paths: Sequence[Path], *, named: bool = True) -> Iterator[Path]:
    for path in paths:
        if path.is_dir() and (named or not path.is_symlink()):
            yield from _files(entries_of(path), named=False)
        else:
            yield path
