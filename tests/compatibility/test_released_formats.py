"""What each released format stored still opens, whole. Never remake these files: add a migration."""

import zipfile
from pathlib import Path

import pytest

import kg
from kg.canon.upkeep.doctor import examine
from kg.graph.migrations import newest_format
from kg.model.progress import SILENT
from tests.faults.servers import own_server
from tests.stories import texts

FOLDERS = sorted(Path(__file__).parent.glob("format-*"))


def assert_whole(story):
    view = story.view()
    assert len(view.chapters()) == 3
    assert view.entity("Karn").note == "A salt town, “Zoë’s”."
    assert {"has green eyes", "has brown eyes", "is in Karn"} <= set(texts(view.facts("Ilka")))
    assert "keeps goats" not in texts(view.facts("Oren"))
    assert {belief.text: belief.accuracy for belief in view.beliefs("Oren")}["The well is dry"] == "false"
    assert "Ilka is at home" in [need.assumption for need in view.dependencies(3)]
    assert view.entity("Wren") == view.entity("Tobin")
    assert story.view(at=2).entity("Wren") != story.view(at=2).entity("Tobin")
    assert story.view(at=2, world_time=True, spoiler_safe=False).state("Ilka").place is None
    assert "Wren had red hair" in view.search("pedlar")[0].text
    assert view.conflicts() == []


def assert_history_works(story):
    assert [(change.revision, change.by) for change in story.history()] == [
        (n, "author") for n in range(8, 0, -1)
    ]
    assert [change.fate for change in story.diff(1, 2).scenes] == ["added"]
    undone = story.undo()
    assert story.view().entity("Wren").name == "Wren"
    story.undo(undone.revision)
    assert_whole(story)


def test_the_current_format_has_its_fixtures():
    assert [folder.name for folder in FOLDERS] == [f"format-{n + 1}" for n in range(newest_format())]


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_story_file(library, story_name, folder):
    library.import_files(folder / "story.json", story=story_name)
    assert_whole(library.story(story_name))


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_backup(library, story_name, folder):
    library.restore(folder / "backup.zip", name=story_name)
    assert_whole(library.story(story_name))
    assert_history_works(library.story(story_name))


def test_a_new_reading_gives_old_edges_their_chapters(library, story_name, cypher):
    library.restore(FOLDERS[0] / "backup.zip", name=story_name)
    library.story(story_name).reread()
    assert {"place": "Karn"} in cypher(
        "MATCH (s:Story {name: $name}) MATCH (:Entity {story: s.id, name: 'Ilka'})-[r:IS_IN]->(place) "
        "WHERE r.since <= 3 < r.until RETURN place.name AS place",
        name=story_name,
    )


# The newest format has no store here: it needs no migration, and every other test runs on it.
@pytest.mark.parametrize("folder", FOLDERS[:-1], ids=lambda folder: folder.name)
def test_a_store_and_its_backup_into_an_empty_database(tmp_path, folder):
    with zipfile.ZipFile(folder / "store.zip") as archive:
        archive.extractall(tmp_path / "home")
    with own_server(tmp_path / "home"), kg.Library() as library:
        assert_whole(library.story())
        results = examine(repair=False, progress=SILENT)
        assert {'Story "The Key"', "Indexes"} <= {result.subject for result in results if result.ok}
        library.import_data("Odo was a miller.", story="Another")
        assert library.backup(tmp_path / "first.zip") == ["Another", "The Key"]
        library._store.write(lambda tx: tx.run_text("MATCH (n) DETACH DELETE n"))
        with kg.Library() as empty:
            with pytest.raises(kg.LoregraphError, match="no stories to back up"):
                empty.backup(tmp_path / "first.zip")
            empty.restore(tmp_path / "first.zip")
            empty.backup(tmp_path / "second.zip")
        assert (tmp_path / "second.zip").read_bytes() == (tmp_path / "first.zip").read_bytes()
