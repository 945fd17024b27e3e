"""Backup and restore. tests/compatibility restores into an empty database."""

import errno
import json
import os
import random
import sys
import zipfile

import pytest
from typer.testing import CliRunner

import kg
from kg.canon.upkeep.invariants import damage_to
from kg.cli.app import app
from kg.graph.store import Store
from kg.graph.stories import require_story
from kg.model.errors import BadInputError, ConflictError, NewerFormatError, NotFoundError, UnavailableError
from tests.faults.writes import FIRST, SECOND, nodes_of
from tests.stories import texts

CONTENTS = "loregraph-backup.json"


@pytest.fixture
def story(load):
    return load(FIRST)


@pytest.fixture
def backup(library, story, tmp_path):
    path = tmp_path / "backup.zip"
    assert story.name in library.backup(path)
    return path


def rewritten(path, story, change):
    """A backup of one story, after `change` has had its contents list and its nodes."""
    with zipfile.ZipFile(path) as archive:
        contents = json.loads(archive.read(CONTENTS))
        index = [saved["name"] for saved in contents["stories"]].index(story.name)
        nodes = [json.loads(line) for line in archive.read(f"story-{index + 1}.jsonl").splitlines()]
    contents["stories"] = [contents["stories"][index]]
    change(contents, nodes)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("story-1.jsonl", "".join(json.dumps(node) + "\n" for node in nodes))
        archive.writestr(CONTENTS, json.dumps(contents))
    return path


def unseen_stories(cypher):
    return cypher("MATCH (s:Story) WHERE NOT s.uid STARTS WITH 'story/' RETURN s.name")


def test_a_story_comes_back_with_its_decisions_and_history(library, load, story, tmp_path):
    load(SECOND)
    story.add(kg.FactEntry(entity="Tobin", text="keeps “bees” 🐝"))
    story.merge("Wren", into="Ilka")
    nodes, history = nodes_of(library, story.name), story.history()
    library.backup(tmp_path / "backup.zip")
    library.delete(story.name)
    assert library.restore(tmp_path / "backup.zip", story=story.name.upper()) == [story.name]
    assert (nodes_of(library, story.name), story.history()) == (nodes, history)
    assert "keeps “bees” 🐝" in texts(story.view().facts("Tobin"))
    assert "Ilka" in story.view().search("grey eyes")[0].text
    story.undo()
    assert story.view().entity("Wren").name == "Wren"


def test_what_is_there_is_replaced_only_on_request(library, story, backup, cypher):
    story.edit("Tobin", name="Tam")
    assert story.view().entity("Tobin").name == "Tam"
    with pytest.raises(ConflictError, match=r"\(at change 2; 1 in the backup\).* add --replace --yes"):
        library.restore(backup, story=story.name)
    library.restore(backup, story=story.name, name=f"{story.name} before")
    assert library.story(f"{story.name} before").view().entity("Tobin").name == "Tobin"
    assert story.view().entity("Tobin").name == "Tam"

    library.restore(backup, story=story.name, replace=True)
    # Revision 2 again, but not the revision 2 that this process remembers.
    story.edit("Tobin", name="Toby")
    assert story.view().entity("Tobin").name == "Toby"
    assert unseen_stories(cypher) == []


def test_a_backup_during_writes_has_one_whole_revision(library, load, story, tmp_path, monkeypatch):
    read, drafts = Store.read, [SECOND]

    def overtaken(store, query, /, **parameters):
        rows = read(store, query, **parameters)
        if query == "backup/nodes" and parameters["story"] == key.id and drafts:
            load(drafts.pop())
        return rows

    key = require_story(library._store, story.name)
    monkeypatch.setattr(Store, "read", overtaken)
    library.backup(tmp_path / "backup.zip")
    nodes = nodes_of(library, story.name)
    library.restore(tmp_path / "backup.zip", story=story.name, replace=True)
    assert not drafts
    assert nodes_of(library, story.name) == nodes


@pytest.mark.parametrize(
    "change",
    [
        lambda contents, nodes: nodes.pop(),
        lambda contents, nodes: nodes.reverse(),
        lambda contents, nodes: nodes[-1].update(key=nodes[1]["key"]),
        lambda contents, nodes: nodes[-1]["edges"].append(["ABOUT", "../nobody", {}]),
        lambda contents, nodes: nodes[-1]["properties"].update(name={"a": 1}),
        lambda contents, nodes: nodes[-1].update(labels=["\0"]),
        lambda contents, nodes: contents["stories"][0].update(revision=7),
        lambda contents, nodes: contents["stories"].append(contents["stories"][0]),
    ],
    ids=["short", "order", "doubled node", "edge", "value", "label", "revision", "doubled story"],
)
def test_a_backup_that_does_not_add_up_replaces_nothing(library, story, backup, cypher, change):
    key = require_story(library._store, story.name)
    with pytest.raises(BadInputError, match=r"backup\.zip is damaged .*Nothing was restored"):
        library.restore(rewritten(backup, story, change), replace=True)
    assert require_story(library._store, story.name) == key
    assert unseen_stories(cypher) == []


