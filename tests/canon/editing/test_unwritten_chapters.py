"""Entries that refer to chapters that the story does not have yet."""

import pytest

import kg
from kg.canon.upkeep.invariants import damage_to
from kg.graph.stories import require_story
from kg.model.errors import BadInputError, NotFoundError

PLAN = {
    "entities": [{"id": "odo", "name": "Odo"}],
    "facts": [
        {"id": "young", "entity": "odo", "text": "is a ferryman", "since": 2, "until": "chapter 50"},
        {"id": "dead", "entity": "odo", "text": "is dead", "since": 50},
    ],
    "dependencies": [{"scene": 51, "assumption": "Odo is mourned", "fact": "dead"}],
}


def facts_at(story, *positions):
    return [[fact.id for fact in story.view(at).facts("Odo") if fact.entered] for at in positions]


def manuscript(chapters):
    return {"chapters": [{"scenes": [{"id": f"s{n}", "text": f"It rained for {n} days."}]} for n in chapters]}


def test_a_story_with_no_text_takes_any_chapter(library, load, story_name):
    story = load(**PLAN)
    expected = [[], ["young"], ["young"], ["dead"], ["dead"]]
    assert facts_at(story, 1, 2, 49, 50, 60) == expected
    assert story.view().facts("Odo")[0].since.label == "Chapter 50"
    assert [
        scene.position.chapter
        for scene in story.preview_retcon(kg.Retcon(kg.RetconKind.REMOVE_FACT, "dead")).scenes
    ] == [51]
    assert (story.books(), story.needs_rereading(), story.lapsed()) == ([], False, [])

    exported = story.view().export()
    assert exported["chapters"] == []
    library.import_data(exported, story=f"{story_name}-copy")
    assert facts_at(library.story(f"{story_name}-copy"), 1, 2, 49, 50, 60) == expected

    with pytest.raises(BadInputError, match="comes before"):
        story.add(kg.FactEntry(entity="Odo", text="haunts the ferry", since=70, until=60))
    with pytest.raises(BadInputError, match="up to 2,000"):
        story.add(kg.FactEntry(entity="Odo", text="haunts the ferry", since=2_001))
    with pytest.raises(BadInputError, match="not written yet"):
        story.save_scene(story.view().chapters()[0].scene_ids[0], "It rained.")


def test_an_entry_joins_its_chapter_once_that_is_written(library, load):
    story = load(manuscript([1]))
    story.add(kg.EntityEntry(name="Odo", since=1))
    with pytest.raises(NotFoundError, match='say "chapter 3"'):
        story.add(kg.FactEntry(entity="Odo", text="is dead", since=3))
    change = story.add(kg.FactEntry(id="dead", entity="Odo", text="is dead", since="chapter 3"))
    assert change.summary.endswith("(chapter 3 is not written yet)")
    assert [chapter.written for chapter in story.view().chapters()] == [True, False, False]
    reader = story.view(spoiler_safe=True)
    assert (len(reader.chapters()), reader.facts("Odo")) == (1, [])
    assert facts_at(story, None, 3) == [["dead"], ["dead"]]

    load(manuscript([1, 2, 3]))
    assert [chapter.written for chapter in story.view().chapters()] == [True] * 3
    assert facts_at(story, 2, 3) == [[], ["dead"]]
    story.undo(force=True)
    assert (facts_at(story, 2, 3), story.lapsed()) == ([[], ["dead"]], [])
    assert not damage_to(library._store, require_story(library._store, story.name))

    load(manuscript([1, 2, 3]))
    load(manuscript([0, 1, 2, 3]))
    assert facts_at(story, 3, 4) == [[], ["dead"]]
