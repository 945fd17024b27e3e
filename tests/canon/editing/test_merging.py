"""One entity for each person: candidates, merge, unmerge and split."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import kg
from kg.model.errors import BadInputError, NotFoundError
from kg.model.merging import Status
from tests.stories import blank_chapters, markdown, on_the_database, texts

PROSE = [
    "Ilka had green eyes. Ilka picked up the sword. Tobin sat down with Oren.\n\n"
    '"Jessa was born in Karn," Ilka said to Tobin and Oren.',
    'Tobin was Oren\'s brother. Oren had green eyes.\n\n"Ilka is dead," Oren said to Jessa.',
    "Jessa had brown eyes. Jessa gave the sword to Tobin. Tobin thanked her.",
]
PEOPLE = ["Ilka", "Tobin", "Oren", "Jessa"]
TYPO = [{"name": "Gandalf"}, {"name": "Gandolf"}]


@pytest.fixture
def story(load):
    return load(markdown(*PROSE))


@pytest.fixture
def graph(cypher):
    """Every derived node and edge of a story."""

    def graph(story):
        nodes = "MATCH (s:Story {name: $name}) MATCH (n:Loregraph {story: s.id}) WHERE n.digest IS NOT NULL"
        edges = (
            f"{nodes} MATCH (n)-[r]->(m) RETURN n.uid AS a, type(r) AS type, m.uid AS b, properties(r) AS r"
        )
        rows = cypher(f"{nodes} RETURN properties(n) AS n, labels(n) AS labels", name=story.name)
        rows = [row | {"labels": sorted(row["labels"])} for row in rows] + cypher(edges, name=story.name)
        return sorted(json.dumps(row, sort_keys=True, default=str) for row in rows)

    return graph


@pytest.fixture
def faults(cypher):
    """Edges that a merge should have moved, folded or dropped."""
    return lambda story: cypher(
        "MATCH (s:Story {name: $name}) MATCH (e:Entity {story: s.id})-[r]-(other) WHERE type(r) <> 'SAME_AS' "
        "WITH e, other, type(r) AS type, startNode(r) AS start, "
        "r.role AS role, r.until AS until, count(*) AS n "
        "WHERE e.same_as IS NOT NULL OR other = e OR n > 1 RETURN e.name, type, other.name",
        name=story.name,
    )


def names(story):
    return {entity.name for entity in story.view().entities(kg.EntityType.CHARACTER)}


def test_a_merge_unites_everything_and_old_names_still_resolve(story, faults):
    story.edit("Tobin", properties={"rank": "squire", "horse": "Bay"})
    story.edit("Oren", properties={"rank": "knight"})
    old = story.view().entity("Tobin")
    dry = story.merge("Tobin", into="Oren", dry_run=True)
    assert (dry.change, names(story)) == (None, set(PEOPLE))
    report = story.merge("Tobin", into="Oren", reason="one man")
    assert report.counts == dry.counts
    assert (report.counts["aliases"], report.counts["mentions"]) == (1, old.mentions)
    oren = story.view().entity(old.id)
    assert (oren.name, oren.aliases, oren.properties) == (
        "Oren",
        ("Tobin",),
        {"rank": "knight / squire", "horse": "Bay"},
    )
    assert [held.entity.name for held in story.view().state("Oren").holding] == ["sword"]
    assert story.view().state("Oren").relationships == ()
    assert faults(story) == []
    story.merge("Oren", into="Ilka")
    assert story.view().entity(old.id).name == story.view().entity("Tobin").name == "Ilka"
    [eyes] = [fact for fact in story.view().facts("Ilka") if fact.attribute == "eye colour"]
    assert len(eyes.evidence) == 2
    assert faults(story) == []
    merged = next(found for found in story.candidates(Status.MERGED) if found.b.name == "Tobin")
    assert (merged.reason, bool(merged.by), bool(merged.at)) == ("one man", True, True)


@on_the_database(8)
@given(
    order=st.permutations(PEOPLE),
    into=st.lists(st.integers(0, 2), min_size=1, max_size=3),
    reveal=st.none() | st.integers(1, 3),
    data=st.data(),
)
def test_merge_then_unmerge_gives_the_same_graph(story, graph, faults, order, into, reveal, data):
    before = graph(story)
    for n, step in enumerate(into):
        story.merge(order[n], into=order[min(n + 1 + step, 3)], reveal=reveal)
        assert faults(story) == []
    for name in data.draw(st.permutations(order[: len(into)])):
        story.unmerge(name)
        assert faults(story) == []
    assert graph(story) == before


def test_racing_merges_leave_one_whole_entity(story, faults):
    def merge(pair):
        try:
            return story.merge(pair[0], into=pair[1]).into.name
        except BadInputError as error:
            return "refused" if "one entity already" in str(error) else error

    with ThreadPoolExecutor(2) as pool:
        results = set(pool.map(merge, [("Tobin", "Oren"), ("Oren", "Tobin")]))
    [survivor] = results - {"refused"}
    assert names(story) == {"Ilka", "Jessa", survivor}
    assert faults(story) == []


def test_a_reveal_keeps_two_entities_until_then_and_outlives_the_draft(story, load):
    story.merge("Ilka", into="Jessa", reveal=3)
    load(markdown("It rained.", *PROSE))
    assert story.view(3).entity("Ilka").id != story.view(3).entity("Jessa").id
    assert story.view(3).conflicts() == []
    assert story.view(4).entity("Ilka").name == "Jessa"
    assert [sorted(texts(conflict.facts)) for conflict in story.view(4).conflicts()] == [
        ["has brown eyes", "has green eyes"]
    ]


def test_what_cannot_be_merged(library, story):
    library.import_data({"entities": [{"id": "far", "name": "Far"}]}, story=f"{story.name}-other")
    with pytest.raises(BadInputError, match="different types"):
        story.merge("sword", into="Ilka")
    with pytest.raises(BadInputError, match="one entity already"):
        story.merge("Ilka", into="ilka")
    with pytest.raises(NotFoundError):
        story.merge("far", into="Ilka")


def test_a_typo_is_a_candidate_until_it_is_rejected_for_good(load):
    story = load(entities=TYPO)
    [found] = story.candidates()
    assert found.score >= 0.75
    assert [signal.kind for signal in found.signals] == [
        "name",
        "alias",
        "embedding",
        "scenes",
        "relationships",
    ]
    assert story.scan(threshold=0.999).candidates == ()
    assert story.scan(threshold=0.75).candidates == (found,)
    story.reject(found.id, reason="twins")
    load(entities=[*TYPO, {"name": "Ilka"}])
    assert story.scan(auto_merge=True).candidates == ()
    assert [(one.id, one.reason) for one in story.candidates(Status.REJECTED)] == [(found.id, "twins")]
    story.approve(found.id)
    assert len(names(story)) == 2


def test_three_pairs_among_three_names_are_approved_in_one_change(load, run_kg):
    story = load(entities=[{"name": f"Gand{vowel}lf", "synopsis": "A wizard."} for vowel in "aou"])
    pairs = [found.id for found in story.candidates()]
    assert "Merged 2 pairs" in run_kg("approve", *pairs, "-s", story.name).stdout
    assert (len(pairs), len(names(story))) == (3, 1)
    story.undo()
    assert len(names(story)) == 3


def test_auto_merge_takes_only_what_is_advised_and_keeps_the_reveal(load):
    alike = '{0} had red hair. {0} was Ilka\'s brother. "Good day," said {0}.'
    load(markdown(alike.format("Finch"), '"My real name is Lucan," said Finch.', alike.format("Lucan")))
    story = load(entities=TYPO)
    report = story.scan(auto_merge=True)
    assert [(found.a.name, found.b.name) for found in report.auto_merged] == [("Lucan", "Finch")]
    assert [{found.a.name, found.b.name} for found in report.candidates] == [{"Gandalf", "Gandolf"}]
    assert [story.view(at).entity("Finch").name for at in (1, 2)] == ["Finch", "Lucan"]


def test_entries_merge_on_arrival_and_can_be_parted(load):
    ranger = "An elven ranger of the northern woods."
    entries = [{"name": name, "synopsis": ranger} for name in ("Aelwyn", "Aelwyn Silverleaf", "Ael")]
    story = load(entities=[*entries, {"name": "Aelric", "synopsis": "A human knight."}])
    assert names(story) == {"Aelwyn Silverleaf", "Aelric"}
    story.unmerge("Ael")
    assert names(story) == {"Aelwyn Silverleaf", "Aelric", "Ael"}
    assert story.candidates() == []


def test_a_name_that_is_anothers_alias(load):
    story = load(entities=[{"name": "Aragorn", "aliases": ["Strider"]}, {"name": "Strider"}])
    [found] = story.candidates(Status.MERGED)
    assert (names(story), found.by, found.score >= 0.75) == ({"Aragorn"}, "the rules", True)


def test_namesakes_are_split_by_scene_and_stay_split(load):
    elder, younger = (
        '"Go," said Brandon. Brandon died that night.',
        'Brandon had red hair. "Wait," said Brandon.',
    )
    story = load(markdown(elder, younger))
    new = story.split("Brandon", scenes=[2]).items[0]
    story = load(markdown("It snowed.", elder, younger + " He climbed."))
    [old] = [entity.id for entity in story.view().entities() if entity.name == "Brandon" and entity.id != new]
    assert (story.view().state(old).life, story.view().state(new).life) == ("dead", "alive")
    assert texts(story.view().facts(new)) == ["has red hair"]
    assert [line.speaker.id for at in (2, 3) for line in story.view().speech(at)] == [old, new]
    assert story.candidates() == []


def test_an_alias_is_split_off_with_its_pronouns_and_lines(load):
    story = load(
        markdown(
            'Ilka Varro opened the gate. "Come," said Ilka.', '"No," said Miss Varro. She had grey eyes.'
        )
    )
    assert "Miss Varro" in story.view().entity("Ilka").aliases
    story.split("Ilka", aliases=["miss varro"], name="Edda Varro")
    view = story.view()
    assert (texts(view.facts("Edda Varro")), view.facts("Ilka Varro")) == (["has grey eyes"], [])
    assert [line.speaker.name for at in (1, 2) for line in view.speech(at)] == ["Ilka Varro", "Edda Varro"]


def test_merges_and_splits_come_back_from_an_export(library, load):
    story = load(
        chapters=blank_chapters(2),
        entities=[{"name": "Ilka", "aliases": ["Heron"], "since": 1}, {"name": "Tobin", "since": 1}],
    )
    story.merge("Tobin", into="Ilka", reveal=2)
    story.split("Ilka", aliases=["Heron"])
    copy = library.story(library.import_data(story.view().export(), story=f"{story.name}-copy").story)
    for at in (1, 2, None):
        assert copy.view(at).entities() == story.view(at).entities()


def test_ties_and_rulings_reach_the_ranking(load):
    story = load(
        entities=[{"name": name} for name in ("Aragorn", "Aragarn", "Saruman", "Saraman", "Gandalf")],
        facts=[
            {"entity": "Aragorn", "text": "is a friend of Gandalf"},
            {"entity": "Gandalf", "text": "taught him the old tongues", "other": "Aragarn"},
        ],
    )
    tied, other = story.candidates()
    assert "both are tied to Gandalf, in different ways" in [signal.reason for signal in tied.signals]
    story.reject(other.id)
    [after] = story.candidates()
    assert after.score < tied.score
    assert after.signals[-1].reason == "you merged 0 of 1 pair with names alike in this way"
