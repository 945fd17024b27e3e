"""Preparing the local server's folder, and starting its Java process."""

import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from pathlib import Path
from string import Template

from kg.model.errors import BadInputError, UnavailableError
from kg.runtime import files, java

HOST = "127.0.0.1"

_USUAL_PORTS = (7687, 7474)
# A limit, not a reservation. One revision of a 560,000-word novel does not fit in half of it.
_DEFAULT_HEAP = "2g"
_MIN_HEAP_MB = 256
_SETTINGS = Path(__file__).with_name("neo4j") / "neo4j.conf"
_SERVER = "org.neo4j.server.CommunityEntryPoint"
_ADMIN_TOOL = "org.neo4j.cli.AdminTool"
_JAVA_OPTIONS = (
    "--add-opens=java.base/java.nio=ALL-UNNAMED",
    "--add-opens=java.base/java.io=ALL-UNNAMED",
    "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
    "-Dfile.encoding=UTF-8",
    "-Djava.awt.headless=true",
)


@dataclass(frozen=True)
class Ports:
    bolt_port: int
    http_port: int


def choose_ports(*, prefer_usual: bool) -> Ports:
    """Neo4j's usual ports where they are free, else any free ones."""
    with ExitStack() as held:
        return Ports(*(_reserve(port if prefer_usual else 0, held) for port in _USUAL_PORTS))


def heap_option() -> str:
    heap = os.environ.get("KG_HEAP") or _DEFAULT_HEAP
    size = re.fullmatch(r"([0-9]+) ?([mg])b?", heap.strip().lower())
    megabytes = int(size[1]) * (1024 if size[2] == "g" else 1) if size else 0
    if megabytes < _MIN_HEAP_MB:
        raise BadInputError(f"KG_HEAP is {heap!r}. Set it to a size of at least {_MIN_HEAP_MB}m, such as 2g.")
    return f"-Xmx{megabytes}m"


def prepare(folder: Path, ports: Ports) -> None:
    # Neo4j serves Browser only if there is a web folder.
    for name in ("conf", "logs", "web"):
        (folder / name).mkdir(exist_ok=True)
    settings = Template(_SETTINGS.read_text(encoding="utf-8")).substitute(asdict(ports))
    files.write_private(folder / "conf" / "neo4j.conf", settings)


def create_password(folder: Path, library: Path) -> str:
    """Give a stopped server a new random password. The stories are not touched."""
    # Neo4j takes an initial password only as it creates the database that holds its logins.
    for part in ("databases", "transactions"):
        shutil.rmtree(folder / "data" / part / "system", ignore_errors=True)
    password = secrets.token_hex(16)
    # Other users can read a command line, so the password goes in an argument file.
    arguments = folder / "admin-arguments"
    files.write_private(arguments, f"{_ADMIN_TOOL} dbms set-initial-password {password}")
    try:
        result = subprocess.run(
            [*_java(library), *java.QUICK_START, f"@{arguments.name}"],
            cwd=folder,
            env=java.environment() | {"NEO4J_HOME": str(folder), "NEO4J_CONF": str(folder / "conf")},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
        )
    finally:
        arguments.unlink()
    if result.returncode:
        log(folder).write_text((result.stdout + result.stderr).replace(password, "***"), encoding="utf-8")
        raise UnavailableError(f"Could not set the password of the local database. See {log(folder)}.")
    return password


def spawn(folder: Path, library: Path, heap: str) -> int:
    """Start the server apart from this terminal, so that it outlives the command and its Ctrl-C.

    Returns its process id.
    """
    creation_flags = 0
    if sys.platform == "win32":
        creation_flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    arguments = [f"--home-dir={folder}", f"--config-dir={folder / 'conf'}", "--console-mode"]
    with log(folder).open("wb") as output:
        process = subprocess.Popen(
            [*_java(library), heap, _SERVER, *arguments],
            cwd=folder,
            env=java.environment(),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
            creationflags=creation_flags,
        )
    # Reaps the process if it ends before this one does.
    threading.Thread(target=process.wait, daemon=True).start()
    return process.pid


def log(folder: Path) -> Path:
    """What the server has printed since it was last started."""
    return folder / "logs" / "console.log"


def _java(library: Path) -> list[str]:
    return [java.executable(), *_JAVA_OPTIONS, "-cp", str(library / "*")]


def _reserve(preferred: int, held: ExitStack) -> int:
    try:
        # Windows and macOS would let us open a port over a program that has it on every address.
        with socket.socket() as probe:
            if sys.platform != "win32":
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind(("", preferred))
        listener = socket.create_server((HOST, preferred))
    except OSError:
        listener = socket.create_server((HOST, 0))
    return int(held.enter_context(listener).getsockname()[1])
