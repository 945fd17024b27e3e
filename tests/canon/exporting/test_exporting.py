"""The story file out, and in again."""

import json
from pathlib import Path

import jsonschema
import pytest

import kg
from kg.cli.output import to_json
from kg.formats.story_file import json_schema
from tests.stories import chapters

SCHEMA = Path(__file__).parents[3] / "schema" / "story-file.schema.json"
PROSE = chapters(
    'Ilka had green eyes. Ilka opened the door.\n\n"The well is dry," Tobin said to Ilka.',
    'Oren stood alone in the barn with Tobin.\n\n"I poisoned the well," Oren said to Tobin.',
    "Ilka had brown eyes. Ilka smiled at Oren.",
)


def exported(view, **options):
    return json.loads(to_json(view.export(**options)))


@pytest.fixture
def story(load):
    story = load(
        chapters=PROSE,
        entities=[
            {"id": "key", "name": "Iron Key", "type": "item", "properties": {"metal": "iron"}, "since": 2}
        ],
        facts=[
            {"entity": "key", "text": "is held by Tobin", "since": 2},
            {"entity": "Ilka", "text": "has green eyes"},
            {"entity": "Oren", "text": "is the traitor"},
            {"entity": "Tobin", "text": "is Ilka's brother", "background": True, "until": 3},
        ],
        beliefs=[{"holder": "Ilka", "text": "Oren is honest", "since": 1, "true": False}],
        dependencies=[{"scene": 3, "assumption": "the key exists", "entity": "key"}],
    )
    story.edit("Oren", add_aliases=["the Miller"], synopsis="He sells the town.")
    story.set_speaker("The well is dry", "Oren")
    story.set_world_time(2, before=1)
    return story


def test_the_published_schema_is_current():
    assert SCHEMA.read_text(encoding="utf-8") == json_schema(), "run `make schemas`"


def test_an_export_follows_the_schema_and_the_fixed_interface(story):
    file = exported(story.view())
    jsonschema.validate(file, json.loads(json_schema()))
    mentions = [entity["mentions"] for entity in file["entities"]]
    assert mentions == sorted(mentions, reverse=True)
    names = {entity["id"]: entity["name"] for entity in file["entities"]}
    assert [(line["text"], names[line["speaker"]]) for line in file["speech"]] == [
        ("The well is dry,", "Oren"),
        ("I poisoned the well,", "Oren"),
    ]
    [conflict] = file["conflicts"]
    assert [one["quote"] for one in conflict["evidence"]] == ["Ilka had green eyes.", "Ilka had brown eyes."]


def test_an_export_imports_as_the_same_story(library, story):
    file = exported(story.view())
    report = library.import_data(file, story=f"{story.name}-copy")
    assert report.notices == ()
    copy = library.story(report.story)
    assert exported(copy.view()) == file
    assert exported(copy.view(2)) == exported(story.view(2))


def test_a_fact_that_a_merge_repeats_is_exported_once_and_comes_back_whole(library, load):
    prose = chapters("Greycloak had grey eyes. Greycloak left.", "Aldric had grey eyes.", "Aldric smiled.")
    told = [
        ("Greycloak", "is left-handed", 1),
        ("Aldric", "is left-handed", 2),
        ("Greycloak", "keeps bees", 1),
    ]
    story = load(chapters=prose, facts=[{"entity": e, "text": t, "since": n} for e, t, n in told])
    story.merge("Greycloak", into="Aldric", reveal=3)
    file = exported(story.view())
    assert sorted(fact["text"] for fact in file["facts"]) == ["has grey eyes", "is left-handed", "keeps bees"]
    assert [len(fact["evidence"]) for fact in file["facts"] if fact["text"] == "has grey eyes"] == [2]
    assert story.view().export_as("csv").text.count("has grey eyes") == 1
    copy = library.story(library.import_data(file, story=f"{story.name}-copy").story)
    assert exported(copy.view()) == file
    assert exported(copy.view(2)) == exported(story.view(2))


def test_an_entry_changed_in_the_export_changes_in_the_story(load):
    story = load(chapters=PROSE)
    story.add(kg.FactEntry(entity="Ilka", text="keeps bees"))
    load(json.loads(json.dumps(exported(story.view())).replace("keeps bees", "keeps goats")))
    assert [fact.text for fact in story.view().facts("Ilka") if fact.origin == "author"] == ["keeps goats"]


@pytest.mark.parametrize(
    "secret", ["traitor", "sells the town", "Miller", "brown", "poisoned", "Iron Key", "false"]
)
def test_a_spoiler_safe_export_has_nothing_later_or_private(load, story, secret):
    story.undo(3)
    assert secret in json.dumps(exported(story.view()))
    assert secret not in json.dumps(exported(story.view(1))).replace(": false", "")


def test_an_export_for_a_character_has_only_what_they_met(load):
    view = load(chapters=PROSE).view(3)
    assert "poisoned" in json.dumps(exported(view, character="Tobin"))
    for_ilka = json.dumps(exported(view, character="Ilka"))
    assert "The well is dry" in for_ilka
    assert "poisoned" not in for_ilka


def test_a_screenplays_speakers_come_back_from_an_export(library, story_name):
    script = "INT. MILL - DAY\n\nThe wheel turns.\n\nILKA\nWho is there?\n\nTOBIN\nOnly me.\n"
    library.import_data(script, story=story_name, name="mill.fountain")
    copy = library.import_data(exported(library.story(story_name).view()), story=f"{story_name}-copy")
    speech = library.story(copy.story).view().speech("scene 1")
    assert [(line.text.quote, line.speaker.name) for line in speech] == [
        ("Who is there?", "Ilka"),
        ("Only me.", "Tobin"),
    ]
