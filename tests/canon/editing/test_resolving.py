"""Which entity an entry describes, and what adding to an entity keeps."""

import json

import pytest

import kg
from kg.judges.synopses import joined
from kg.model.errors import ConflictError
from kg.model.resolution import Outcome

ENTITIES = [
    {"id": "knight", "name": "Aelric", "synopsis": "A human knight.", "properties": {"house": "Venn"}},
    {"id": "ranger", "name": "Aelwyn Silverleaf", "synopsis": "An elven ranger. She guards the forest."},
    {"id": "wizard", "name": "Gandalf"},
    {"id": "eldest", "name": "Jane Thole", "aliases": ["Thole"]},
    {"id": "father", "name": "Mr. Thole"},
    {"id": "town", "name": "Karn", "type": "location"},
]


@pytest.fixture(scope="module")
def shared(load_shared):
    return load_shared(entities=ENTITIES)


@pytest.mark.parametrize(
    ("name", "text", "options", "outcome", "first"),
    [
        ("Aelwyn", "An elven ranger with a longbow.", {}, Outcome.SAME, "ranger"),
        ("karn", "", {}, Outcome.SAME, "town"),
        ("Gandolf", "A wizard.", {}, Outcome.UNSURE, "wizard"),
        ("Frodo", "A hobbit.", {"keys": ["Gandalf", "ring"]}, Outcome.UNSURE, "wizard"),
        ("Thole", "", {}, Outcome.UNSURE, "eldest"),
        ("Aelric", "A dwarf smith.", {}, Outcome.NEW, "knight"),
        ("Karn", "", {"type": "person"}, Outcome.NEW, None),
    ],
)
def test_an_entry_is_resolved_and_nothing_changes(shared, name, text, options, outcome, first):
    found = shared.resolve(name, text, **options)
    assert found.outcome is outcome
    assert next((one.entity.id for one in found.candidates), None) == first
    assert (found.entity and found.entity.id) == (first if outcome is Outcome.SAME else None)
    assert len(shared.history()) == 1


def test_the_command_says_why_a_namesake_is_someone_else(shared, run_kg):
    arguments = ("resolve", "Aelric", "A dwarf smith.", "--story", shared.name)
    said = run_kg(*arguments).stdout
    assert said.startswith("Aelric is new.")
    assert "their entries disagree on species" in said
    assert json.loads(run_kg(*arguments, "--json").stdout)["outcome"] == "new"


def test_applying_adds_to_the_entity_or_makes_another(load):
    story = load(entities=ENTITIES)
    entry = {
        "name": "Aelwyn",
        "text": "An elven ranger with a longbow.",
        "keys": ["Ael", "Silverwood", "elf"],
    }
    assert story.resolve(**entry, apply=True).change.items == ("ranger",)
    ranger = story.view().entity("ranger")
    assert ranger.note == "An elven ranger with a longbow. She guards the forest."
    assert set(ranger.aliases) == {"Aelwyn", "Ael"}
    assert story.resolve(**entry, apply=True).change is None

    smith = story.resolve("Aelric", "A dwarf smith.", apply=True).entity
    assert [story.view().entity(key).note for key in (smith.id, "knight")] == [
        "A dwarf smith.",
        "A human knight.",
    ]

    assert story.resolve("Gandolf", apply=True).change is None
    twin = story.resolve("Gandalf", new=True, apply=True).entity
    assert story.view().entity(twin.id).id == twin.id != story.view().entity("wizard").id

    story.resolve("Mithrandir", "A wizard.", into="wizard", apply=True)
    assert story.view().entity("Mithrandir").id == "wizard"


def test_a_new_entity_does_not_take_over_one_that_was_read(load):
    story = load("Ilsa waited at the ferry. Ilsa lit the stove. Then Ilsa slept.")
    with pytest.raises(ConflictError, match="The text's Ilsa would be read as this entry"):
        story.resolve("Ilsa", "A smith.", type="character", new=True, apply=True)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"synopsis": "A dwarf smith."}, "disagree on species"),
        ({"properties": {"house": "Thole"}}, "disagree on house"),
        # The old synopsis may be a secret, and would be told with the new one.
        ({"synopsis": "He rides north.", "background": True}, "has a synopsis"),
    ],
)
def test_adding_under_a_name_in_use_never_overwrites(shared, given, cause):
    with pytest.raises(ConflictError, match=cause):
        shared.add(kg.EntityEntry(name="Aelric", **given))


def test_adding_under_a_name_in_use_keeps_the_synopsis(load):
    story = load(entities=ENTITIES)
    story.add(kg.EntityEntry(name="Aelric", synopsis="He rides north."))
    assert story.view().entity("Aelric").note == "A human knight. He rides north."


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("", "A spy.\n\nShe sings.", "A spy.\n\nShe sings."),
        ("A spy", "a spy. She sings.", "A spy. She sings."),
        ("She is a spy for the queen.", "She is a spy.", "She is a spy for the queen."),
        ("She is a spy.", "She is not a spy.", "She is a spy. She is not a spy."),
        ("She owns a red horse.", "She owns a red cloak.", "She owns a red horse. She owns a red cloak."),
    ],
)
def test_two_synopses_are_joined_without_loss_or_repeats(old, new, expected):
    assert joined(old, new) == expected
