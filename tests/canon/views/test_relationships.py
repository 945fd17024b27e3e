"""Relationships, members and paths at a position."""

import pytest

from kg.canon.base.result_text import one_way
from kg.canon.views import appearances, relationships
from kg.judges.llm.scene_prompt import SceneReply
from tests.stories import blank_chapters, markdown, texts


@pytest.fixture(scope="module")
def story(load_shared):
    """The Pedlar is revealed to be Tobin in chapter 3."""
    facts = [
        ("Pedlar", "is Ilka's friend", 1, None),
        ("Pedlar", "is Tobin's rival", 1, None),
        ("Tobin", "is Oren's son", 1, None),
        ("Oren", "is a member of Guild", 1, 4),
        ("Jessa", "is a member of Guild", 2, None),
        ("Jessa", "is not Ilka's sister", 1, None),
    ]
    story = load_shared(
        chapters=blank_chapters(4),
        entities=[
            *({"name": name, "background": True} for name in ("Ilka", "Pedlar", "Tobin", "Oren", "Jessa")),
            {"name": "Guild", "type": "faction", "background": True},
        ],
        facts=[dict(zip(("entity", "text", "since", "until"), fact, strict=True)) for fact in facts],
    )
    story.merge("Pedlar", into="Tobin", reveal=3)
    story.set_presence("s1", "Pedlar", present=True)
    story.set_presence("s2", "Tobin", present=True)
    return story


def read(view, function, *names, **options):
    def call(view_filter):
        ids = [view_filter.cast.find(name).id for name in names]
        return function(view_filter, *(ids if ids[1:] else [ids]), **options)

    return view._read(call)


def test_relationships_go_both_ways_and_keep_a_disguise(story):
    def of(name, at):
        return sorted(texts(read(story.view(at), relationships.relationships, name)))

    assert of("Ilka", 2) == ["is Ilka's friend"]
    assert of("Pedlar", 2) == ["is Ilka's friend", "is Tobin's rival"]
    assert of("Tobin", 2) == ["is Oren's son", "is Tobin's rival"]
    assert of("Tobin", 3) == ["is Ilka's friend", "is Oren's son"]


def test_a_faction_has_its_members_of_the_time(story):
    def members(at, **options):
        found = read(story.view(at), relationships.memberships, "Guild", **options)
        return [fact.entity.name for fact in found]

    assert [members(at) for at in (1, 2, 4)] == [["Oren"], ["Oren", "Jessa"], ["Jessa"]]
    assert members(4, ended=True) == ["Oren", "Jessa"]


def test_a_path_uses_only_what_holds_and_has_been_revealed(story):
    def path(at, end):
        return read(story.view(at), relationships.path, "Ilka", end)

    assert texts(path(2, "Oren")) == ["is Ilka's friend", "is Tobin's rival", "is Oren's son"]
    assert texts(path(3, "Jessa")) == ["is Ilka's friend", "is Oren's son", *["is a member of Guild"] * 2]
    assert (path(4, "Jessa"), path(4, "Ilka")) == (None, [])


def test_a_disguise_and_its_wearer_attend_apart_until_the_reveal(story):
    def chapters(at):
        tobin = story.view(at).entity("Tobin")
        found = story.view(at)._read(lambda view_filter: appearances.attendance(view_filter, [tobin]))
        return [one.position.chapter for one in found[tobin.id].values() if one.present]

    assert (chapters(2), chapters(3)) == ([2], [1, 2])


def test_a_tie_that_was_read_is_listed_one_way_and_not_once_its_two_ends_are_one(load):
    story = load(markdown("Cyril smiled. Orr frowned.", "It rained."))
    tie = {"entity": "Cyril", "text": "is Orr's father", "quote": "Cyril smiled", "category": "kinship"}
    cast = [{"name": name, "type": "character"} for name in ("Cyril", "Orr")]
    reply = SceneReply(cast=cast, statements=[tie | {"attribute": "kin", "value": "father", "other": "Orr"}])
    story.reading.submit_scene(story.reading.next().id, reply, by="a model")
    story.merge("Orr", into="Cyril", reveal=2)
    assert len(story.view(1).relationships("Orr")) == 2
    assert len(one_way(story.view(1).world().states)) == 1
    assert [fact.text for fact in story.view(2).facts() if fact.attribute == "kin"] == []
