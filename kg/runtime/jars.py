"""Neo4j Community and its Browser, as the jars that their makers publish for Maven."""

import shutil
from pathlib import Path

from kg.model.errors import UnavailableError
from kg.model.progress import SILENT, Progress
from kg.runtime import files, folders, maven

NEO4J_VERSION = "5.26.30"

_PINS = Path(__file__).with_name("neo4j")
_COPY_DEPENDENCIES = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies"


def library(progress: Progress = SILENT) -> Path:
    """The folder that holds every jar of the server, downloaded if need be."""
    return files.build_once(_target(), lambda scratch: _download(scratch, progress), progress)


def damaged_download() -> list[Path]:
    """The folder, if it is there and not as pinned."""
    return [_target()] if _target().exists() and _damaged(_target()) else []


def discard_if_damaged(folder: Path) -> None:
    """Check the jars against their pins. If one differs, remove them all and say so."""
    if damaged := _damaged(folder):
        shutil.rmtree(folder, ignore_errors=True)
        shutil.rmtree(_repository(), ignore_errors=True)
        raise UnavailableError(
            f"The download of Neo4j is damaged ({damaged[0]} does not match its checksum), so it was "
            "thrown away. Run the command again to fetch it afresh."
        )


def _target() -> Path:
    return folders.cache() / f"neo4j-{NEO4J_VERSION}"


def _damaged(folder: Path) -> list[str]:
    pinned = _pinned_checksums()
    found = {jar.name: files.sha256(jar) for jar in folder.glob("*.jar")}
    return sorted(name for name in pinned | found if pinned.get(name) != found.get(name))


def _download(scratch: Path, progress: Progress) -> Path:
    awaited = set(_pinned_checksums())
    total = len(awaited)

    def count_jar(line: str) -> None:
        awaited.difference_update(word.rpartition("/")[2] for word in line.split() if "Downloaded" in line)
        progress.step("Downloading Neo4j (files)", total - len(awaited), total)

    progress.notice(f"Downloading Neo4j Community {NEO4J_VERSION} (about 180 MB). This happens only once.")
    shutil.copy(_PINS / "pom.xml", scratch)
    folder = scratch / "lib"
    arguments = [
        "--strict-checksums",
        f"-Dmaven.repo.local={_repository()}",
        f"-DoutputDirectory={folder}",
        "-DincludeScope=runtime",
        _COPY_DEPENDENCIES,
    ]
    maven.run(scratch, arguments, title="Neo4j", on_line=count_jar, progress=progress)
    discard_if_damaged(folder)
    shutil.rmtree(_repository(), ignore_errors=True)
    return folder


def _repository() -> Path:
    """Maven's own store. It outlives an interrupted download, which therefore resumes."""
    return folders.cache() / "maven-repository"


def _pinned_checksums() -> dict[str, str]:
    lines = (_PINS / "jars.sha256").read_text(encoding="utf-8").splitlines()
    return {name: checksum for checksum, name in map(str.split, lines)}
