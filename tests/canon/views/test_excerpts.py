"""Excerpts: the book's own sentences, in every view and export, and one step from a fact or from gone."""

import json

import pytest

import kg
from kg.canon.upkeep.invariants import damage_to
from kg.cli.output import to_json
from kg.graph.stories import require_story
from kg.model.errors import BadInputError, NotFoundError
from tests.readers import Finds, use_reader
from tests.stories import chapters, markdown, texts

LIMP = "She walked with a limp, and had once been a smuggler."
SCENES = (
    f'"Come in," said Ilka. {LIMP}\n\n"Thank you," said Oren.',
    '"It is raining," said Tobin. Tobin wanted the mill for himself.',
    '"Go," said Ilka. She had buried a crown under the pier.',
)
FINDS = (
    Finds("Ilka", "walked with a limp", category="looks", weight=0.4),
    Finds("Ilka", "had once been a smuggler", category="past", weight=0.7),
    Finds("Tobin", "Tobin wanted the mill", category="aim"),
    Finds("Ilka", "had buried a crown", category="past", weight=0.9),
)


@pytest.fixture
def story(load, monkeypatch):
    use_reader(monkeypatch, *FINDS)
    return load(markdown(*SCENES))


def words(view, name="Ilka"):
    return [excerpt.words for excerpt in view.excerpts(name)]


def excerpt(story, part):
    return next(one for one in story.view().excerpts() if part in one.words)


def test_the_weightiest_come_first_and_none_before_it_is_told(story):
    assert words(story.view()) == ["had buried a crown", "had once been a smuggler", "walked with a limp"]
    assert words(story.view(2)) == ["had once been a smuggler", "walked with a limp"]
    limp = story.view().profile("Ilka").excerpts[-1]
    assert limp.parts() == ("She ", "walked with a limp", ", and had once been a smuggler.")
    assert (limp.category, limp.evidence.position.chapter) == ("looks", 1)


def test_nothing_rests_on_an_excerpt(story):
    exported = story.view().export()
    assert (exported["facts"], exported["beliefs"], story.view().profile("Ilka").synopsis) == ([], [], "")
    assert {need["need"] for need in exported["dependencies"]} == {"alive"}
    assert "crown" not in story.view().context("Ilka dug up the crown.").text


def test_search_shows_a_sentence_once_and_not_early(story):
    [hit] = story.view().search("smuggler")
    assert (hit.kind, hit.entity.name, hit.text) == ("excerpt", "Ilka", LIMP)
    assert story.view(2).search("crown") == []


@pytest.mark.parametrize("format", ["json", "markdown", "obsidian", "csv"])
def test_exports_have_those_that_the_view_or_the_character_has(story, format):
    def text(view, character=None):
        return "".join(view.export_as(format, character=character).files.values())

    assert "buried a crown" in text(story.view())
    assert "walked with a limp" in text(story.view(2))
    assert "crown" not in text(story.view(2))
    assert "for himself" in text(story.view(), "Tobin")
    assert "limp" not in text(story.view(), "Tobin")


def test_a_lorebooks_prompt_has_none(story):
    assert "limp" not in story.view().export_as("lorebook").text


def test_a_story_file_lists_them_and_an_import_reads_them_afresh(library, story):
    exported = json.loads(to_json(story.view().export()))
    first = exported["excerpts"][0]
    assert (first["entity"], first["category"]) == (story.view().entity("Ilka").id, "past")
    assert (first["scene"], first["quote"]) == (story.view().scenes(3)[0].id, SCENES[2][17:])
    first["quote"] = "Not in the text."
    report = library.import_data(exported, story=f"{story.name}-copy")
    assert (words(library.story(report.story).view()), report.notices) == (words(story.view()), ())


@pytest.mark.parametrize(
    ("part", "text", "subject", "wording", "category"),
    [
        ("limp", None, "Ilka", "walked with a limp", "looks"),
        ("mill", None, "Tobin", "wanted the mill", "aim"),
        ("smuggler", "ran salt", "Ilka", "ran salt", "past"),
        ("smuggler", "is Oren's sister", "Ilka", "is Oren's sister", "kinship"),
    ],
)
def test_promoting_and_undoing(story, part, text, subject, wording, category):
    chosen, before = excerpt(story, part), story.view().excerpts()
    change = story.promote(chosen.id, text)
    [fact] = story.view(2).facts(subject)
    assert (fact.id, fact.text, fact.category, fact.origin) == (change.items[0], wording, category, "author")
    assert fact.evidence == (chosen.evidence,)
    assert story.view().excerpts() == [one for one in before if one != chosen]
    story.undo()
    assert (story.view().facts(), story.view().excerpts()) == ([], before)


def test_decisions_outlive_a_new_draft_and_an_export(library, load, story):
    story.dismiss(excerpt(story, "limp").id)
    story.promote(excerpt(story, "crown").id)
    load(markdown("It snowed all winter.", *SCENES))
    copy = library.import_data(json.loads(to_json(story.view().export())), story=f"{story.name}-copy")
    for one in (story, library.story(copy.story)):
        assert words(one.view()) == ["had once been a smuggler"]
        assert (texts(one.view().facts()), one.lapsed()) == (["had buried a crown"], [])


def test_what_cannot_be_done_to_one(story):
    key = excerpt(story, "limp").id
    with pytest.raises(BadInputError, match="Promote it in yours, or dismiss it"):
        story.edit(key, text="limps")
    with pytest.raises(BadInputError, match="text"):
        story.promote(key, " ")
    with pytest.raises(NotFoundError, match="No excerpt has the id"):
        story.dismiss(story.add(kg.FactEntry(entity="Ilka", text="sings")).items[0])


def test_they_follow_merges_splits_and_removals(story):
    story.merge("Tobin", into="Ilka", reveal=3)
    assert (len(words(story.view())), len(words(story.view(2)))) == (4, 2)
    story.undo()
    ilka = story.view().entity("Ilka").id
    story.split("Ilka", scenes=[3], name="the Queen")
    assert (words(story.view(), "the Queen"), len(words(story.view(), ilka))) == (["had buried a crown"], 2)
    story.remove(ilka)
    assert [one.entity.name for one in story.view().excerpts()] == ["the Queen", "Tobin"]


def test_another_branchs_are_not_shown(load, monkeypatch):
    use_reader(monkeypatch, *FINDS)
    branching = chapters(*SCENES)
    for chapter, links in zip(branching, (["s2", "s3"], [], []), strict=True):
        chapter["scenes"][0]["links"] = links
    story = load(chapters=branching)
    assert {one.entity.name for one in story.view("s3").excerpts()} == {"Ilka"}
    assert "Tobin" in {one.entity.name for one in story.view("s2").excerpts()}


def test_in_the_graph_a_backup_and_the_doctors_check(library, story, cypher, tmp_path):
    key = require_story(library._store, story.name)
    tobins = "MATCH (:Character {story: $story, name: 'Tobin'})<-[:ABOUT]-(e:Excerpt)-[:FOUND_IN]->(:Scene) "
    assert cypher(tobins + "RETURN e.name AS name", story=key.id) == [{"name": FINDS[2].words}]
    library.backup(tmp_path / "backup.zip")
    [copy] = library.restore(tmp_path / "backup.zip", story=story.name, name=f"{story.name}-copy")
    assert library.story(copy).view().excerpts() == story.view().excerpts()
    assert not damage_to(library._store, key)
    cypher(tobins + "SET e.words = 'wanted nothing'", story=key.id)
    assert "1 node with a quote that is not in the scene" in damage_to(library._store, key).derived[0]
