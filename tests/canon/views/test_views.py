"""Positions, names and search in a view; nothing leaks backwards."""

import json

import pytest

from kg.canon.base.drafts import Draft, next_draft
from kg.canon.base.outline import Outline
from kg.model.errors import AmbiguousError, NotFoundError
from kg.model.moments import sparse_keys
from tests.manuscripts import read_manuscript_bytes
from tests.stories import markdown, texts

HEADINGS = [
    "Prologue",
    "CHAPTER I. The Ford",
    "CHAPTER II. The Mill",
    "VOLUME II",
    "CHAPTER I. Smoke",
    "CHAPTER II. The Mill",
]


@pytest.fixture(scope="module")
def outline():
    prose = "Ilka walked a long way, and it rained.\n\n* * *\n\nThen she walked all the way back again."
    text = "\n\n".join(heading if "VOLUME" in heading else f"{heading}\n\n{prose}" for heading in HEADINGS)
    manuscript = read_manuscript_bytes("book.txt", text.encode())
    return Outline.of_drafts({"book": next_draft("book", manuscript.chapters, Draft(), [])})


@pytest.mark.parametrize(
    ("position", "label"),
    [
        (1, "CHAPTER I. The Ford"),
        ("chapter two", "CHAPTER II. The Mill"),
        ("ch. III", "VOLUME II, CHAPTER I. Smoke (chapter 3)"),
        ("Ch3", "VOLUME II, CHAPTER I. Smoke (chapter 3)"),
        ("the third chapter", "VOLUME II, CHAPTER I. Smoke (chapter 3)"),
        ("book 2, chapter 1", "VOLUME II, CHAPTER I. Smoke (chapter 3)"),
        ("volume 1, chapter 2", "CHAPTER II. The Mill"),
        ("chapter 1, scene 2", "CHAPTER I. The Ford, scene 2"),
        ("scene 3", "CHAPTER I. The Ford"),
        ("the ford", "CHAPTER I. The Ford"),
        ("prologue", "Prologue"),
    ],
)
def test_positions_as_writers_give_them(outline, position, label):
    assert outline.find(position)[0].position.label == label


@pytest.mark.parametrize(
    "position", [0, 5, "chapter 1, scene 9", "book 3, chapter 1", "5 apples", "", "chapter"]
)
def test_a_position_that_is_not_there(outline, position):
    with pytest.raises(NotFoundError, match="The story has 4 numbered chapters"):
        outline.find(position)


def test_a_title_that_two_chapters_have(outline):
    with pytest.raises(AmbiguousError, match=r"CHAPTER II\. The Mill\" or \"VOLUME II"):
        outline.find("The Mill")


@pytest.mark.parametrize(
    ("wanted", "keys"),
    [
        ([10, None, 20], [10, 15, 20]),
        ([30, 10, 20], [5, 10, 20]),
        ([None, None], [65_536, 131_072]),
        ([1, None, 2], [65_536, 131_072, 196_608]),
    ],
)
def test_scene_keys_stay_where_there_is_room(wanted, keys):
    assert sparse_keys(wanted) == keys


def test_an_entity_by_any_name(load):
    entities = [{"name": "Ilka Varro", "aliases": ["the Heron"]}, {"name": "Tobin Varro"}, {"name": "Zoë"}]
    view = load(entities=entities).view()
    assert {view.entity(name).name for name in ("ilka varro", "Heron", "Ilka")} == {"Ilka Varro"}
    assert view.entity("zoe").name == "Zoë"
    with pytest.raises(AmbiguousError, match=r"could be (Ilka|Tobin) Varro .* or (Ilka|Tobin) Varro"):
        view.entity("Varro")
    with pytest.raises(NotFoundError, match="Did you mean Ilka Varro"):
        view.entity("Ilka Varo")


def test_a_disguise_is_two_people_until_it_is_revealed(load):
    story = load(
        markdown(
            'Longshanks had grey eyes. "Follow me," said Longshanks. He led Ilka into the wood.',
            'Longshanks was none other than Aldric. "Yes," said Aldric. Aldric had black hair.',
        )
    )
    assert "Aldric" not in json.dumps(story.view(1).export())
    assert story.view(1).search("Aldric") == []
    with pytest.raises(NotFoundError, match=r'^Nothing is called "Aldrik"\.$'):
        story.view(1).entity("Aldrik")
    assert texts(story.view(2).facts("Longshanks")) == texts(story.view(2).facts("Aldric"))
    assert {"has grey eyes", "has black hair"} <= set(texts(story.view(2).facts("Aldric")))
    assert story.view(1, spoiler_safe=False).entity("Aldric").name == "Longshanks"


def test_names_and_counts_are_those_told_so_far(load):
    story = load(markdown("Ilka ran. Then Ilka stopped.", "Ilka Varro was tired. Ilka slept."))
    early = story.view(1).entity("Ilka")
    assert (early.name, early.aliases, early.mentions, early.scenes) == ("Ilka", (), 2, 1)
    assert len(story.view(1).chapters()) == 1


def test_an_entry_with_no_position_is_background_only_without_a_manuscript(load):
    story = load(facts=[{"entity": "Oren", "text": "is the traitor"}], source="notes")
    assert texts(story.view(spoiler_safe=True).facts()) == ["is the traitor"]
    load(markdown("Oren smiled. Then Oren left."), source="book")
    assert "is the traitor" not in texts(story.view(1).facts())
    assert story.view(1).search("traitor") == []
    assert "is the traitor" in texts(story.view(1, spoiler_safe=False).facts())


def test_search_does_not_depend_on_other_stories_or_later_chapters(library, load, story_name):
    first = "The kettle sang.\n\nA copper kettle stood on the copper stove.\n\nThe stove was cold."
    story = load(markdown(first))
    alone = story.view(1).search("copper kettles")
    library.import_data(markdown(*["copper copper copper."] * 30), story=f"{story_name}-other")
    load(markdown(first, "kettle, kettle, kettle."))
    passages = [(hit.text, hit.score) for hit in alone if hit.kind == "passage"]
    assert [
        (hit.text, hit.score) for hit in story.view(1).search("copper kettles") if hit.kind == "passage"
    ] == passages
    assert [text for text, _ in passages] == [
        "A copper kettle stood on the copper stove.",
        "The kettle sang.",
    ]
