"""No query's work grows with the other stories in the database, or with other people's nodes."""

import re

import neo4j
import pytest

from kg.graph.queries import cypher
from kg.runtime import folders

QUERIES = sorted(
    path.relative_to(folders.shipped("cypher")).with_suffix("").as_posix()
    for path in folders.shipped("cypher").rglob("*.cypher")
)
SAMPLE = folders.shipped("cypher").parent / "examples" / "the-salt-lantern.md"
# Every operator that reads all nodes or edges, or all of a label, a type or an index.
SCAN = re.compile(r"Scan\b")


@pytest.fixture(scope="module")
def scans(library, database):
    """With a story loaded: in an empty database a scan costs nothing, and the planner knows it."""

    def operators(plan):
        yield f"{plan['operatorType']} {plan['args'].get('Details', '')}"
        for child in plan.get("children", ()):
            yield from operators(child)

    def scans(text):
        plan = driver.execute_query(
            f"CYPHER replan=force EXPLAIN {text}", database_=database.database
        ).summary.plan
        return [operator for operator in operators(plan) if SCAN.search(operator)]

    name = library.import_files(SAMPLE, story="test-plans").story
    login = (database.username, database.password)
    with neo4j.GraphDatabase.driver(database.uri, auth=login, notifications_min_severity="OFF") as driver:
        yield scans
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
