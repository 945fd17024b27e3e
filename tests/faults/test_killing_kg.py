"""kg is killed partway through a write, or two run at once."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from kg.canon.upkeep.invariants import damage_to
from kg.graph.stories import require_story
from tests.faults.points import SAVED, UNSAVED, strike_at_points
from tests.faults.writes import FIRST, SECOND, WRITES, assert_after, assert_before, nodes_of
from tests.stories import markdown

ROOT = Path(__file__).parents[2]


def kill_at(point, *arguments):
    command = [sys.executable, "-m", "tests.faults.points", point, *map(str, arguments)]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert result.returncode != 0
    assert result.stdout == ""
    assert "kg:" not in result.stderr
    assert "Traceback" not in result.stderr


@pytest.fixture
def draft(tmp_path):
    path = tmp_path / "manuscript.md"
    path.write_text(SECOND, encoding="utf-8")
    return path


@pytest.mark.parametrize("write", WRITES)
@pytest.mark.parametrize("point", [UNSAVED[1], UNSAVED[-1], SAVED])
def test_the_story_is_as_before_or_as_after(library, load, draft, write, point):
    name = load(FIRST).name
    # This caches the draft's reading, so that the process to be killed need not load the models.
    library.import_files(draft, story=name, dry_run=True)
    before = nodes_of(library, name)
    kill_at(point, *(["import", draft] if write == "import" else ["merge", "Wren", "Ilka"]), "--story", name)
    if point != SAVED:
        assert_before(library, name, before)
        WRITES[write](library, name)
    assert_after(library, name, write)


def test_a_first_import_leaves_no_story(library, story_name, draft):
    kill_at(UNSAVED[-1], "import", draft, "--story", story_name)
    assert story_name not in [story.name for story in library.stories()]
    assert library.import_files(draft, story=story_name).revision == 1


@pytest.mark.parametrize("exists", [True, False])
def test_two_imports_that_save_at_once_are_both_kept(library, story_name, monkeypatch, exists):
    if exists:
        library.import_data(FIRST, story=story_name, source="one")
    both_ready, waited = threading.Barrier(2), set()

    def meet(point):
        if point == "write/next_revision" and threading.get_ident() not in waited:
            waited.add(threading.get_ident())
            both_ready.wait(60)

    strike_at_points(monkeypatch.setattr, meet)
    books = {"one": SECOND, "two": markdown("Odo was a miller.")}
    with ThreadPoolExecutor(2) as pool:
        reports = list(pool.map(lambda s: library.import_data(books[s], story=story_name, source=s), books))
    assert sorted(report.revision for report in reports) == [1 + exists, 2 + exists]
    assert len(library.story(story_name).view().chapters()) == 4
    assert not damage_to(library._store, require_story(library._store, story_name))