def test_damaged_bytes_give_the_story_or_a_clear_error(library, story, backup):
    whole, chance = rewritten(backup, story, lambda *_: None).read_bytes(), random.Random(9)
    nodes, refused = nodes_of(library, story.name), 0
    for _ in range(40):
        # Half of them in the ZIP's own directory, which is at its end.
        at = chance.randrange(chance.choice([0, len(whole) - 160]), len(whole))
        backup.write_bytes(whole[:at] + chance.randbytes(1) + whole[at + 1 :] * (chance.random() < 0.8))
        try:
            library.restore(backup, replace=True)
        except BadInputError:
            refused += 1
    assert refused > 20
    assert nodes_of(library, story.name) == nodes
    assert not damage_to(library._store, require_story(library._store, story.name))


def test_other_files_are_named_for_what_they_are(library, story, backup, tmp_path):
    (tmp_path / "story.json").write_text(json.dumps(story.view().export()))
    with pytest.raises(BadInputError, match="use `kg import`"):
        library.restore(tmp_path / "story.json")
    with pytest.raises(BadInputError, match=r"absent\.zip cannot be read"):
        library.restore(tmp_path / "absent.zip")
    with pytest.raises(NotFoundError, match='no story called "other"'):
        library.restore(backup, story="other")
    with pytest.raises(NewerFormatError, match=r"format 99.*Upgrade Loregraph"):
        library.restore(rewritten(backup, story, lambda contents, _: contents.update(format_version=99)))


def test_a_backup_is_private_and_overwrites_only_a_backup(library, backup, tmp_path):
    assert sys.platform == "win32" or backup.stat().st_mode & 0o077 == 0
    library.backup(backup)
    (tmp_path / "novel.md").write_text(FIRST)
    with pytest.raises(BadInputError, match="is not a backup"):
        library.backup(tmp_path / "novel.md")
    assert (tmp_path / "novel.md").read_text() == FIRST


def test_a_full_disk_leaves_the_last_backup(library, story, backup, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    last = backup.read_bytes()
    story.edit("Tobin", name="Tam")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(UnavailableError, match=r"No space left on device.*Make room"):
        library.backup(backup)
    assert [path.read_bytes() for path in backup.parent.iterdir()] == [last]


def test_a_backup_never_replaces_the_only_copy_of_a_story(library, story, backup):
    last = backup.read_bytes()
    library.import_data(FIRST, story=f"{story.name} other")
    library.delete(story.name)
    with pytest.raises(ConflictError, match="which the database no longer has"):
        library.backup(backup)
    assert backup.read_bytes() == last


def test_a_story_whose_caption_was_changed_in_browser_is_still_backed_up(library, story, cypher, tmp_path):
    cypher("MATCH (story:Story {name: $name}) SET story.name = 'Another caption'", name=story.name)
    assert story.name in library.backup(tmp_path / "backup.zip")
    assert library.restore(tmp_path / "backup.zip", story=story.name, replace=True) == [story.name]


def test_an_interruption_after_the_stories_appear_does_not_hide_that(library, story, backup, monkeypatch):
    def interrupted(_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("kg.canon.base.backups.purge_leftovers", interrupted)
        assert library.restore(backup, story=story.name, replace=True) == [story.name]


def test_the_commands(library, story, tmp_path):
    def run(*arguments):
        return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout

    with pytest.raises(BadInputError, match="There is no folder"):
        run("backup", f"{tmp_path / 'unplugged'}/")
    run("backup", tmp_path)
    [file] = tmp_path.glob("loregraph-*.zip")
    (tmp_path / "link.zip").symlink_to(file)
    story.edit("Tobin", name="Tam")
    run("backup", tmp_path / "link.zip")
    story.undo()
    with pytest.raises(ConflictError, match="add --replace --yes"):
        run("restore", file, "--story", story.name, "--replace")
    assert run("restore", file, "--story", story.name, "--replace", "--yes") == f'Restored "{story.name}".\n'
    assert story.view().entity("Tobin").name == "Tam"
