"""Every kind of decision of format 1 stays in force under a reader that words things its own way."""

import json
import zipfile
from pathlib import Path

import pytest

import kg
from kg.canon.upkeep.doctor import examine
from kg.cli.output import to_json
from kg.model.errors import ConflictError
from kg.model.merging import Status
from kg.model.progress import SILENT
from kg.model.reading import Voice
from tests.faults.servers import own_server
from tests.readers import Finds, use_reader
from tests.stories import texts

# Made by make_decisions.py, which has the text and the decisions.
FOLDER = Path(__file__).parent / "decisions"
EYES, HAIR = ("looks", "eye colour"), ("looks", "hair colour")
SAID = {"voice": Voice.SAID, "by": "Oren"}
REWORDED = (
    Finds("Ilka", "green eyes", "is green-eyed", *EYES, "green", quote="had green eyes"),
    Finds("Ilka", "brown eyes", "is brown-eyed", *EYES, "brown", quote="had brown eyes"),
    Finds("Ilka", "was a healer", category="role"),
    Finds("Ilka", "was Tobin's sister", "is the sister of Tobin", "kinship", "kin", "sister", "Tobin"),
    Finds("Ilka", "Ilka, Tobin's sister", "is the sister of Tobin", "kinship", "kin", "sister", "Tobin"),
    Finds("Ilka", "was a widow", "is a widow", "past"),
    Finds("Ilka", "came down to the quay", "comes down to the quay", "event", quote="came down to the quay"),
    Finds("Oren", "had worked the ferry", "has worked the ferry since the flood", "past"),
    Finds("Oren", "a tall man", "is a tall man", "looks"),
    Finds("Oren", "grey hair", "is grey-haired", *HAIR, "grey"),
    Finds("Oren", "a miller", "works as a miller", "role"),
    Finds("Oren", "a poacher", "poaches for a living", "past"),
    Finds("Oren", "was left-handed", "writes with the left hand", "trait"),
    Finds("Oren", "was a spy", "spies", "role", voice=Voice.BELIEVED, by="Ilka"),
    Finds("Tobin", "is a thief", "steals", "trait", **SAID),
    Finds("Tobin", "is a sailor", "sails for a living", "role", **SAID),
    Finds("Tobin", "red hair", "is red-haired", *HAIR, "red"),
    Finds("Tobin", "black hair", "is black-haired", *HAIR, "black", quote="had black hair"),
    Finds("Tobin", "was brave", "is a brave man", "trait"),
    Finds("Tobin", "was fearless", "is a fearless man", "trait"),
    Finds("key", "picked up the key", "is carried by Ilka", "possession", "holder", None, "Ilka"),
    Finds("Wren", "was stubborn", "has a stubborn streak", "trait"),
    Finds("Wren", "was obstinate", "is obstinate by nature", "trait"),
    Finds("Wren", "was clever", "is a clever one", "trait"),
    Finds("Wren", "was cunning", "is a cunning one", "trait"),
)


