"""The author's hand: entries, corrections, the audit trail and undo."""

import json

import pytest

import kg
from kg.model.errors import BadInputError, ConflictError, NotFoundError
from tests.stories import markdown, texts

ONE = 'Ilka had green eyes. Ilka opened the door to Tobin.\n\n"Oren was born in Karn," Tobin said to Ilka.'
TWO = '"Good morning," said Jessa. Jessa sat down.\n\nOren came in. Oren said nothing.'
MORE = "It rained for a week."


@pytest.fixture
def story(load):
    return load(markdown(ONE, TWO))


def eyes(story):
    return [fact for fact in story.view().facts("Ilka") if fact.attribute == "eye colour"]


def test_an_edit_to_a_fact_keeps_its_id_and_quote_and_outlives_the_draft(story, load):
    [read] = eyes(story)
    story.edit(read.id, text="has grey eyes")
    load(markdown(MORE, ONE, TWO))
    [edited] = eyes(story)
    assert (edited.id, edited.text, edited.value, edited.origin) == (
        read.id,
        "has grey eyes",
        "grey",
        "author",
    )
    assert (edited.evidence[0].quote, edited.evidence[0].position.chapter) == ("Ilka had green eyes.", 2)


def test_what_is_removed_stays_out_of_the_next_draft(story, load):
    story.remove(eyes(story)[0].id)
    story.remove("Jessa")
    load(markdown(ONE, TWO, MORE))
    assert eyes(story) == []
    assert "Jessa" not in [entity.name for entity in story.view().entities()]


def test_an_entry_removed_by_hand_stays_out_when_its_file_comes_again(load):
    file = {
        "facts": [{"id": "f1", "entity": "Ilka", "text": "keeps bees"}, {"entity": "Ilka", "text": "sings"}]
    }
    load(file).remove("f1")
    assert texts(load(file).view().facts("Ilka")) == ["sings"]


def test_a_note_keeps_a_character_whose_only_line_is_cut(story, load):
    jessa = story.view().entity("Jessa").id
    story.add(kg.FactEntry(entity="Jessa", text="is the informer"))
    found = load(markdown(ONE)).view().profile("Jessa")
    assert (found.entity.id, found.entity.mentions, texts(found.facts)) == (jessa, 0, ["is the informer"])


def test_a_fact_whose_quote_is_cut_is_kept_and_reported(library, story):
    story.add(kg.FactEntry(entity="Jessa", text="is polite", evidence=[kg.Anchor(quote="Good morning")]))
    report = library.import_data(markdown(ONE), story=story.name)
    assert [lapse.why for lapse in report.changes.lapsed] == [
        'the text no longer has "Good morning" and Jessa'
    ]
    assert [(fact.text, fact.evidence) for fact in story.view().facts("Jessa")] == [("is polite", ())]


@pytest.mark.parametrize("name", ["Ilka", "Heron"])
def test_names_aliases_and_properties(story, name):
    if name == "Heron":
        story.add(kg.EntityEntry(name=name, type="item"))
    key = story.view().entity(name).id
    story.edit(
        name, name="Wren", add_aliases=["Bird", "Chick"], properties={"a": "1", "b": "2"}, synopsis="Small."
    )
    story.edit("Bird", remove_aliases=["Chick"], properties={"a": None})
    entity = story.view().entity("Wren")
    assert (entity.id, set(entity.aliases), entity.properties, entity.note) == (
        key,
        {name, "Bird"},
        {"b": "2"},
        "Small.",
    )


def test_adding_an_entity_that_is_there_adds_to_it(story):
    count = len(story.view().entities())
    story.add(kg.EntityEntry(name="ilka", aliases=["Heron"]))
    assert (len(story.view().entities()), story.view().entity("Heron").name) == (count, "Ilka")


def test_a_claim_is_no_fact_until_promoted(story):
    found = story.view().profile("Oren")
    [claim] = found.claims
    assert (claim.text, claim.by.name) == ("was born in Karn", "Tobin")
    assert "was born in Karn" not in texts(found.facts)
    story.promote(claim.id)
    [fact] = [fact for fact in story.view(1).facts("Oren") if fact.text == "was born in Karn"]
    assert fact.evidence[0].quote == claim.evidence.quote
    assert {b.text: b.accuracy for b in story.view().beliefs("Ilka")}["Oren was born in Karn"] == "true"


def test_correcting_a_speaker_or_a_presence_changes_who_knows_what(story):
    def sources(name):
        return [belief.source.name for belief in story.view().beliefs(name) if "Karn" in belief.text]

    story.set_speaker("Oren was born", "Jessa")
    assert sources("Ilka") == ["Jessa"]
    story.set_presence(1, "Ilka", present=False)
    story.set_presence(1, "Tobin")
    assert (sources("Ilka"), sources("Tobin")) == ([], ["Jessa"])
    story.set_viewpoint(1, "Tobin")
    assert story.view().scenes(1)[0].viewpoint.name == "Tobin"


