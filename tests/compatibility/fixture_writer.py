"""Write one story as a store, a backup and a story file. It uses only what commit bbad860 has."""

import json
import os
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

import kg
from kg.runtime import server


def write_fixture(target: Path, make_story: Callable[[kg.Library], kg.Story]) -> None:
    """`target` is a new folder: a fixture is never overwritten."""
    target.mkdir()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(KG_HOME=home, LOGNAME="author")
        try:
            with kg.Library() as library:
                exported = json.dumps(make_story(library).view().export(), ensure_ascii=False, indent=1)
                (target / "story.json").write_text(exported + "\n", encoding="utf-8")
                library.backup(target / "backup.zip")
        finally:
            server.stop()
        # Without the database of logins, which the next start makes anew.
        with zipfile.ZipFile(target / "store.zip", "w", zipfile.ZIP_LZMA) as archive:
            for file in sorted(Path(home).glob("neo4j/data/*/neo4j/**/*")):
                archive.write(file, file.relative_to(home))
