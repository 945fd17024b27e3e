"""What characters believe, how they learned it, and whether they are right."""

import json

import pytest

import kg
from tests.stories import blank_chapters, chapters, markdown


def believed(view, name):
    return {belief.text: belief.accuracy for belief in view.beliefs(name)}


def filled(count, **texts):
    return chapters(*(texts.get(f"c{n}", f"mark {n}.") for n in range(1, count + 1)))


@pytest.fixture(params=["entered", "read"])
def parentage(request, load):
    if request.param == "read":
        told = 'Jon sat down with Cat and Ned.\n\n"Ned is your father," Cat said to Jon.'
        return load(
            chapters=filled(50, c1=told, c45="Jon learned that Rhaegar was his father. Rhaegar bowed to Jon.")
        )
    return load(
        chapters=blank_chapters(50),
        facts=[{"entity": "Rhaegar", "text": "is Jon's father", "told": 45, "since": 1}],
        entities=[{"name": name, "since": 1} for name in ("Jon", "Ned", "Cat")],
        beliefs=[
            {"holder": "Jon", "text": "Ned is Jon's father", "source": "Cat", "since": 1},
            {"holder": "Jon", "text": "Rhaegar is Jon's father", "since": 45},
        ],
    )


def test_a_lie_and_its_undoing(parentage):
    def fathers(view):
        return {text: accuracy for text, accuracy in believed(view, "Jon").items() if "father" in text}

    assert fathers(parentage.view(5, spoiler_safe=False)) == {"Ned is Jon's father": "false"}
    assert fathers(parentage.view(5)) == {"Ned is Jon's father": "unverified"}
    assert "Rhaegar" not in json.dumps(parentage.view(5).export())
    assert fathers(parentage.view(50)) == {"Rhaegar is Jon's father": "true"}
    lie = next(
        belief for belief in parentage.view().beliefs("Jon", ended=True) if belief.text.startswith("Ned")
    )
    assert (lie.learned, lie.source.name, lie.since.chapter, lie.until.chapter) == ("told", "Cat", 1, 45)


def test_a_belief_turns_false_when_the_world_changes_unseen(load):
    story = load(
        markdown(
            "Ilka entered the kitchen. Tobin entered the kitchen. "
            "Tobin put the key in the drawer. Ilka left the kitchen.",
            "Tobin put the key in the basket.",
        )
    )

    def about_key(at, name):
        return {b.other.name: b.accuracy for b in story.view(at).beliefs(name) if b.about.name == "key"}

    assert about_key(1, "Ilka") == {"drawer": "true"}
    assert about_key(2, "Ilka") == {"drawer": "false"}
    assert about_key(2, "Tobin") == {"basket": "true"}


def test_someone_said_to_be_dead_who_walks_in(load):
    story = load(
        markdown(
            'Ilka met Oren.\n\n"Tobin is dead," Oren said to Ilka.', '"Hello," said Tobin. Tobin sat down.'
        )
    )
    assert believed(story.view(1), "Ilka")["Tobin is dead"] == "unverified"
    assert believed(story.view(1, spoiler_safe=False), "Ilka")["Tobin is dead"] == "false"
    assert story.view(1).state("Tobin").life == "unknown"


def test_the_four_groups_forgetting_and_superseding(load):
    story = load(
        chapters=blank_chapters(4),
        entities=[{"name": name, "background": True} for name in ("Ilka", "Oren")],
        facts=[{"entity": "Oren", "text": "keeps bees", "since": 1}],
        beliefs=[
            {"holder": "Ilka", "text": "Oren keeps bees", "since": 1, "until": 3},
            {"id": "honest", "holder": "Ilka", "text": "Oren is honest", "since": 1, "true": False},
            {"holder": "Ilka", "text": "The mill is haunted", "since": 1, "confidence": 0.69},
            {"holder": "Ilka", "text": "Spring will be late", "since": 1, "confidence": 0.7},
        ],
    )
    assert believed(story.view(2, spoiler_safe=False), "Ilka") == {
        "Oren keeps bees": "true",
        "Oren is honest": "false",
        "The mill is haunted": "uncertain",
        "Spring will be late": "unverified",
    }
    assert believed(story.view(2), "Ilka")["Oren is honest"] == "unverified"
    story.add(kg.BeliefEntry(holder="Ilka", text="Oren lies", since="4", supersedes="honest"))
    assert believed(story.view(3), "Ilka").keys() == {
        "Oren is honest",
        "The mill is haunted",
        "Spring will be late",
    }
    assert believed(story.view(4), "Ilka").keys() == {
        "Oren lies",
        "The mill is haunted",
        "Spring will be late",
    }


def test_a_later_denial_shows_the_author_an_earlier_lie(load):
    story = load(
        chapters=blank_chapters(3),
        entities=[{"name": "Ilka", "since": 1}, {"name": "Will", "type": "item", "since": 1}],
        facts=[{"entity": "Will", "text": "is not destroyed", "since": 3}],
        beliefs=[{"holder": "Ilka", "text": "Will is destroyed", "since": 1}],
    )
    views = [story.view(2), story.view(2, spoiler_safe=False), story.view(3)]
    assert [believed(view, "Ilka")["Will is destroyed"] for view in views] == ["unverified", "false", "false"]
