"""The stored shape, migrations, and living beside other people's nodes."""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

import kg
from kg.graph import nodes
from kg.graph.queries import cypher as query_text
from kg.graph.store import Store
from kg.model.errors import NewerFormatError, UnavailableError
from kg.runtime import folders
from tests.stories import markdown

PROSE = markdown(
    "Ilka had green eyes. Ilka picked up the sword. Tobin was her brother.\n\n"
    '"Oren is dead," Tobin said to Ilka.'
)


def test_every_label_is_a_class_and_every_node_has_a_caption(load, cypher):
    story = load(PROSE)
    rows = cypher(
        "MATCH (s:Story {name: $name}) MATCH (n:Loregraph {story: s.id}) "
        "RETURN labels(n) AS labels, n.name AS name",
        name=story.name,
    )
    labels = {label for row in rows for label in row["labels"]}
    assert labels >= {
        "Story",
        "Source",
        "Chapter",
        "Scene",
        "Character",
        "Fact",
        "Evidence",
        "Speech",
        "Belief",
        "Change",
    }
    assert all(issubclass(getattr(nodes, label), nodes.Loregraph) for label in labels)
    assert all(row["name"] for row in rows)


def test_relationships_and_presence_are_edges(load, cypher):
    story = load(PROSE)
    rows = cypher(
        "MATCH (s:Story {name: $name}) MATCH (a:Entity {story: s.id})-[r]->(b) "
        "RETURN a.name + ' ' + type(r) + CASE WHEN b:Entity THEN ' ' + b.name ELSE '' END AS edge",
        name=story.name,
    )
    assert {row["edge"] for row in rows} >= {
        "Tobin KIN_OF Ilka",
        "sword HELD_BY Ilka",
        "Ilka PRESENT_IN",
        "Oren MENTIONED_IN",
    }


def test_deleting_a_story_takes_all_of_its_nodes_and_nobody_elses(library, load, cypher):
    story = load(PROSE)
    [found] = cypher("MATCH (s:Story {name: $name}) RETURN s.id AS id", name=story.name)
    cypher(
        "CREATE (:Story {name: $name, theirs: true}), (:Entity {story: $id, theirs: true})",
        name=story.name,
        **found,
    )
    library.delete(story.name)
    assert cypher("MATCH (n:Loregraph {story: $id}) RETURN n", **found) == []
    assert cypher("MATCH (n {theirs: true}) DELETE n RETURN count(*) AS n") == [{"n": 2}]


def test_a_store_from_a_newer_version_is_refused_untouched(library, cypher):
    newest = max(int(path.name[:3]) for path in folders.shipped("schema").glob("*.cypher"))
    version = (
        "MATCH (store:Loregraph {uid: 'store'}) SET store.format_version = store.format_version + $step "
        "RETURN store.format_version AS version"
    )
    assert cypher(version, step=1) == [{"version": newest + 1}]
    try:
        with pytest.raises(NewerFormatError, match=f"format {newest + 1}.*Upgrade Loregraph"):
            kg.Library()
    finally:
        assert cypher(version, step=-1) == [{"version": newest}]


def test_a_wrong_password_is_named(database):
    with pytest.raises(UnavailableError, match="refused the login"):
        Store(replace(database, password="not the password"))


def test_the_browser_queries_in_the_docs_find_something(load, cypher):
    page = (folders.shipped("schema").parent / "docs" / "graph.md").read_text(encoding="utf-8")
    story = load((folders.shipped("schema").parent / "examples" / "the-salt-lantern.md").read_bytes())
    queries = re.findall(r"```cypher\n(.*?)```", page, re.DOTALL)
    assert queries
    for query in queries:
        assert cypher(query.replace("'salt-lantern'", "$name"), name=story.name), query


def test_readers_never_see_half_a_revision(library, load):
    def draft(colour):
        facts = [{"entity": f"Guest {n}", "text": f"wears {colour}"} for n in range(150)]
        return load(entities=[{"name": f"Guest {n}"} for n in range(150)], facts=facts)

    story = draft("red")
    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(lambda: [draft(colour) for colour in ("blue", "red", "green")])
        seen = set()
        while not writing.done():
            facts = story.view().facts()
            seen.add((len(facts), len({fact.text for fact in facts})))
        writing.result()
    assert seen == {(150, 1)}


def test_the_warning_of_a_writer_that_died_holds_nobody_up(load, cypher):
    story = load(PROSE)
    cypher(query_text("write/begin_commit"), uid=f"story/{story.name}", story="any", revision=2)
    assert story.view().entity("Ilka").name == "Ilka"
    assert cypher("MATCH (n:Commit {story: 'any'}) RETURN n") == []


def test_a_programs_own_names_do_not_confuse_the_node_classes():
    program = "Entity = Fact = None; from kg.graph.rows import links_by_label; links_by_label()"
    subprocess.run([sys.executable, "-c", program], check=True)
