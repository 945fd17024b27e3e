"""Views, conflicts and dependencies in a story that branches."""

import json
import uuid
from pathlib import Path

import pytest

import kg
from kg.model.errors import BadInputError, NotFoundError
from tests.stories import texts

# The file's order is not that of the routes. Square and Well make a loop.
FORD = """
:: Home
Ilka had black hair. Tobin opened the gate.

:: Start
Ilka had red hair. Ilka was in Karn. "Come," said Tobin. "Wait," said Oren. "No," said Ilka.
"Hush," said Sable. "Why?" said Wren.
[[River]] [[Hills]]

:: River
Ilka had green eyes. Oren was a blacksmith. Tobin died. Ilka arrived in Weirmouth. Brannoc laughed.
"Go," said Brannoc. "Here is the lantern," said Dessa.

"Oren is a thief," Brannoc told Ilka.

Sable was really Wren.
[[Square]]

:: Hills
Ilka had brown eyes. Oren was a blacksmith. Tobin laughed. Oren was left-handed. "Stay," said Dessa.

"Oren is a thief," Tobin told Ilka.

Sable was really Wren.
[[Square]] [[12]]

:: 12
Oren walked away. Oren was a blacksmith.

:: Square
Oren arrived in Tessaly.
[[Well]] [[Home]]

:: Well
Oren arrived in Karn.
[[Square]]
"""


@pytest.fixture(scope="module")
def ford(library):
    name = f"test-{uuid.uuid4().hex[:8]}"
    library.import_data(FORD, story=name)
    yield library.story(name)
    library.delete(name)


def passages(view):
    return [chapter.title for chapter in view.chapters()]


@pytest.mark.parametrize(
    ("at", "seen"),
    [
        ("Start", {"Start"}),
        ("hills", {"Start", "Hills"}),
        (12, {"Start", "Hills", "12"}),
        ("Square", {"Start", "River", "Hills", "Square", "Well"}),
    ],
)
def test_a_view_has_the_passages_that_can_lead_to_it(ford, at, seen):
    assert set(passages(ford.view(at=at))) == seen


@pytest.mark.parametrize("safe", [True, False])
def test_nothing_of_another_branch_shows(ford, safe):
    view = ford.view(at="Hills", spoiler_safe=safe)
    shown = json.dumps(view.export()) + repr(
        (view.world(), view.timeline("Ilka"), view.knows("Ilka", "Oren"))
    )
    assert "brown eyes" in shown
    assert [
        word for word in ("River", "green", "Brannoc", "Weirmouth", "lantern", "dead") if word in shown
    ] == []
    assert view.search("lantern") == []
    with pytest.raises(NotFoundError):
        view.scenes("River")


@pytest.mark.parametrize(("at", "teller"), [("River", "Brannoc"), ("Hills", "Tobin")])
def test_what_two_branches_tell_is_seen_on_both(ford, at, teller):
    view = ford.view(at=at)
    [smith] = [fact for fact in view.facts("Oren") if "blacksmith" in fact.text]
    assert [cited.position.label for cited in smith.evidence] == [at]
    assert view.entity("Dessa").first_told.label == at
    assert view.entity("Sable").id == view.entity("Wren").id
    assert [b.source.name for b in view.beliefs("Ilka") if "thief" in b.text] == [teller]
    assert ford.view(at="Start").entity("Sable").id != ford.view(at="Start").entity("Wren").id


@pytest.mark.parametrize(
    ("words", "constant"),
    [("red hair", True), ("blacksmith", True), ("green", False), ("left-handed", False)],
)
def test_a_fact_is_constant_if_no_route_avoids_it(ford, words, constant):
    assert [fact.constant for fact in ford.view().facts() if words in fact.text] == [constant]


