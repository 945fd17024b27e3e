"""A user's text is only ever data, and a story's ids mean nothing in another."""

import pytest

from kg.api.schema import schema
from tests.faults.writes import FIRST, nodes_of

CALLS = """
    { story(name: $story) { fact(id: ID) { text } } }
    { story(name: $story) { entity(name: ID) { name } } }
    { story(name: $story, at: ID) { name } }
    { job(story: $story, id: ID) { id } }
    { previewRetcon(story: $story, retcon: {kind: REMOVE_FACT, target: ID}) { description } }
    mutation { remove(story: $story, id: ID) { summary } }
    mutation { promote(story: $story, claim: ID) { summary } }
    mutation { merge(story: $story, item: ID, into: "Ilka") { __typename } }
    mutation { approve(story: $story, candidate: ID) { summary } }
    mutation { approveAll(story: $story, candidates: [ID]) { summary } }
    mutation { deleteScene(story: $story, id: ID) { revision } }
""".strip().splitlines()
HOSTILE = [
    "x'}) MATCH (n) DETACH DELETE n //",
    'x" OR story:* OR terms:"ilsa',
    "*:* +terms:(ferry~ /mill.*/) AND NOT \\",
    "`) $story ${told} \\u0027",
]


def test_no_id_of_one_story_reaches_it_through_another(library, api, load, cypher):
    other = type(api)(api.http, load(FIRST).name)
    [theirs] = cypher("MATCH (story:Story {name: $name}) RETURN story.id AS id", name=api.story)
    before = nodes_of(library, api.story), nodes_of(library, other.story)
    fact = api.view('entity(name: "Ilsa") { facts { nodes { id } } }')["entity"]["facts"]["nodes"][0]["id"]
    for key in (fact, "bram", "s2", f"{theirs['id']}/Fact/{fact}", f"../../{theirs['id']}/Entity/bram"):
        for call in CALLS:
            assert other.error(call.replace("ID", f'"{key}"'))[0] == "NOT_FOUND", (call, key)
    assert other.view('search(text: "Bram Tollkey granary") { text }') == {"search": []}
    assert (nodes_of(library, api.story), nodes_of(library, other.story)) == before


@pytest.mark.parametrize("text", HOSTILE)
def test_query_syntax_in_names_and_searches_is_only_text(library, api, story_name, text):
    entries = {"entities": [{"id": "e", "name": text}], "facts": [{"entity": "e", "text": f"says {text}"}]}
    library.import_data(entries, story=story_name + text)
    query = "query($s: String, $t: String!) { story(name: $s) { search(text: $t) { entity { name } } } }"
    hits = api.data(query, s=story_name + text, t=text)["story"]["search"]
    assert {hit["entity"]["name"] for hit in hits} == {text}
    assert api.view("revision") == {"revision": 1}


def test_no_argument_names_a_path_or_a_host():
    types = schema._schema.type_map.values()
    fields = [field for kind in types for field in getattr(kind, "fields", {}).items()]
    arguments = {name for _, field in fields for name in getattr(field, "args", ())}
    inputs = {name for name, field in fields if not hasattr(field, "args")}
    assert {"fileName", "model", "aliases"} <= arguments | inputs
    assert not [
        name for name in arguments | inputs if any(w in name.lower() for w in ("path", "host", "url"))
    ]
