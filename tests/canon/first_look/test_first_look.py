"""Confirming the main people, their families and their fates."""

import json

import pytest

from kg.model.errors import ConflictError, NotFoundError
from tests.readers import Finds, use_reader
from tests.stories import markdown, texts

BOOK = markdown(
    'Mara Venn hugged her brother Oren. "Go," said Mara. Oren laughed. Hale watched Mara. Hale frowned.',
    "Hale drowned. Mara wept, and Oren rowed away.",
    "Mara walked home alone.",
)
FINDS = (
    Finds("Oren", "her brother", "is Mara's brother", "kinship", "kin", "brother", "Mara"),
    Finds("Mara", "her brother", "is Oren's sister", "kinship", "kin", "sister", "Oren"),
    Finds("Hale", "Hale drowned", "is dead", "life", "life", "dead"),
)


@pytest.fixture
def story(load, monkeypatch):
    use_reader(monkeypatch, *FINDS)
    return load(BOOK)


def item(story, words):
    [found] = [one for one in story.view().first_look() if words in one.text]
    return found


def test_yes_makes_it_the_authors_whatever_a_later_reader_finds(story, monkeypatch, run_kg):
    items = json.loads(run_kg("first-look", "-s", story.name, "--json").stdout)
    assert [one["kind"] for one in items] == ["person"] * 3 + ["family"] + ["fate"] * 2
    assert items[0]["text"] == "Mara Venn is a character, also called Mara."
    assert "Hale" not in repr([one for one in story.view(1).first_look() if one.kind == "fate"])

    assert "Confirmed Mara Venn" in run_kg("first-look", "-s", story.name, "--right", items[0]["id"]).stdout
    for one in items[3:]:
        story.answer_first_look(one["id"], right=True)
    use_reader(monkeypatch)
    story.reread()
    assert [one.confirmed for one in story.view().first_look()] == [True, False, False, True, True, True]
    assert "is Mara's brother" in texts(story.view(1).facts("Oren"))
    assert "is dead" not in texts(story.view(1).facts("Hale"))
    with pytest.raises(ConflictError, match="confirmed that already"):
        story.answer_first_look(items[0]["id"], right=True)


def test_no_removes_a_tie_with_its_converse_and_records_a_death_that_readers_learn_last(story):
    tie = item(story, "’s ")
    story.answer_first_look(tie.id, right=False)
    assert [fact for fact in story.view().facts() if fact.attribute == "kin"] == []
    with pytest.raises(NotFoundError, match="First look has no item"):
        story.answer_first_look(tie.id, right=False)

    story.answer_first_look(item(story, "Does Oren live on? Last seen in Chapter 2").id, right=False)
    assert item(story, "Oren is dead").confirmed
    assert story.view(2).profile("Oren").fate is None
