"""The edges say what the author's view says, at every chapter and after every kind of edit."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

import kg
from kg.canon.derive.assertions import Assertion
from kg.canon.derive.facts import _edge_type
from kg.canon.derive.questions import Question
from kg.graph.periods import ChapterIndex, Period, Timing, state_periods
from kg.model.moments import ALWAYS, AUTHOR_ONLY, moment
from kg.model.reading import Statement
from kg.model.vocabulary import Category, Origin
from tests.stories import blank_chapters

CHAPTERS = 5
FACTS = [
    ("Strider", "is in Bree", 1, {}),
    ("Aragorn", "is in Rivendell", 2, {}),
    ("Strider", "is in Bree", 3, {}),
    ("Aragorn", "is in Moria", 4, {"told": 5}),
    ("Strider", "is Frodo's friend", 1, {}),
    ("Aragorn", "is Frodo's friend", 3, {}),
    ("Frodo", "is Strider's rival", 2, {"until": 4}),
    ("Frodo", "was born in Bree", None, {}),
    ("Sword", "is held by Strider", 1, {}),
    ("Sword", "is lost", 3, {}),
    ("Frodo", "is dead", 2, {}),
    ("Frodo", "is a ghost", 4, {}),
]
BELIEFS = [("Aragorn is in Bree", 1), ("Strider is not in Moria", 2), ("Strider is in Moria", 4)]
EDITS = [
    lambda story: story.merge("Strider", into="Aragorn", reveal=3),
    lambda story: story.add(kg.FactEntry(entity="Strider", text="is in Rivendell", since="s5")),
    lambda story: story.set_world_time("s3", before="s1"),
    lambda story: story.unmerge("Strider"),
]


def story_file():
    places = [{"name": name, "type": "location"} for name in ("Bree", "Rivendell", "Moria")]
    cast = [{"name": name} for name in ("Strider", "Aragorn", "Frodo")]
    return {
        "chapters": blank_chapters(CHAPTERS),
        "entities": [
            one | {"background": True} for one in (*cast, *places, {"name": "Sword", "type": "item"})
        ],
        "facts": [{"entity": who, "text": text, "since": since, **more} for who, text, since, more in FACTS],
        "beliefs": [{"holder": "Frodo", "text": text, "since": since} for text, since in BELIEFS],
    }


def edges_of(cypher, story):
    return cypher(
        """MATCH (s:Story {name: $name})
        MATCH (a:Loregraph {story: s.id})-[r]->(b) WHERE r.since IS NOT NULL
        RETURN a.name AS a, type(r) AS type, b.name AS b, coalesce(r.facts, [a.id]) AS ids,
               a.accuracy AS accuracy, r.since AS since, r.until AS until, r.starts AS starts, r.ends AS ends
        ORDER BY since, a, type""",
        name=story.name,
    )


def assert_edges_agree(cypher, story):
    edges = edges_of(cypher, story)
    for at in range(1, 1 + len(story.view().chapters())):
        view = story.view(at, spoiler_safe=False)
        states = view.world().states
        held = {
            fact.id for state in states for fact in (*state.whereabouts, *state.relationships) if fact.other
        }
        held |= {state.life_fact.id for state in states if state.life_fact}
        held |= {belief.id for belief in view.beliefs("Frodo")}
        shown = [
            one["ids"] for one in edges if one["since"] <= at < one["until"] and one["type"] != "BORN_IN"
        ]
        assert all(held.intersection(ids) for ids in shown)
        assert held <= {key for ids in shown for key in ids}
    for state in states:
        assert view.state(state.entity.id) == state
    assert {one["ids"][0]: one["accuracy"] for one in edges if one["type"] == "BELIEVED_BY"} == {
        belief.id: belief.accuracy for belief in story.view().beliefs("Frodo", ended=True)
    }


def test_edges_agree_with_the_authors_view_after_each_edit(load, cypher):
    story = load(**story_file())
    for edit in EDITS:
        edit(story)
        assert_edges_agree(cypher, story)
        if edit is EDITS[0]:
            edges = [tuple(one.values()) for one in edges_of(cypher, story)]
            assert [(b, *period) for _, kind, b, _, _, *period in edges if kind == "IS_IN"] == [
                ("Bree", 1, 2, "Chapter 1", "Chapter 2"),
                ("Rivendell", 2, 3, "Chapter 2", "Chapter 3"),
                ("Bree", 3, 5, "Chapter 3", "Chapter 5"),
                ("Moria", 5, math.inf, "Chapter 5", None),
            ]
            assert [one[4:7] for one in edges if one[0] == "Aragorn is in Bree"] == [("false", 1, 4)]
            assert [one[5:] for one in edges if one[1] == "BORN_IN"] == [(0, math.inf, "the start", None)]


def test_a_merged_holders_later_belief_ends_the_survivors_until_they_are_unmerged(load, cypher):
    beliefs = [
        {"holder": "Aragorn", "text": "Frodo is in Bree", "since": 1},
        {"holder": "Strider", "text": "Frodo is in Moria", "since": 3},
    ]
    story = load(**story_file() | {"facts": [], "beliefs": beliefs})

    def periods():
        return [(one["b"], one["since"], one["until"]) for one in edges_of(cypher, story)]

    story.merge("Strider", into="Aragorn")
    assert periods() == [("Aragorn", 1, 3), ("Aragorn", 3, math.inf)]
    story.unmerge("Strider")
    assert periods() == [("Aragorn", 1, math.inf), ("Strider", 3, math.inf)]


def test_a_new_first_chapter_renumbers_every_edge(load, cypher):
    story = load(**story_file())
    before = edges_of(cypher, story)
    opening = {"scenes": [{"id": "s0", "text": "mark 0."}]}
    chapters = [one | {"number": n} for n, one in enumerate([opening, *blank_chapters(CHAPTERS)], 1)]
    facts, beliefs = (
        [
            {name: f"s{value}" if isinstance(value, int) else value for name, value in one.items()}
            for one in items
        ]
        for items in (story_file()["facts"], story_file()["beliefs"])
    )
    load(**story_file() | {"chapters": chapters, "facts": facts, "beliefs": beliefs})
    assert [(one["since"], one["until"]) for one in edges_of(cypher, story)] == [
        (one["since"] and one["since"] + 1, one["until"] + 1) for one in before
    ]


def chapter_index(numbers, world=None):
    """Chapters of one scene each, whose keys count from 1."""
    world = world or range(1, len(numbers) + 1)
    return ChapterIndex([[n + 1, world[n], n, number, f"c{n}"] for n, number in enumerate(numbers)])


def test_an_unnumbered_chapter_counts_for_the_next_number():
    chapters = chapter_index([None, 1, None, 2, None])
    indexes = [chapters.reached(moment(key), moment(key)) for key in range(1, 6)]
    indexes.append(chapters.reached(AUTHOR_ONLY, ALWAYS))
    assert [chapters.properties(Period(n, None))["since"] for n in indexes] == [1, 1, 2, 2, 3, 0]


def test_a_chapter_at_the_end_renumbers_nothing():
    assert not chapter_index([1, 2, 3]).renumbers(chapter_index([1, 2]))
    assert chapter_index([None, 1]).renumbers(chapter_index([1, 2]))


keys = st.integers(1, CHAPTERS)


@given(
    st.permutations(range(1, CHAPTERS + 1)),
    st.lists(st.tuples(st.sampled_from("abc"), keys, keys), max_size=8),
)
def test_periods_equal_a_replay_of_each_chapter(world, statements):
    facts = {}
    for fact, told, when in statements:
        facts.setdefault(fact, []).append(Timing(moment(told), moment(when)))
    periods = state_periods(chapter_index(range(1, CHAPTERS + 1), world), facts)
    for at in range(1, CHAPTERS + 1):
        known = [(when, fact) for fact, told, when in statements if told <= at and when <= max(world[:at])]
        holding = [key for key in periods for start, end in periods[key] if start <= at < (end or math.inf)]
        assert holding == [fact for _, fact in sorted(known)[-1:]]


@pytest.mark.parametrize(
    ("category", "attribute", "value", "former", "edge"),
    [
        (Category.RELATIONSHIP, "ally", "friend", False, "ALLY_OF"),
        (Category.RELATIONSHIP, "bond", "heir", False, "RELATED_TO"),
        (Category.KINSHIP, "kin", "wife", True, "RELATED_TO"),
        (Category.EVENT, None, None, False, None),
    ],
)
def test_an_edges_type_claims_no_more_than_was_read(category, attribute, value, former, edge):
    said = Statement("", category, attribute, value, former=former)
    assertion = Assertion("a", said, "b", Question("a", "any"), 1, 1, Origin.READ)
    assert _edge_type(assertion, has_other=True) == edge
