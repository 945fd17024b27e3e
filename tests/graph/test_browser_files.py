"""The saved queries and the style sheet for Neo4j Browser."""

import re

import pytest

from kg.graph import nodes
from kg.graph.queries import BROWSER_FILES
from tests.stories import blank_chapters

SECRET = "Oren is in Karn"


@pytest.fixture(scope="module")
def run(load_shared, cypher):
    facts = [
        ("Ilka", "is Oren's daughter", 1),
        ("Tobin", "is Oren's brother", 3),
        ("Jessa", "is Ilka's friend", 3),
        ("Ilka", "is in Karn", 1),
        ("Ilka", "is in Velm", 2),
        ("Oren", "is dead", 2),
    ]
    story = load_shared(
        chapters=blank_chapters(3),
        entities=[
            *({"name": name} for name in ("Ilka", "Oren", "Tobin", "Jessa")),
            *({"name": name, "type": "location"} for name in ("Karn", "Velm")),
        ],
        facts=[
            {"id": f"f{n}", "entity": who, "text": text, "since": since}
            for n, (who, text, since) in enumerate(facts)
        ],
        beliefs=[
            {"holder": "Jessa", "text": SECRET, "since": 3, "source": "Ilka"},
            {"holder": "Ilka", "text": SECRET, "since": 1, "source": "Tobin"},
        ],
        dependencies=[{"scene": "s3", "fact": "f5", "assumption": "The funeral is over"}],
    )

    def run(name, **parameters):
        query = (BROWSER_FILES / f"{name}.cypher").read_text(encoding="utf-8")
        return cypher(query, story_name=story.name, **parameters)

    return run


def paths(rows):
    return {" ".join(step if type(step) is str else step["name"] for step in row["path"]) for row in rows}


def test_the_world_at_a_chapter(run):
    assert paths(run("world", chapter=2)) == {
        "Ilka KIN_OF Oren",
        "Ilka IS_IN Velm",
        "Oren BECOMES Oren is dead",
    }


def test_a_family_tree(run):
    assert paths(run("family", character="Ilka")) == {"Ilka KIN_OF Oren", "Tobin KIN_OF Oren"}


def test_how_a_secret_spread(run):
    assert [(row["chapter"], row["name"], row["from"]) for row in run("secret", secret="IN KARN")] == [
        ("Chapter 1", "Ilka", "Tobin"),
        ("Chapter 3", "Jessa", "Ilka"),
    ]


def test_what_rests_on_a_fact(run):
    assert "Oren is dead NEEDS The funeral is over FOUND_IN mark 3. PART_OF Chapter 3" in paths(
        run("dependants", fact="is dead")
    )


def test_the_style_sheet_has_only_our_labels():
    labels = re.findall(r"node\.(\w+)", (BROWSER_FILES / "style.grass").read_text(encoding="utf-8"))
    assert "Character" in labels
    assert [label for label in labels if not hasattr(nodes, label)] == []
