"""Locks, checksums and atomic writes, for files that several commands share."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from kg.model.errors import UnavailableError
from kg.model.progress import Progress

_BYTES_IN_KB = 1000
MB = 10**6
# Neo4j needs this much to start, and to recover from a crash.
_RESERVE = 40 * MB


@contextmanager
def locked(target: Path, progress: Progress) -> Iterator[None]:
    """Keep other commands away from `target`. The system frees the lock if its holder dies."""
    # Imported late: it loads asyncio, which a command that finds everything ready never needs.
    from filelock import FileLock, Timeout

    target.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(target.with_name(f"{target.name}.lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        progress.step(f"Waiting for another command to finish with {target.name}")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


@contextmanager
def explaining_disk_errors(folder: Path, variable: str) -> Iterator[None]:
    """Turn a full disk or a forbidden folder into an error that says how to move the folder."""
    try:
        yield
    except OSError as error:
        raise UnavailableError(
            f"Cannot use {error.filename or folder}: {error.strerror or error}. "
            f"Fix that, or set {variable} to another folder."
        ) from error


def require_room(folder: Path, size: int = 0) -> None:
    """Raise if the disk is nearly full. On a full disk Neo4j halts, and cannot even be backed up."""
    free, needed = shutil.disk_usage(folder).free, size + _RESERVE
    if free < needed:
        raise UnavailableError(
            f"The disk that holds {folder} is nearly full: {free // MB} MB are free, and this needs "
            f"{needed // MB}. Nothing was changed. Make room, then try again."
        )


def build_once(target: Path, build: Callable[[Path], Path], progress: Progress) -> Path:
    """Make a file or folder of the cache unless it is there. It appears whole or not at all.

    `build` works in an empty scratch folder, and returns the part of it that becomes `target`.
    """
    with explaining_disk_errors(target.parent, "KG_CACHE"):
        if target.exists():
            return target
        with locked(target, progress):
            if not target.exists():
                with _scratch_beside(target) as scratch:
                    build(scratch).rename(target)
    return target


def report_download(progress: Progress, title: str, done: int, size: int | None) -> None:
    progress.step(f"Downloading {title} (kB)", done // _BYTES_IN_KB, size // _BYTES_IN_KB if size else None)


def download_failed(title: str, reason: str) -> UnavailableError:
    return UnavailableError(
        f"Could not download {title} ({' '.join(reason.split())}). It is needed only once: "
        "check the internet connection and any proxy settings, then run the command again."
    )


def verify(file: Path, expected_sha256: str) -> None:
    """Delete a download that is not the pinned one, and say so."""
    if sha256(file) != expected_sha256:
        file.unlink()
        raise UnavailableError(
            f"The download of {file.name} does not match its checksum, so it was thrown away. "
            "Run the command again to fetch it afresh."
        )


def sha256(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def write_private(file: Path, text: str) -> None:
    """Replace a file in one step with text that only its owner can read."""
    with replacing(file) as stream:
        stream.write(text.encode())


def keep_if_possible(file: Path, data: bytes) -> None:
    """Write a cache file, ignoring disk errors, since its contents can be computed again."""
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        with replacing(file, durable=False) as stream:
            stream.write(data)


@contextmanager
def replacing(file: Path, *, durable: bool = True) -> Iterator[IO[bytes]]:
    """Replace a file atomically with what is written to the stream. Only its owner can read it."""
    descriptor, temporary = tempfile.mkstemp(prefix=f".{file.name}.", suffix=".partial", dir=file.parent)
    try:
        with os.fdopen(descriptor, "wb") as stream:
            yield stream
            stream.flush()
            if durable:
                os.fsync(descriptor)
        Path(temporary).replace(file)
    finally:
        Path(temporary).unlink(missing_ok=True)


@contextmanager
def _scratch_beside(target: Path) -> Iterator[Path]:
    scratch = target.with_name(f"{target.name}.partial")
    shutil.rmtree(scratch, ignore_errors=True)  # Left by a command that was killed.
    scratch.mkdir(exist_ok=True)
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