@pytest.mark.parametrize(
    ("who", "at", "places"),
    [
        ("Ilka", "River", {"Weirmouth"}),
        ("Ilka", "Hills", {"Karn"}),
        ("Ilka", "Home", {"Karn", "Weirmouth"}),
        ("Oren", "Well", {"Karn"}),
        ("Oren", "Square", {"Tessaly"}),
        ("Oren", "Home", {"Tessaly"}),
    ],
)
def test_a_state_holds_if_some_route_has_told_it_last(ford, who, at, places):
    assert {fact.other.name for fact in ford.view(at=at).facts(who) if fact.attribute == "location"} == places


def test_only_what_one_route_meets_is_a_slip(ford):
    assert [texts(conflict.facts) for conflict in ford.view().conflicts()] == [
        ["has red hair", "has black hair"]
    ]
    cited = [{e.position.label for side in slip.sides for e in side.evidence} for slip in ford.check().slips]
    assert sorted(map(sorted, cited)) == [["Home", "River"], ["Home", "Start"]]


@pytest.mark.parametrize(("at", "count"), [("Hills", 0), ("12", 1)])
def test_a_scene_depends_only_on_what_leads_to_it(ford, at, count):
    assert sum("blacksmith" in need.assumption for need in ford.view().dependencies(at)) == count


def test_a_retcon_leaves_other_branches_alone(ford):
    report = ford.preview_retcon(kg.Retcon(kg.RetconKind.KILL, "Oren", since="River"))
    assert {scene.position.label for scene in report.scenes} - {"River"} == {"Square", "Well"}


def test_links_survive_export_import_and_editing(ford, load, cypher):
    def edges(story):
        query = """MATCH (s:Story {name: $name}), (a:Scene {story: s.id})-[:LEADS_TO]->(b)
                   RETURN a.id + '>' + b.id AS edge"""
        return {row["edge"] for row in cypher(query, name=story.name)}

    copy = load(ford.view().export())
    assert passages(copy.view()) == passages(ford.view())
    assert edges(copy) == edges(ford)
    assert len(edges(ford)) == 8
    copy.save_scene("Hills", "Ilka waited.")
    copy.delete_scene("12")
    assert edges(copy) == edges(ford) - {"Hills>12"}


def test_an_entry_is_told_on_its_branch_only(load):
    story = load(":: Start\n[[A]] [[B]]\n:: A\nmark.\n:: B\nmark.")
    story.add(kg.EntityEntry(name="Ilka", type="character"))
    for at in ("A", "B"):
        story.add(kg.FactEntry(entity="Ilka", text=f"owns boat {at}", since=at))
    assert [(fact.text, fact.constant) for fact in story.view(at="B").facts("Ilka")] == [
        ("owns boat B", False)
    ]


def test_every_query_of_a_view_leaves_out_other_branches():
    folder = Path(__file__).parents[3] / "cypher"
    queries = {
        p.stem: p.read_text("utf-8") for kind in ("view", "knowledge") for p in (folder / kind).iterdir()
    }
    blind = [name for name, query in queries.items() if "$told" in query and "$unseen" not in query]
    # They only shortlist, and the facts are then read.
    assert sorted(blind) == ["relationships", "whereabouts"]


def test_a_story_files_link_must_lead_somewhere(load):
    with pytest.raises(BadInputError, match='links to "b", which is no scene'):
        load(chapters=[{"scenes": [{"id": "a", "text": "", "links": ["b"]}]}])


def cited(scene, quote):
    return {"evidence": [{"scene": scene, "quote": quote}]}


def passage(key, text, *links, optional=()):
    spans = [(text.index(part), text.index(part) + len(part)) for part in optional]
    return {
        "title": key,
        "scenes": [{"id": key, "text": text, "links": links, "voices": {"optional": spans}}],
    }


