"""The author's work is neither lost nor brought back, whatever is imported, edited or undone."""

import json

import pytest

import kg
from kg.cli.output import to_json
from kg.model.errors import BadInputError, ConflictError
from tests.stories import blank_chapters, chapters, markdown, texts

PROSE = 'Oren had green eyes. "Come in," Oren said to Ilka. Ilka smiled.'


def fact(text, entity="Ilka", **more):
    return {"entity": entity, "text": text, **more}


def entered(story, at=None):
    return sorted(one.text for one in story.view(at).facts() if one.origin == "author")


def exported(story, at=None):
    return json.loads(to_json(story.view(at).export()))


def names(story, at=None):
    return {entity.name for entity in story.view(at).entities()}


def test_notes_replace_neither_an_earlier_batch_nor_a_books_entries(library, story_name):
    library.import_data(
        {"chapters": blank_chapters(1), "facts": [fact("sings")]}, story=story_name, name="book.json"
    )
    library.import_data({"facts": [fact("rows")]}, story=story_name, name="book.json")
    for text in ("keeps bees", "limps"):
        library.import_data({"facts": [fact(text)]}, story=story_name)
    assert entered(library.story(story_name)) == ["keeps bees", "limps", "rows", "sings"]


def test_a_restored_series_keeps_each_books_entries_apart(library, load):
    load(source="one", chapters=chapters("mark one."), facts=[fact("sings")])
    story = load(source="two", chapters=chapters("mark two."), facts=[fact("rows", since="chapter 1")])
    story.add(kg.FactEntry(entity="Ilka", text="limps"))
    assert (entered(story, 1), entered(story, 2)) == ([], ["rows"])
    copy = library.import_data(exported(story), story=f"{story.name}-copy").story
    library.import_data({"chapters": chapters("mark one, again.")}, story=copy, source="one")
    assert entered(library.story(copy)) == ["limps", "rows"]


def test_a_storys_own_export_changes_nothing(library, load):
    load(markdown(PROSE))
    story = load(entities=[{"name": "Oren", "synopsis": "A spy."}], facts=[fact("sings")])
    story.add(kg.FactEntry(entity="Ilka", text="limps", since="1"))
    story.edit("Ilka", add_aliases=["Heron"])
    assert not library.import_data(exported(story), story=story.name).changed
    load(entities=[{"name": "Oren", "synopsis": "A baker."}])
    assert (story.view().entity("Oren").note, entered(story)) == ("A baker.", ["limps"])


def test_a_hand_edit_stands_until_the_file_changes_that_entry(load):
    def draft(opening, text):
        return load(chapters=chapters(opening), facts=[fact(text, id="f1", since=1)])

    story = draft("mark 1.", "plays the flute")
    story.edit("f1", text="plays the harp")
    assert entered(draft("It rained. mark 1.", "plays the flute")) == ["plays the harp"]
    story.remove("f1")
    assert entered(draft("mark 1.", "plays the flute")) == []
    assert entered(draft("mark 1.", "plays the drum")) == ["plays the drum"]


def test_a_file_does_not_redo_what_was_undone_by_hand(load):
    file = {
        "entities": [{"id": "o", "name": "Oren"}, {"name": "Ilka"}, {"name": "Tobin"}],
        "facts": [fact("likes walls", "Oren")],
        "beliefs": [{"holder": "Ilka", "text": "The bridge is down", "source": "Oren"}],
        "decisions": [
            {"kind": "merge", "entity": "Tobin", "into": "Ilka"},
            {"kind": "entity_edit", "entity": "o", "synopsis": "Tall."},
        ],
    }
    story = load(file)
    story.unmerge("Tobin")
    story.remove("Oren")
    load(file)
    assert (names(story), entered(story)) == ({"Ilka", "Tobin"}, [])
    assert [(one.text, one.source) for one in story.view().beliefs("Ilka")] == [("The bridge is down", None)]


