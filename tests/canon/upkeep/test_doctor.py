import json
import sys

import pytest
from typer.testing import CliRunner

from kg.canon.upkeep import doctor
from kg.cli.app import app
from kg.graph.stories import require_story
from kg.model.errors import ConflictError
from kg.model.progress import SILENT
from kg.runtime import health
from tests.faults.writes import FIRST, nodes_of
from tests.stories import markdown


@pytest.fixture
def story(load):
    story = load(FIRST)
    story.merge("Wren", into="Ilka")
    return story


@pytest.fixture
def meddle(library, story, cypher):
    """As someone might in Neo4j Browser."""
    return lambda query: cypher(query, story=require_story(library._store, story.name).id)


@pytest.fixture
def examine(library, story):
    return lambda repair=False: doctor._story(library._store, story.name, repair, SILENT)


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("MATCH (n:Evidence {story: $story}) SET n.quote = 'made up'", "a quote that is not in the scene"),
        ("MATCH (n:Evidence {story: $story}) DETACH DELETE n", "with no evidence"),
        ("MATCH (n:Character {story: $story, name: 'Tobin'}) DETACH DELETE n", "with an edge missing"),
        ("MATCH (n:Character {story: $story, name: 'Ilka'}) CREATE (n)-[:KIN_OF]->(n)", "linked to itself"),
        ("MATCH (n:Alias {story: $story, name: 'Tobin'}) DETACH DELETE n", "with no name or passage"),
        ("MATCH (n:Passage {story: $story}) DETACH DELETE n", "with no name or passage"),
        (
            "MATCH (n:Character {story: $story, name: 'Wren'}), (s:Speech {story: $story}) "
            "CREATE (s)-[:HEARD_BY {meant: [n.id]}]->(n)",
            "an edge to another story or to a merged entity",
        ),
    ],
)
def test_damage_to_the_bible_is_found_and_repaired(library, story, meddle, examine, query, found):
    def bible():
        return [node for node in nodes_of(library, story.name) if "digest" in node.properties]

    whole = bible()
    assert examine().ok
    meddle(query)
    assert found in examine().detail
    assert examine().detail.endswith("Run `kg doctor --repair`.")
    assert examine(repair=True).ok
    assert bible() == whole
    assert story.undo().summary.startswith("Undid 2")


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("MATCH (n:Source {story: $story}) DETACH DELETE n", "the draft of manuscript missing"),
        ("MATCH (n:Draft {story: $story}) SET n.packed = 'AAAA'", "cannot be read"),
        ("MATCH (n:Decision {story: $story}) DELETE n", "1 decision at odds with its history"),
        ("MATCH (n:Change {story: $story, revision: 1}) DETACH DELETE n", "change 1 missing"),
    ],
)
def test_what_only_a_backup_has_is_not_papered_over(library, story, meddle, examine, query, found):
    meddle(query)
    damaged = nodes_of(library, story.name)
    result = examine(repair=True)
    assert not result.ok
    assert found in result.detail
    assert f'kg restore FILE --story "{story.name}" --as' in result.detail
    assert nodes_of(library, story.name) == damaged


def test_a_lost_earlier_draft_is_found(load, story, meddle, examine):
    load(markdown("Snow fell on the roofs all through the night. " * 20))
    meddle("MATCH (n:Draft {story: $story}) WHERE n.name ENDS WITH 'revision 1' DELETE n")
    assert "1 earlier draft missing" in examine().detail
    with pytest.raises(ConflictError, match="has lost an earlier draft"):
        story.diff()


def test_no_write_goes_on_without_a_draft_that_is_lost(story, meddle):
    meddle("MATCH (n:Draft {story: $story}) DELETE n")
    with pytest.raises(ConflictError, match="has lost the draft of manuscript"):
        story.edit("Tobin", name="Tam")
    assert len(story.view().chapters()) == 2


def test_the_command_finds_and_mends_the_set_up(story, cypher, monkeypatch, tmp_path):
    def problems(*options):
        result = CliRunner().invoke(app, ["doctor", "--json", *options], catch_exceptions=False)
        found = {one["subject"] for one in json.loads(result.stdout) if not one["ok"]}
        assert result.exit_code == bool(found)
        return found

    model = tmp_path / "models" / ("0" * 16) / "model.onnx"
    model.parent.mkdir(parents=True)
    model.write_bytes(b"rotted")
    monkeypatch.setattr(health.models.folders, "cache", lambda: tmp_path)
    monkeypatch.setattr(doctor, "_story", lambda _store, name, *_: doctor.Checkup(name, True, ""))
    monkeypatch.setattr(health, "_ROOM", 0)
    (tmp_path / "settings.toml").write_text("[server]\nallowed_origins = ['*']")
    monkeypatch.setenv("KG_SETTINGS", str(tmp_path / "settings.toml"))
    cypher("DROP INDEX loregraph_lapse")
    cypher(
        "CREATE (:Loregraph:Story {uid: 'staged/x', id: 'x', staged: datetime() - duration({days: 1})}), "
        "(:Loregraph {uid: 'x/Scene/s', story: 'x'})"
    )
    assert problems() == {"Settings", "Downloads", "Indexes", "Leftovers"}
    (tmp_path / "settings.toml").write_text("")
    assert problems("--repair") == set()
    assert cypher("MATCH (n:Loregraph {story: 'x'}) RETURN n") == []
    assert not model.exists()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes.")
def test_a_password_that_others_can_read_is_made_private(monkeypatch, tmp_path):
    monkeypatch.setenv("KG_HOME", str(tmp_path))
    (tmp_path / "neo4j").mkdir(mode=0o700)
    password = tmp_path / "neo4j" / "password"
    password.touch()
    password.chmod(0o644)
    assert "Other users can read" in health._privacy(repair=False).detail
    assert health._privacy(repair=True).ok
    assert password.stat().st_mode & 0o777 == 0o600