@pytest.fixture(scope="module")
def diamond(load_shared):
    """Left and Right lead from Start to Join. Only some plays show the marks in Join."""
    story = {
        "chapters": [
            passage("Start", "mark s.", "Left", "Right"),
            passage("Left", "mark l.", "Join"),
            passage("Right", "mark r.", "Join"),
            passage("Join", "mark a. mark b.", "Last", optional=["mark a.", "mark b."]),
            passage("Last", "mark z."),
        ],
        "entities": [
            {"name": name, "type": "location", "since": "Start"} for name in ("Karn", "Velm", "Ost")
        ],
        "facts": [
            {"entity": "Ilka", "text": "is in Karn", **cited("Start", "mark s")},
            {"entity": "Ilka", "text": "is in Velm", **cited("Join", "mark a")},
            {"entity": "Ilka", "text": "is in Ost", **cited("Last", "mark z")},
            {"entity": "Ilka", "text": "has green eyes", **cited("Join", "mark a")},
            {"entity": "Ilka", "text": "has brown eyes", **cited("Join", "mark b")},
            {"entity": "Ilka", "text": "has red hair", **cited("Join", "mark b")},
            {"entity": "Ilka", "text": "has black hair", **cited("Last", "mark z")},
            {"entity": "Oren", "text": "is in Velm", **cited("Left", "mark l")},
            {"entity": "Oren", "text": "is in Ost", **cited("Right", "mark r")},
            *(
                {
                    "id": key,
                    "entity": "Oren",
                    "text": text,
                    "evidence": [{"scene": s, "quote": "mark"} for s in told],
                }
                for key, text, told in [
                    ("smith", "is a blacksmith", ["Left", "Right"]),
                    ("lame", "walks with a limp", ["Start", "Left"]),
                ]
            ),
        ],
        "beliefs": [
            {"holder": "Ilka", "text": f"Oren is in {place}", "since": at}
            for at, place in [("Start", "Karn"), ("Left", "Velm"), ("Right", "Ost"), ("Last", "Karn")]
        ],
        "dependencies": [{"scene": "Last", "assumption": key, "fact": key} for key in ("smith", "lame")],
    }
    return load_shared(story)


def test_what_a_condition_shows_is_variable_and_ends_no_state(diamond):
    facts = {fact.text: fact.constant for fact in diamond.view(at="Join").facts("Ilka")}
    assert facts == dict.fromkeys(
        ["is in Velm", "has green eyes", "has brown eyes", "has red hair"], False
    ) | {"is in Karn": True}
    assert [fact.text for fact in diamond.view().facts("Ilka") if fact.other] == ["is in Ost"]


def test_two_conditions_may_exclude_each_other_so_they_make_no_slip(diamond):
    assert [texts(one.facts) for one in diamond.view().conflicts()] == [["has red hair", "has black hair"]]


@pytest.mark.parametrize(
    ("at", "places"), [("Left", ["Velm"]), ("Join", ["Ost", "Velm"]), ("Last", ["Karn"])]
)
def test_where_branches_join_a_character_has_the_belief_of_each(diamond, at, places):
    assert sorted(belief.other.name for belief in diamond.view(at=at).beliefs("Ilka")) == places


def test_no_belief_is_false_for_what_another_branch_tells(diamond):
    assert "false" not in [belief.accuracy for belief in diamond.view(at="Join").beliefs("Ilka")]


def test_a_cut_breaks_what_only_another_branch_still_tells(diamond):
    report = diamond.preview_retcon(kg.Retcon(kg.RetconKind.CUT_SCENE, "Left"))
    assert [one.dependency.assumption for scene in report.scenes for one in scene.breaks] == ["smith"]


def test_the_sides_of_an_if_are_read_unless_one_sentence_mixes_them(library, story_name):
    twee = """:: Start
        <<if $a>>Ilka had green eyes.<<else>>Ilka had brown eyes.<</if>>

        Ilka had <<if $a>>red<<else>>black<</if>> hair."""
    library.import_data(twee, story=story_name, name="game.twee")
    story = library.story(story_name)
    assert {fact.text: fact.constant for fact in story.view().facts("Ilka")} == {
        "has green eyes": False,
        "has brown eyes": False,
    }
    assert story.check().slips == ()