def test_beliefs_and_dependencies_that_were_read_can_be_edited_and_removed(story):
    [belief] = [belief for belief in story.view().beliefs("Ilka") if "Karn" in belief.text]
    story.edit(belief.id, confidence=0.4)
    assert [(b.id, b.accuracy) for b in story.view().beliefs("Ilka") if "Karn" in b.text] == [
        (belief.id, "uncertain")
    ]
    story.remove(belief.id)
    assert not [belief for belief in story.view().beliefs("Ilka") if "Karn" in belief.text]
    jessa, oren = story.view().dependencies(2)
    story.edit(jessa.id, assumption="Jessa has come home")
    story.remove(oren.id)
    assert [(d.assumption, d.kind) for d in story.view().dependencies(2)] == [
        ("Jessa has come home", "alive")
    ]


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        (lambda s: s.add(kg.FactEntry(entity="Ilkka", text="x")), NotFoundError, "Did you mean Ilka"),
        (
            lambda s: s.add(kg.FactEntry(entity="Ilka", text="x", since="2", until="2")),
            BadInputError,
            "never hold",
        ),
        (lambda s: s.add(kg.BeliefEntry(holder="Ilka", text="x", fact="nope")), NotFoundError, "No fact has"),
        (lambda s: s.edit("Ilka", colour="red"), BadInputError, "colour: there is no such field"),
        (lambda s: s.edit("Ilka"), BadInputError, "Say what to change"),
        (lambda s: s.set_speaker("Never said", "Ilka"), BadInputError, "is not in the story"),
        (lambda s: s.set_world_time(2, before=1, after=1), BadInputError, "only one"),
    ],
)
def test_a_bad_change_is_refused_whole(story, change, error, message):
    with pytest.raises(error, match=message):
        change(story)
    assert len(story.history()) == 1


def test_every_kind_of_change_is_in_the_trail_and_can_be_undone(story, load):
    changes = [
        lambda: story.add(kg.EntityEntry(name="Key", type="item")),
        lambda: story.add(kg.FactEntry(entity="Key", text="is held by Ilka", since="1")),
        lambda: story.edit(eyes(story)[0].id, text="has grey eyes"),
        lambda: story.set_world_time(2, before=1),
        lambda: story.apply_retcon(kg.Retcon(kg.RetconKind.KILL, "Oren", since=2)),
        lambda: story.remove("Key"),
        lambda: load(markdown(ONE, MORE)),
    ]
    states = []
    for change in changes:
        states.append(json.dumps(story.view().export(), sort_keys=True))
        change()
    assert [c.kind for c in story.history()] == [
        "import",
        "remove",
        "retcon",
        "correct",
        "edit",
        "add",
        "add",
        "import",
    ]
    assert [change.revision for change in story.history("Key")] == [7, 3, 2]
    for state in reversed(states):
        story.undo()
        assert json.dumps(story.view().export(), sort_keys=True) == state


def test_an_undo_is_refused_while_later_changes_stand_on_it(story):
    added = story.add(kg.EntityEntry(name="Key", type="item"))
    story.add(kg.FactEntry(entity="Key", text="is rusty"))
    story.add(kg.FactEntry(entity="Ilka", text="sings"))
    with pytest.raises(
        ConflictError, match=r'^Change 2 cannot be undone while 3 \(Added the fact "Key is rusty"\) stands'
    ):
        story.undo(added.revision)
    story.undo(3)
    undone = story.undo(added.revision)
    assert "sings" in texts(story.view().facts("Ilka"))
    with pytest.raises(ConflictError, match="already undone"):
        story.undo(3)
    story.undo(undone.revision)
    assert story.view().entity("Key").type == "item"


def test_an_alias_that_is_the_name_of_another_is_reported(story):
    added = story.add(kg.EntityEntry(name="Zed", aliases=["Ilka"]))
    warning = '"Ilka" was a name of the character Ilka, and may take its mentions'
    assert added.summary == f"Added the character Zed. {warning}"
    story.undo()
    [key] = story.add(kg.EntityEntry(name="Zed")).items
    assert story.edit(key, aliases="Ilka, Wren").summary == f"Edited Zed (aliases). {warning}"


def test_renaming_an_entry_to_a_name_in_use_keeps_the_two_apart_and_says_so(story):
    ilka = story.view().entity("Ilka")
    [key] = story.add(kg.EntityEntry(name="Zed", synopsis="A smith.")).items
    assert story.edit(key, name="Ilka").summary == (
        "Edited Zed (name). The character Ilka has that name too, and was not merged"
    )
    story.edit(key, since=2)
    found = {one.id: one.mentions for one in story.view().entities() if one.name == "Ilka"}
    assert found == {ilka.id: ilka.mentions, key: 0}
    story.merge(key, into=ilka.id)
    assert story.view().entity("Zed").id == ilka.id
