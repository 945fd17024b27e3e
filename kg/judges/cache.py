"""Model outputs, cached by the content of their inputs in one SQLite file."""

import hashlib
import json
import sqlite3
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

_WAIT_FOR_WRITER_SECONDS = 10
_DAMAGE = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}
_SCHEMA = "CREATE TABLE IF NOT EXISTS entries (key BLOB PRIMARY KEY, value BLOB NOT NULL, checksum INTEGER)"


def content_key(*parts: object) -> bytes:
    return hashlib.sha256(json.dumps(parts).encode()).digest()


class Cache:
    """A key-value store that processes can share. Any error with the file counts as a cache miss."""

    def __init__(self, folder: Path | None, name: str) -> None:
        self._file = folder / f"{name}.sqlite" if folder else None

    def read(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        found: dict[bytes, bytes] = {}
        if self._file and keys:
            with _ignoring_errors(self._file), _opened(self._file) as database:
                for key in keys:
                    row = database.execute(
                        "SELECT value, checksum FROM entries WHERE key = ?", (key,)
                    ).fetchone()
                    # SQLite notices damage to its own structure, but not to a value.
                    if row and isinstance(row[0], bytes) and zlib.crc32(row[0]) == row[1]:
                        found[key] = row[0]
        return found

    def write(self, entries: Mapping[bytes, bytes]) -> None:
        if self._file and entries:
            rows = ((key, value, zlib.crc32(value)) for key, value in entries.items())
            with _ignoring_errors(self._file), _opened(self._file) as database:
                database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", rows)


@contextmanager
def _opened(file: Path) -> Iterator[sqlite3.Connection]:
    """One transaction."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(file, timeout=_WAIT_FOR_WRITER_SECONDS)) as database, database:
        database.execute(_SCHEMA)
        database.execute("BEGIN")
        yield database


@contextmanager
def _ignoring_errors(file: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        if getattr(error, "sqlite_errorcode", None) in _DAMAGE:
            with suppress(OSError):
                file.unlink()
