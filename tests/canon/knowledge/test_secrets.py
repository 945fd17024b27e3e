"""A secret stays secret, and every command gives the same account of what a character knows."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import kg
from kg.canon.knowledge.account import account_of
from kg.canon.views.facts import facts_about
from kg.canon.views.id_masks import entity_mask, item_mask
from kg.model.text import sentence
from tests.stories import chapters, markdown, on_the_database

TEXT = markdown(
    'Mara and Tobin sat in the kitchen. "The soup is cold," said Tobin. Mara was a spy for the Queen. '
    "Tobin had no idea of this, and Mara meant to keep it so.\n\n"
    "Unknown to Tobin, Mara was Oren's daughter. Mara had secretly poisoned the soup.\n\n"
    '"Eat up," said Mara.',
    'Sable met Tobin at the gate. Sable had a long scar. "Good morning, Sable," said Tobin.\n\n'
    '"Good morning," said Sable. Sable put the key in the chest.',
    'Mara found Sable in the barn. "Who are you?" said Mara.\n\n'
    '"My name is Edda Varrin," said Sable. Sable was Edda Varrin in disguise. Edda Varrin had grey eyes.',
    "Tobin thought of home. Oren died in Velm.\n\n"
    'Mara came in. "I am a spy for the Queen," Mara said to Tobin.',
)
NAMES = ["Mara", "Tobin", "Sable"]


@pytest.fixture(scope="module")
def story(load_shared):
    return load_shared(TEXT)


def exported(view, name, format="json"):
    return "".join(view.export_as(format, character=name).files.values())


@pytest.mark.parametrize("format", ["json", "lorebook", "markdown"])
def test_what_is_kept_from_a_character_is_in_none_of_their_exports(story, format):
    assert "spy" in exported(story.view(1), "Mara", format)
    text = exported(story.view(3), "Tobin", format)
    assert [word for word in ("spy", "Queen", "daughter", "poison", "Edda", "grey") if word in text] == []


def test_a_character_has_the_rest_of_the_scene(story):
    [scene] = story.view(1).export(character="Tobin")["chapters"][0]["scenes"]
    assert all(words in scene["text"] for words in ("sat in the kitchen", "The soup is cold", "Eat up"))


def test_a_secret_is_known_from_where_it_is_told(story):
    assert "spy" not in story.view(3).context("Mara the spy.", character="Tobin").text
    assert "is a spy for the Queen" in [fact.text for fact in story.view(3).unknown_to("Tobin")]
    assert story.view().knows("Tobin", "Mara is a spy").since.chapter == 4
    assert "is a spy for the Queen" in exported(story.view(4), "Tobin")


def test_people_know_their_own_family(story):
    assert story.view(1).knows("Mara", "Oren is her father").knows


@pytest.mark.parametrize(
    ("opening", "telling"),
    [
        ("Nessa was the daughter of Aldous.", "Aldous is your father"),
        ("Aldous was Nessa's father. Nessa fed the goats.", "You are Aldous's daughter"),
        ("Aldous was Nessa's father.", "Your real father is Aldous"),
    ],
)
def test_a_parentage_that_has_to_be_told_is_not_known_before(load, opening, telling):
    story = load(
        markdown(
            f'Nessa met Hugh at the well. "Good morning, Hugh," said Nessa.\n\n* * *\n\n{opening}',
            'Aldous rode to the coast. "Faster," said Aldous.',
            f'Hugh found Nessa in the barn. "{telling}," Hugh said to Nessa.',
        )
    )
    for safe in (True, False):
        assert not story.view(2, spoiler_safe=safe).knows("Nessa", "Aldous is her father").knows
    assert not any(word in exported(story.view(2), "Nessa") for word in ("father", "daughter"))
    found = story.view().knows("Nessa", "Aldous is her father")
    assert (found.since.chapter, found.source.name) == (3, "Hugh")


def test_a_reminder_of_a_tie_does_not_make_it_a_secret(load):
    story = load(
        markdown(
            'Aldous was Nessa\'s father. "Good morning, Father," Nessa said to Aldous.',
            '"I am your father, and you will obey me," Aldous said to Nessa.',
        )
    )
    assert story.view().knows("Nessa", "Aldous is her father").since.chapter == 1

    def known_since(view_filter):
        account = account_of(view_filter, "Nessa")
        facts = facts_about(view_filter, view_filter.cast.entities)
        return {fact.text: account.source_of(fact).position.chapter for fact in facts}

    assert story.read(None, known_since) == {"is Nessa's father": 1, "is Aldous's child": 1}


def test_a_death_far_away_is_not_seen(story):
    assert not story.view().knows("Tobin", "Oren is dead").knows
    assert "died" not in exported(story.view(), "Tobin")


def test_only_those_who_learn_of_a_disguise_have_one_person(story):
    def names(character):
        entities = story.view().export(character=character)["entities"]
        return next({e["name"], *e["aliases"]} for e in entities if "Sable" in (e["name"], *e["aliases"]))

    assert (names("Tobin"), names("Mara")) == ({"Sable"}, {"Sable", "Edda Varrin"})
    assert not story.view().knows("Tobin", "Sable is Edda Varrin").knows
    for about in ("Sable is Edda Varrin", "Edda Varrin and Sable are the same person"):
        assert story.view().knows("Mara", about).since.chapter == 3


@on_the_database(4)
@given(name=st.sampled_from(NAMES), at=st.integers(1, 4))
def test_every_command_gives_one_account(story, name, at):
    view = story.view(at)
    if (name, at) == ("Sable", 1):
        return
    character, export = view.entity(name), view.export(character=name)
    in_export = {fact["id"] for fact in export["facts"]}
    unknown = {fact.id for fact in view.unknown_to(name, limit=100)}
    context = view.context(TEXT, character=name, budget=100_000)
    assert {item.id for item in context.items if not item.is_belief} <= in_export
    assert unknown.isdisjoint(in_export)
    own_names = {entity["id"]: entity["name"] for entity in export["entities"]}
    as_exported = {fact["id"]: sentence(own_names[fact["entity"]], fact["text"]) for fact in export["facts"]}
    for fact in view.facts(ended=True):
        about = as_exported.get(fact.id, sentence(fact.entity.name, fact.text))
        found = view.knows(name, about)
        assert (found.knows and not found.likely) == (fact.id in in_export), about
        assert not (found.knows and fact.id in unknown), about
        knowers = {one.character.id: one for one in view.who_knows(about)}
        assert knowers.get(character.id) == (found if found.knows else None), about


def test_a_liar_does_not_believe_the_lie(load):
    story = load(
        markdown('Ned sat with Jon.\n\n"I am your father," Ned said to Jon.', "Rhaegar was Jon's father.")
    )
    assert [belief.text for belief in story.view().beliefs("Jon")] == ["Ned is Jon's father"]
    assert story.view().beliefs("Ned") == []
    assert [belief.text for belief in story.view(1).beliefs("Ned")] == ["Ned is Jon's father"]


def test_the_authors_ids_spell_no_later_name_to_a_reader(load):
    story = load(
        chapters=chapters("mark 1.", "mark 2."),
        entities=[
            {"id": "aragorn", "name": "Strider", "since": 1},
            {"id": "e2", "name": "Aragorn", "since": 2},
        ],
        facts=[{"id": "aragorn-eyes", "entity": "aragorn", "text": "has grey eyes", "since": 1}],
        beliefs=[{"id": "aragorn-lost", "holder": "aragorn", "text": "The road is long", "since": 1}],
    )
    view = story.view(1)
    [strider] = view.entities()
    shown = [strider, view.profile(strider.id), view.beliefs("Strider"), view.search("grey"), view.world()]
    assert view.facts(strider.id)[0].text == "has grey eyes"
    assert "aragorn" not in (repr(shown) + json.dumps(view.export())).lower()
    assert story.view(1, spoiler_safe=False).entity("Strider").id == "aragorn"


def test_background_is_known_though_its_id_is_masked_for_readers(load):
    story = load(
        chapters=chapters("mark 1.", "mark 2."),
        entities=[
            {"name": "Bram", "since": 1},
            {"id": "velm", "name": "Velm", "since": 1},
            {"name": "Aragorn", "since": 2},
        ],
        facts=[{"id": "aragorn-walls", "entity": "velm", "text": "has white walls", "background": True}],
    )
    assert story.view(1).facts("Velm")[0].id != "aragorn-walls"
    for safe in (True, False):
        assert story.view(1, spoiler_safe=safe).knows("Bram", "Velm has white walls").knows, safe


def test_a_reveal_follows_its_words_when_its_chapter_is_split(load):
    opening = (
        '"Soup, please," said Greycloak. Greycloak had a black beard.',
        '"Open the granary," said Aldric. Aldric had grey eyes.',
    )
    rain = "Rain fell on the valley for three days and the river took the footbridge. Mara counted the sacks."
    hood = "The hood fell back at last, and Mara knew the face under it."
    story = load(markdown(*opening, f"{rain}\n\n{hood}"))
    story.merge("Greycloak", into="Aldric", reveal="3")
    story.add(kg.FactEntry(entity="Aldric", text="is the heir", told="3"))
    load(markdown(*opening, rain, hood))
    for at, is_told in ((3, False), (4, True)):
        view = story.view(at)
        assert (view.entity("Greycloak") == view.entity("Aldric")) is is_told
        assert ("is the heir" in [fact.text for fact in view.facts()]) is is_told


def test_a_scenes_id_spells_no_hidden_name_to_a_reader(load):
    scenes = {
        "casimir-in-disguise": '"The bridge is down," Tinker said to Bram. Tinker had a red beard.',
        "bram-at-court": '"Kneel," Casimir said to Bram.',
    }
    story = load(
        chapters=[{"scenes": [{"id": key, "text": text}]} for key, text in scenes.items()],
        beliefs=[{"holder": "Bram", "text": "Tinker is poor", "since": 1}],
    )
    author = story.view(1, spoiler_safe=False)
    assert author.knows("Bram", "Tinker").since.scene == "casimir-in-disguise"
    assert author.find("beard").hits

    def read(view):
        found = [view.chapters(), view.scenes(1), view.speech(1), view.profile("Tinker"), view.world()]
        found += [
            view.beliefs("Bram"),
            view.knows("Bram", "Tinker"),
            view.find("beard"),
            view.lines("Tinker"),
        ]
        found += [view.search("beard"), view.dependencies(1), view.timeline("Tinker"), view.excerpts()]
        return repr([*found, view.export()["chapters"], view.export()["speech"], view.conflicts()])

    view = story.view(1)
    [scene] = view.scenes("casimir-in-disguise")
    assert "casimir" not in (read(view) + repr([view.export(), view.export(character="Bram")])).lower()
    assert read(view).count(scene.id) == read(author).count("casimir-in-disguise")
    assert story.view(scene.id, spoiler_safe=False).scenes(scene.id)[0].id == "casimir-in-disguise"
    assert story.view(2).scenes(2)[0].id == "bram-at-court"


@pytest.mark.parametrize("key", ["casimirLimp", "casimirs-song", "f_casimir_2", "princecasimir", "jo-1"])
def test_a_name_is_found_however_an_id_joins_its_words(key):
    names = {"casimir", "jo", "tinker"}
    assert item_mask(key, "Tinker", names) and entity_mask(key, ["Tinker"], names)
    assert not (item_mask("tinker-limps", "Tinker", names) or entity_mask("id7", ["Tinker"], names))
