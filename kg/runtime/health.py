"""Check what Loregraph needs of this computer."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from kg.model.errors import LoregraphError
from kg.model.health import Checkup
from kg.runtime import files, folders, jars, models, server
from kg.runtime.files import MB

# Enough for the downloads, or for a long novel with its transaction log.
_ROOM = 600 * MB
_OTHERS = 0o077


def check_computer(*, local: bool, repair: bool) -> Iterator[Checkup]:
    """`local` says whether the database is our own server."""
    yield _folder("Data folder", folders.home(), "KG_HOME")
    yield _folder("Download folder", folders.cache(), "KG_CACHE")
    yield _downloads(repair)
    if local and sys.platform != "win32":
        yield _privacy(repair)


def _folder(subject: str, folder: Path, variable: str) -> Checkup:
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    try:
        with files.explaining_disk_errors(folder, variable), tempfile.TemporaryFile(dir=nearest):
            free = shutil.disk_usage(nearest).free
    except LoregraphError as error:
        return Checkup(subject, False, str(error))
    room = f"{folder} has {free // MB:,} MB free."
    if free < _ROOM:
        return Checkup(
            subject, False, f"{room} Make room for {_ROOM // MB} MB, or move it and set {variable}."
        )
    return Checkup(subject, True, room)


def _downloads(repair: bool) -> Checkup:
    damaged = [*jars.damaged_download(), *models.damaged_downloads()]
    if not damaged:
        return Checkup("Downloads", True, "Those fetched so far match their checksums.")
    if not repair:
        return Checkup("Downloads", False, f"{damaged[0]} is damaged. Run `kg doctor --repair`.")
    for folder in damaged:
        shutil.rmtree(folder, ignore_errors=True)
    return Checkup("Downloads", True, f"Threw away {damaged[0].name}, which is fetched again when needed.")


def _privacy(repair: bool) -> Checkup:
    exposed = [path for path in server.private_paths() if path.exists() and path.stat().st_mode & _OTHERS]
    if exposed and not repair:
        return Checkup("Password", False, f"Other users can read {exposed[0]}. Run `kg doctor --repair`.")
    for path in exposed:
        path.chmod(path.stat().st_mode & ~_OTHERS)
    return Checkup("Password", True, "Only you can read it.")
