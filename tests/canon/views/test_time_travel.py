"""What is true at a position, by reading order and by world time."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg.model.errors import BadInputError
from tests.stories import blank_chapters, markdown, on_the_database, texts

PEOPLE = ["Ilka", "Tobin", "Oren"]
PLACES = ["Karn", "Tessaly", "Weirmouth"]
CAST = [
    *({"name": name, "background": True} for name in PEOPLE),
    *({"name": name, "type": "location", "background": True} for name in PLACES),
    {"name": "Key", "type": "item", "background": True},
]


def fact(entity, text, since=None, **more):
    return {"entity": entity, "text": text, "since": since, **more}


@pytest.fixture
def story(load):
    return load(
        chapters=blank_chapters(6),
        entities=[*CAST, {"name": "The Flood", "type": "event", "since": 4}],
        facts=[
            fact("Ilka", "is in Karn", 1),
            fact("Key", "is held by Ilka", 1),
            fact("Tobin", "is Ilka's friend", 1, until=4),
            fact("Oren", "is dead", 2),
            fact("Ilka", "is in Tessaly", 3),
            fact("Key", "is in Karn", 4),
            fact("Oren", "is a ghost", 4),
            fact("Ilka", "is in Weirmouth", 5),
        ],
    )


def test_a_held_item_is_where_its_holder_is(story):
    state = story.view(3).state("Key")
    assert (texts(state.whereabouts), state.place.name) == (["is held by Ilka", "is in Tessaly"], "Tessaly")
    assert [held.entity.name for held in story.view(3).state("Ilka").holding] == ["Key"]
    assert story.view(4).state("Ilka").holding == ()


def test_an_interval_includes_its_start_and_excludes_its_end(story):
    assert [texts(story.view(at).state("Ilka").relationships) for at in (1, 3, 4)] == [
        ["is Ilka's friend"]
    ] * 2 + [[]]
    assert [story.view(at).state("Oren").life for at in (1, 2, 4)] == ["unknown", "dead", "ghost"]


def test_an_end_that_is_told_later_is_not_shown(story):
    assert [(found.until, found.holds) for found in story.view(2).facts("Ilka", ended=True)] == [(None, True)]


def test_the_world_has_the_events_so_far(story):
    def events(at):
        return [state.entity.name for state in story.view(at).world().states if state.entity.type == "event"]

    assert (events(3), events(4)) == ([], ["The Flood"])
    assert texts(story.view(3).world().events) == ["is dead"]


def test_a_timeline_and_a_difference(story):
    assert [(entry.position.chapter, entry.text) for entry in story.view(4).timeline("Key")] == [
        (1, "Key is held by Ilka"),
        (4, "Key is in Karn"),
    ]
    difference = story.view(4).changes_since(3)
    assert sorted(texts(difference.gained)) == ["is a ghost", "is in Karn"]
    assert sorted(texts(difference.ended)) == ["is Ilka's friend", "is dead", "is held by Ilka"]
    assert [entity.name for entity in difference.new_entities] == ["The Flood"]
    with pytest.raises(BadInputError, match="earlier one first"):
        story.view(2, spoiler_safe=False).changes_since(4)


def test_a_flashback_does_not_change_the_present(story):
    story.set_world_time(5, after=1)
    assert story.view(6).state("Ilka").place.name == "Tessaly"
    assert story.view(2, world_time=True, spoiler_safe=False).state("Ilka").place.name == "Weirmouth"
    assert story.view(2, world_time=True).state("Ilka").place.name == "Karn"
    story.set_world_time(5)
    assert story.view(6).state("Ilka").place.name == "Weirmouth"


def test_a_man_shown_in_a_flashback_is_still_dead(load):
    story = load(
        markdown(
            'Oren opened the gate. "Come in," Oren said to Ilka.',
            "Oren died that night. Ilka wept.",
            'Ten years earlier, Oren had a boat. "Row," said Oren.',
            "Ilka walked home alone.",
        )
    )
    assert [story.view(at).state("Oren").life for at in (1, 2, 4)] == ["alive", "dead", "dead"]


CHAPTERS = 6
SLOTS = {"where": [f"is in {place}" for place in PLACES], "life": ["is dead", "is alive", "is a ghost"]}
chapter = st.integers(1, CHAPTERS)
# One happening for each subject, kind and chapter: (what, how many chapters late it is told)
happenings = st.dictionaries(
    st.tuples(st.sampled_from(PEOPLE), st.sampled_from(list(SLOTS)), chapter),
    st.tuples(st.integers(0, 2), st.sampled_from([0, 0, 0, 2])),
    max_size=20,
)
hearsay = st.dictionaries(
    st.tuples(st.sampled_from(PEOPLE), chapter), st.sampled_from(SLOTS["where"]), max_size=5
)


@on_the_database(12)
@given(happenings=happenings, hearsay=hearsay, flashback=st.none() | st.tuples(chapter, chapter))
def test_every_view_equals_a_naive_replay(load, happenings, hearsay, flashback):
    world = list(range(1, CHAPTERS + 1))
    decisions = []
    if flashback and flashback[0] != flashback[1]:
        moved, before = flashback
        world.remove(moved)
        world.insert(world.index(before), moved)
        decisions = [{"kind": "world_time", "scene": moved, "before": before}]
    events = [
        (who, slot, SLOTS[slot][what], at, min(at + late, CHAPTERS))
        for (who, slot, at), (what, late) in happenings.items()
    ]
    story = load(
        chapters=blank_chapters(CHAPTERS),
        entities=[
            *CAST,
            {"name": "Watcher", "background": True},
            *({"name": f"Stranger{n}x", "since": n} for n in world),
        ],
        facts=[fact(who, text, at, told=told) for who, _, text, at, told in events],
        beliefs=[
            {"holder": "Watcher", "text": f"{who} {text}", "since": at} for (who, at), text in hearsay.items()
        ],
        decisions=decisions,
    )

    def replay(happened, told_by):
        state = {}
        for n in happened:
            state |= {
                (who, slot): text for who, slot, text, at, told in events if at == n and told <= told_by
            }
        return state

    for at in range(1, CHAPTERS + 1):
        for world_time, safe in ((False, True), (False, False), (True, True), (True, False)):
            now = world.index(at) if world_time else max(map(world.index, range(1, at + 1)))
            happened, hindsight = world[: now + 1], at if safe else CHAPTERS
            told_by = hindsight if world_time else at
            view = story.view(at, spoiler_safe=safe, world_time=world_time)
            found = {}
            for state in view.world().states:
                for link in state.whereabouts[:1]:
                    found[state.entity.name, "where"] = link.text
                found |= {(state.entity.name, "life"): state.life_fact.text} if state.life_fact else {}
            assert found == replay(happened, told_by)

            heard = {
                who: text for n in happened for (who, when), text in hearsay.items() if when == n <= told_by
            }
            truth = replay(happened, hindsight)
            verdicts = {None: "unverified", True: "true", False: "false"}
            assert {belief.text: belief.accuracy for belief in view.beliefs("Watcher")} == {
                f"{who} {text}": verdicts[truth[who, "where"] == text if (who, "where") in truth else None]
                for who, text in heard.items()
            }
        shown = json.dumps(story.view(at).export())
        for later in range(at + 1, CHAPTERS + 1):
            assert not any(trace in shown for trace in (f'"s{later}"', f"mark {later}", f"Stranger{later}x"))


def test_a_denial_ends_a_state_and_destruction_ends_a_holding(load):
    story = load(
        chapters=blank_chapters(3),
        entities=CAST,
        facts=[
            fact("Oren", "is dead", 1),
            fact("Oren", "is not dead", 2),
            fact("Ilka", "is in Karn", 1),
            fact("Ilka", "is not in Tessaly", 2),
            fact("Key", "is held by Ilka", 1),
            fact("Key", "is destroyed", 3),
        ],
        beliefs=[
            {"holder": "Oren", "text": f"Ilka is {where}", "since": at}
            for at, where in ((1, "in Karn"), (2, "not in Tessaly"))
        ],
    )
    assert [story.view(at).state("Oren").life for at in (1, 2)] == ["dead", "unknown"]
    assert [len(story.view(at).state("Ilka").holding) for at in (2, 3)] == [1, 0]
    assert (story.view(3).state("Ilka").place.name, len(story.view(3).beliefs("Oren"))) == ("Karn", 2)
