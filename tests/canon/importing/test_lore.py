"""Lorebooks into a story, and out again."""

import json

import pytest

from kg.formats.lore.learned_block import without_block
from tests.lorebooks import entry, exported_entries, world_info
from tests.stories import chapters

PROSE = chapters("Ilka had brown eyes. Ilka opened the door.", "Oren smiled at Ilka. Oren had red hair.")
ODD = entry(
    "Ilka",
    "  Ilka has green eyes.\r\n{{char}} trusts her.\n",
    ["Ilka", "/a{1,2}/i"],
    uid=12,
    excludeRecursion=True,
    exclude_recursion=False,
    unheard_of={"a": [1, 2.5, None]},
)
REGISTRY = entry("_registry_character", "Ilka, Oren the traitor", uid=40, disable=True)


@pytest.fixture
def bring(library, story_name):
    def bring(data, name="lore.json", **options):
        bring.report = library.import_data(data, story=story_name, name=name, **options)
        return library.story(story_name)

    return bring


def names(story):
    return sorted(entity.name for entity in story.view().entities())


def test_a_lorebook_comes_out_as_it_went_in_even_by_way_of_the_story_file(library, bring):
    book = world_info(ODD, REGISTRY, name="Saga", scan_depth=3)
    story = bring(book)
    assert names(story) == ["Ilka"]
    copy = library.story(library.import_data(story.view().export(), story=f"{story.name}-copy").story)
    for each in (story, copy):
        assert json.loads(each.view().export_as("lorebook").text) == json.loads(book)
    bring(book)
    assert not bring.report.changed


def test_twins_in_both_shapes_are_one_entity_and_stay_disabled(bring):
    bring(world_info(entry("Karn", "A city.", ["Karn"], disable=True)))
    twin = {"comment": "Karn", "content": "A city.", "keys": ["Karn"], "enabled": False}
    story = bring(json.dumps({"entries": [twin | {"position": "before_char"}]}), "twin.json")
    assert names(story) == ["Karn"]
    assert exported_entries(story.view()) == [entry("Karn", "A city.", ["Karn"], uid=0, disable=True)]


def test_overlapping_books_give_one_with_both_texts_and_all_keys(bring):
    bring(
        world_info(
            entry("Maelis", "An elven ranger.", ["Maelis"], order=1),
            entry("Karn", "Has seven gates.", ["Karn"]),
        )
    )
    story = bring(
        world_info(
            entry("Maelric", "A human knight.", ["Maelric"]),
            entry("Maelis Thornwood", "An elven ranger of the north.", ["Thornwood"], order=2),
            entry("Karn", "Karn is a city.", ["Karn"]),
        ),
        "more.json",
    )
    assert names(story) == ["Karn", "Maelis Thornwood", "Maelric"]
    entries = {one["comment"]: one for one in exported_entries(story.view())}
    assert {title: one["uid"] for title, one in entries.items()} == {"Maelis": 0, "Karn": 1, "Maelric": 2}
    assert entries["Maelis"]["content"] == "An elven ranger.\n\nAn elven ranger of the north."
    assert entries["Maelis"]["key"] == ["Maelis", "Thornwood"]
    assert entries["Maelis"]["loregraph"]["merged"][0]["order"] == 2


def test_nothing_is_added_to_lore_that_no_story_has_added_to(bring):
    book = world_info(
        entry("Ivo", "Ivo is Petra's son. He has red hair.", ["Ivo"]), entry("Petra", "A nurse.")
    )
    story = bring(book)
    assert story.view().facts("Ivo")[0].origin == "author"
    assert json.loads(story.view().export_as("lorebook").text) == json.loads(book)
    bring("Name,Eyes,Notes\nZed,grey,A spy.", "cast.csv")
    assert exported_entries(story.view())[-1]["content"] == "Zed: A spy.\n\nEyes: grey"


def test_a_trigger_does_not_join_two_people(bring):
    story = bring(world_info(entry("Ivo", "Rich.", ["Petra", "Ivo"]), entry("Petra", "Poor.", ["Petra"])))
    assert names(story) == ["Ivo", "Petra"]


@pytest.mark.parametrize(
    ("name", "data"),
    [("lore.json", world_info(ODD)), ("cast.csv", "Name;Eyes\nIlka;Green")],
    ids=["book", "csv"],
)
def test_a_manuscript_that_contradicts_the_lore_is_caught(load, bring, name, data):
    load(chapters=PROSE)
    view = bring(data, name).view()
    assert len(view.chapters()) == 2
    [conflict] = view.conflicts()
    assert {fact.value for fact in conflict.facts} == {"green", "brown"}


def test_what_was_learned_is_one_block_that_the_next_export_replaces(load, bring):
    load(chapters=PROSE)
    story = bring(world_info(entry("Oren", "A miller.", ["Oren"])))
    first = story.view().export_as("lorebook").text
    assert "Oren has red hair" in first
    bring(first)
    assert story.view().export_as("lorebook").text == first
    load(chapters=json.loads(json.dumps(PROSE).replace("red hair", "black hair")))
    [text] = [one["content"] for one in exported_entries(story.view()) if one["comment"] == "Oren"]
    assert ("black hair" in text, "red hair" in text, without_block(text)) == (True, False, "A miller.")


def test_lore_is_the_authors_until_it_is_marked_as_background(load, bring):
    load(chapters=PROSE)
    book = world_info(entry("Ilka", "A beekeeper.", ["hives"]), entry("Karn", "A city."), REGISTRY)
    story = bring(book)
    secrets = ("beekeeper", "hives", "Karn", "traitor")
    assert not any(secret in story.view(1).export_as("lorebook").text for secret in secrets)
    bring(book, background=True)
    assert all(secret in story.view(1).export_as("lorebook").text for secret in secrets)
    story.edit("Karn", background=False, told="2")
    early = story.view(1).export_as("lorebook").text
    assert [secret for secret in secrets if secret in early] == ["beekeeper", "hives"]


def test_the_authors_edits_reach_the_export_and_outlive_the_next_import(library, bring):
    book = world_info(entry("Ivo", "A smith.", ["Ivo"], depth=9), entry("Karn", "A city."))
    story = bring(book)
    story.edit("Ivo", synopsis="A thief.")
    story.remove("Karn")
    bring(book)
    assert exported_entries(story.view()) == [entry("Ivo", "A thief.", ["Ivo"], uid=0, depth=9)]
    assert library.import_data(story.view().export(), story=f"{story.name}-copy").entities == 1