def assert_in_force(story):
    view = story.view()
    assert {name: [fact.wordings for fact in view.facts(name)] for name in ("Ilka", "Oren", "Wren")} == {
        "Ilka": [("is green-eyed",), ("is the sister of Tobin",), ("is brown-eyed",), ("is a widow",)],
        "Oren": [
            ("has worked the ferry since the flood",),
            ("is a tall man",),
            ("works as a miller",),
            ("favours his bad arm",),
        ],
        "Wren": [
            ("has a stubborn streak", "is obstinate by nature"),
            ("is a clever one",),
            ("is a cunning one",),
        ],
    }
    assert texts(view.facts("Tobin")) == [
        "is a sailor",
        "is red-haired",
        "is a brave man",
        "is a fearless man",
    ]
    assert (view.excerpts(), texts(view.profile("Tobin").claims)) == ([], ["sails for a living"])
    held = {belief.text: belief.held for belief in view.beliefs("Ilka", ended=True)}
    assert held == {"Tobin sails for a living": False, "Tobin hates the sea": True}
    rejected = story.candidates(Status.REJECTED)
    assert sorted(one.a.name for one in rejected) == ["is a brave man", "is a clever one"]

    needs = {need.assumption: need for chapter in (3, 4) for need in view.dependencies(chapter)}
    assert "Oren is alive" not in [need.assumption for need in view.dependencies(4)]
    assert "key is carried by Ilka" not in needs
    assert needs["Oren has flour to sell"].fact == view.facts("Oren")[2].id
    assert [need.assumption for need in story.to_do()] == ["Ilka is the sister of Tobin", "Wren is alive"]
    report = story.check()
    assert [(slip.attribute, slip.reason) for slip in report.dismissed] == [("eye colour", "A glamour")]
    assert [slip.summary for slip in report.slips if slip.kind == "facts"] == []

    assert "Time" not in [entity.name for entity in view.entities()]
    assert view.entity("Ribbons").name == "Wren"
    assert (view.speech(4)[-1].speaker.name, view.scenes(2)[0].viewpoint.name) == ("Ilka", "Tobin")
    assert "Wren" in [one.name for one in view.scenes(1)[0].present]
    assert story.lapsed() == []


@pytest.fixture
def restored(library, story_name, monkeypatch):
    use_reader(monkeypatch, *REWORDED)
    library.restore(FOLDER / "backup.zip", name=story_name)
    return library.story(story_name)


def test_a_store(tmp_path, monkeypatch):
    def doctors_word():
        [checkup] = (one for one in examine(repair=False, progress=SILENT) if "Ferry" in one.subject)
        return checkup.ok, "kg reread" in checkup.detail

    use_reader(monkeypatch, *REWORDED)
    with zipfile.ZipFile(FOLDER / "store.zip") as archive:
        archive.extractall(tmp_path / "home")
    with own_server(tmp_path / "home"), kg.Library() as library:
        story = library.story()
        assert texts(story.view().profile("Wren").facts)[0] == "is stubborn"
        assert doctors_word() == (True, True)
        story.reread()
        assert_in_force(story)
        assert doctors_word() == (True, False)


def test_a_backup_and_then_its_export(library, restored):
    restored.reread()
    assert_in_force(restored)
    exported = json.loads(to_json(restored.view().export()))
    assert not library.import_data(exported, story=restored.name).changed
    assert_in_force(library.story(library.import_data(exported, story=f"{restored.name}-copy").story))


def test_a_story_file(library, story_name, monkeypatch):
    use_reader(monkeypatch, *REWORDED)
    library.import_files(FOLDER / "story.json", story=story_name)
    assert_in_force(library.story(story_name))


def test_the_authors_next_write_comes_after_the_reading_and_takes_the_old_ids(restored):
    last = restored.history()[0].revision
    [tall] = (fact for fact in restored.view().facts("Oren") if fact.text == "is tall")
    change = restored.remove(tall.id)
    removal, reading = restored.history(limit=2)
    assert (reading.revision, reading.kind, removal.revision) == (last + 1, "reread", change.revision)
    assert "is a tall man" not in texts(restored.view().facts("Oren"))
    restored.undo()
    assert_in_force(restored)
    with pytest.raises(ConflictError, match="the earlier reader is no longer installed"):
        restored.undo(reading.revision)
    assert restored.undo().summary.startswith(f"Undid {last}:")


def test_an_old_decision_can_be_undone_and_redone(restored):
    restored.reread()
    [change] = (one for one in restored.history() if "poacher" in one.summary)
    undone = restored.undo(change.revision)
    assert "poaches for a living" in texts(restored.view().facts("Oren"))
    restored.undo(undone.revision)
    assert_in_force(restored)


def test_with_the_installed_reader(library, story_name):
    library.restore(FOLDER / "backup.zip", name=story_name)
    story = library.story(story_name)
    story.reread()
    said = " ".join(text for fact in story.view().facts(ended=True) for text in fact.wordings)
    assert [word for word in ("poacher", "healer", "black", "handed") if word in said] == []
    assert [word for word in ("miller", "red", "bad arm") if word not in said] == []
    assert len(story.to_do()) == 2
