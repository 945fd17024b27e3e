"""No query's work grows with the other stories in the database, or with other people's nodes."""

import re

import neo4j
import pytest

from kg.graph.copies import StagedStory, stored_nodes
from kg.graph.queries import cypher
from kg.graph.stories import StoryKey, require_story
from kg.runtime import folders

QUERIES = sorted(
    path.relative_to(folders.shipped("cypher")).with_suffix("").as_posix()
    for path in folders.shipped("cypher").rglob("*.cypher")
)
SAMPLE = folders.shipped("cypher").parent / "examples" / "the-salt-lantern.md"
COPIES = 12
# Every operator that reads all nodes or edges, or all of a label, a type or an index.
SCAN = re.compile(r"Scan\b")


@pytest.fixture(scope="module")
def scans(library, database):
    """With several stories loaded: in a database of one or none, the planner knows that a scan is cheap."""

    def operators(plan):
        yield f"{plan['operatorType']} {plan['args'].get('Details', '')}"
        for child in plan.get("children", ()):
            yield from operators(child)

    def scans(text):
        plan = driver.execute_query(f"EXPLAIN {text}", database_=database.database).summary.plan
        return [operator for operator in operators(plan) if SCAN.search(operator)]

    name = library.import_files(SAMPLE, story="test-plans").story
    original = require_story(library._store, name)
    nodes = list(stored_nodes(library._store.read, original))
    copies = [StagedStory(library._store, StoryKey(f"plans-{n}", name, 1)) for n in range(COPIES)]
    for copy in copies:
        copy.create(iter(nodes))
        copy.link(nodes)
    login = (database.username, database.password)
    with neo4j.GraphDatabase.driver(database.uri, auth=login, notifications_min_severity="OFF") as driver:
        driver.execute_query("CALL db.prepareForReplanning()", database_=database.database)
        yield scans
    library._store.write(lambda tx: [tx.run("story/discard", uid=copy.uid) for copy in copies])
    library.delete(name)


@pytest.mark.parametrize("name", QUERIES)
def test_every_query_is_commented_and_scans_nothing_whole(scans, name):
    assert cypher(name).startswith("// ")
    assert scans(cypher(name)) == []


@pytest.mark.parametrize(
    "query",
    [
        "MATCH (n {story: $story}) RETURN n",
        "MATCH (n:Fact) RETURN n",
        "MATCH ()-[edge:ABOUT]->() RETURN edge",
        "MATCH (n:Loregraph) WHERE n.uid CONTAINS $story RETURN n",
    ],
)
def test_a_scan_would_be_noticed(scans, query):
    assert scans(query)