def test_edits_to_an_entity_follow_one_another(load):
    story = load(markdown(PROSE))
    story.edit("Oren", synopsis="Old.", aliases="Miller, the Grey")
    story.edit("Oren", background=True)
    assert story.view(1).entity("Oren").note == "Old."
    story.edit("Oren", synopsis="New.")
    assert (story.view(1).entity("Oren").note, story.view(1).entity("Oren").aliases) == ("New.", ())
    story.edit("Oren", synopsis=None)
    assert (story.view().entity("Oren").note, story.view().entity("Oren").aliases) == (
        None,
        ("Miller", "the Grey"),
    )


def test_edits_reach_every_part_of_a_merged_entity(load):
    story = load(entities=[{"name": "Ilka"}, {"name": "Tobin", "aliases": ["Heron"]}])
    story.merge("Tobin", into="Ilka")
    story.edit("Tobin", name="Wren", remove_aliases=["Heron"])
    [entity] = story.view().entities()
    assert (entity.name, entity.aliases) == ("Wren", ("Ilka", "Tobin"))


def test_a_secret_does_not_take_an_earlier_entrys_position(library, load):
    story = load(
        chapters=blank_chapters(3),
        entities=[{"id": "isolde", "name": "Mara", "since": 1}],
        facts=[fact("is the murderer", "Mara", background=True, told=3), fact("sings", "Mara", since=1)],
    )
    story.add(kg.EntityEntry(name="Mara", synopsis="Secretly the queen.", aliases=["Queen Isolde"]))
    copy = library.story(library.import_data(exported(story), story=f"{story.name}-copy").story)
    for one in (story, copy):
        early = exported(one, 1)
        assert [word for word in ("queen", "isolde", "murderer") if word in json.dumps(early).lower()] == []
        assert early["facts"][0]["entity"] == early["entities"][0]["id"]


def test_what_loses_its_place_is_not_true_from_the_start(load):
    story = load(markdown(PROSE, "It rained all that week, and nobody went out."))
    story.add(kg.FactEntry(entity="Ilka", text="is dead", since="2"))
    story.add(kg.DependencyEntry(scene="2", assumption="it is autumn"))
    story.edit(story.view().facts("Oren")[0].id, text="has grey eyes")
    load(markdown(PROSE.replace("had green", "had large green"), "Snow came early to the hills."))
    assert story.view(1, spoiler_safe=False).state("Ilka").life == "alive"
    assert "has grey eyes" in texts(story.view(1).facts("Oren"))
    assert "it is autumn" in [one["assumption"] for one in exported(story)["dependencies"]]


def test_undoing_a_split(load):
    story = load(markdown('"Go," said Brandon.', '"Stay," said Brandon.', '"Wait," said Brandon.'))
    old = story.view().entity("Brandon").id
    split = story.split("Brandon", scenes=[1, 2], name="the Elder")
    story.add(kg.FactEntry(entity="the Elder", text="is proud"))
    with pytest.raises(ConflictError, match="is proud"):
        story.undo(split.revision)
    story.undo()
    story.undo()
    assert story.view().entity("Brandon").id == old


def test_repeated_lines_keep_their_own_speakers(load):
    speech = [{"scene": "s1", "text": "Wait,", "speaker": name} for name in ("Javlyn", "Bo")]
    story = load(chapters=chapters('"Wait," one said.\n\n"Wait," said the other.'), speech=speech)
    assert [line.speaker.name for line in story.view().speech(1)] == ["Javlyn", "Bo"]


def test_ids_and_numbers_as_a_file_gives_them(load):
    numbered = [chapter | {"number": n} for n, chapter in zip((5, 6), blank_chapters(2), strict=True)]
    story = load(
        chapters=numbered,
        entities=[{"id": 1, "name": "Ilka"}],
        facts=[fact("hums " * 2000, 1, id=1, since=6)],
    )
    [found] = story.view().facts()
    story.remove(found.id)
    assert (found.since.scene, names(story)) == ("s2", {"Ilka"})
    with pytest.raises(BadInputError, match=r'beliefs\[0\]: "fact" is "f9", which is no item'):
        load(beliefs=[{"holder": "Ilka", "text": "x", "fact": "f9"}])
    with pytest.raises(BadInputError, match="comes before"):
        story.add(kg.FactEntry(entity="Ilka", text="sings", since="2", until="1"))
