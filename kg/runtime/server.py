"""The local Neo4j server: one for each data folder, started on demand and left running."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import psutil

from kg.model.errors import UnavailableError
from kg.model.progress import SILENT, Progress
from kg.runtime import files, folders, launch
from kg.runtime.connection import DEFAULT_USERNAME, ConnectionSettings, own_server

_START_SECONDS = 180
# A server that a full disk has halted never ends by itself.
_STOP_SECONDS = 30
_POLL_SECONDS = 0.1
_START_ATTEMPTS = 3
_RECORD = "server.json"
_PASSWORD = "password"


@dataclass(frozen=True)
class ServerStatus:
    pid: int
    bolt_uri: str
    browser_url: str
    username: str
    password: str = field(repr=False)
    folder: Path


@dataclass(frozen=True)
class _ServerRecord:
    """The server's process id and ports, saved for later commands. The process may since have ended."""

    pid: int
    bolt_port: int
    http_port: int
    ready: bool = False


class _PortTakenError(UnavailableError):
    """Another program took a port between our choosing it and Neo4j opening it."""


def find_database(progress: Progress = SILENT) -> ConnectionSettings:
    """The user's own server if they named one, else the local server, started if need be."""
    return own_server() or ensure_running(progress)


def ensure_running(progress: Progress = SILENT) -> ConnectionSettings:
    """Download and start the server if need be, and return once it takes queries."""
    folder = _folder()
    with files.explaining_disk_errors(folder, "KG_HOME"):
        record = _live_record(folder)
        if not (record and record.ready):
            with _exclusive(folder, progress):
                record = _resume_or_start(folder, progress)
        running = _describe(folder, record)
    return ConnectionSettings(running.bolt_uri, running.username, running.password, folder=folder)


def status() -> ServerStatus | None:
    """The server that is running or starting, if there is one."""
    folder = _folder()
    with files.explaining_disk_errors(folder, "KG_HOME"):
        record = _live_record(folder)
        return _describe(folder, record) if record else None


def stop() -> bool:
    """Stop the server, and say whether one was running."""
    folder = _folder()
    with files.explaining_disk_errors(folder, "KG_HOME"):
        if not folder.is_dir():
            return False
        with _exclusive(folder, SILENT):
            return _terminate(folder)


def private_paths() -> list[Path]:
    """What only the owner should be able to read."""
    return [_folder(), _folder() / _PASSWORD]


def _folder() -> Path:
    return (folders.home() / "neo4j").resolve()


@contextmanager
def _exclusive(folder: Path, progress: Progress) -> Iterator[None]:
    folder.mkdir(mode=folders.OWNER_ONLY, parents=True, exist_ok=True)
    with files.locked(folder, progress):
        yield


def _resume_or_start(folder: Path, progress: Progress) -> _ServerRecord:
    # The command that held the lock may have started a server, or been interrupted while it waited.
    if record := _live_record(folder):
        with suppress(_PortTakenError):
            return record if record.ready else _await_ready(folder, record, progress)
    for attempt in range(_START_ATTEMPTS - 1):
        with suppress(_PortTakenError):
            return _start(folder, launch.choose_ports(prefer_usual=attempt == 0), progress)
    return _start(folder, launch.choose_ports(prefer_usual=False), progress)


def _start(folder: Path, ports: launch.Ports, progress: Progress) -> _ServerRecord:
    from kg.runtime import jars

    heap = launch.heap_option()
    files.require_room(folder)
    _terminate(folder)  # A server whose record or password was lost still holds the store's lock.
    library = jars.library(progress)
    progress.step("Starting the database")
    jars.discard_if_damaged(library)
    launch.prepare(folder, ports)
    if not (folder / _PASSWORD).exists():
        files.write_private(folder / _PASSWORD, launch.create_password(folder, library))
    record = _ServerRecord(launch.spawn(folder, library, heap), ports.bolt_port, ports.http_port)
    _save(folder, record)
    return _await_ready(folder, record, progress)


def _await_ready(folder: Path, record: _ServerRecord, progress: Progress) -> _ServerRecord:
    progress.step("Starting the database")
    log = launch.log(folder)
    deadline = time.monotonic() + _START_SECONDS
    while _is_alive(record.pid) and time.monotonic() < deadline:
        if b" Started." in log.read_bytes():
            return _save(folder, replace(record, ready=True))
        time.sleep(_POLL_SECONDS)
    _terminate(folder)
    if b"already in use" in log.read_bytes():
        raise _PortTakenError("Other programs keep taking the local database's ports. Try again.")
    raise UnavailableError(f"The local database did not start. The reason is in {log}.")


def _terminate(folder: Path) -> bool:
    pids = [pid for pid in psutil.pids() if _is_our_server(pid, folder)]
    for pid in pids:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(pid)
            process.terminate()
            if not _wait_for_exit(pid):
                process.kill()
                _wait_for_exit(pid)
    (folder / _RECORD).unlink(missing_ok=True)
    return bool(pids)


def _wait_for_exit(pid: int) -> bool:
    # psutil's own wait never returns for a process whose parent has not reaped it.
    deadline = time.monotonic() + _STOP_SECONDS
    while _is_alive(pid):
        if time.monotonic() > deadline:
            return False
        time.sleep(_POLL_SECONDS)
    return True


def _is_alive(pid: int) -> bool:
    """Unlike `_is_our_server`, this holds while a process is launching and has no command line yet."""
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def _is_our_server(pid: int, folder: Path) -> bool:
    """Process ids are reused, so only the command line shows that this is our server."""
    try:
        return f"--home-dir={folder}" in psutil.Process(pid).cmdline()
    except psutil.Error:
        return False


def _live_record(folder: Path) -> _ServerRecord | None:
    try:
        record = _ServerRecord(**json.loads((folder / _RECORD).read_bytes()))
        return record if _is_our_server(record.pid, folder) and (folder / _PASSWORD).exists() else None
    except (FileNotFoundError, ValueError, TypeError):
        return None


def _save(folder: Path, record: _ServerRecord) -> _ServerRecord:
    files.write_private(folder / _RECORD, json.dumps(asdict(record)))
    return record


def _describe(folder: Path, record: _ServerRecord) -> ServerStatus:
    return ServerStatus(
        pid=record.pid,
        bolt_uri=f"bolt://{launch.HOST}:{record.bolt_port}",
        browser_url=f"http://{launch.HOST}:{record.http_port}/browser/",
        username=DEFAULT_USERNAME,
        password=(folder / _PASSWORD).read_text(encoding="utf-8").strip(),
        folder=folder,
    )
