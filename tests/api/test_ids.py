import pytest

from kg.api.ids import stored_id
from kg.api.schema import schema

EVERYTHING = """
    id entities { nodes { id } } facts { nodes { id } } chapters { nodes { id scenes { id } } }
    entity(name: "Ilsa") { beliefs { true { nodes { id } } } }
"""


def ids_in(value):
    if isinstance(value, dict):
        return {value.get("id")} - {None} | ids_in(list(value.values()))
    return set().union(*map(ids_in, value)) if isinstance(value, list) else set()


def test_only_a_job_has_the_same_id_everywhere():
    fields = {name: getattr(kind, "fields", {}) for name, kind in schema._schema.type_map.items()}
    assert [name for name in fields if "id" in fields[name] and "storedId" not in fields[name]] == ["Job"]


def test_no_two_views_or_stories_share_an_id(api, own):
    options = (
        "",
        "spoilerSafe: true",
        "at: 2",
        "at: 3",
        "at: 2, spoilerSafe: false",
        "at: 2, worldTime: true",
    )
    found = [ids_in(api.view(EVERYTHING, one)) for one in options] + [ids_in(own.view(EVERYTHING))]
    assert len(set().union(*found)) == sum(map(len, found))
    assert ids_in(api.view(EVERYTHING, 'at: "The Mill"')) == found[2]


def test_an_id_outlives_a_write_and_is_taken_wherever_a_stored_one_is(own):
    fields = 'entity(name: "Ilsa") { id storedId } scenes(position: 2) { nodes { id } }'
    before = own.view(fields, "at: 2")
    ilsa, scene = before["entity"]["id"], before["scenes"]["nodes"][0]["id"]
    assert before["entity"]["storedId"] == "ilsa"

    [fact] = own.change("addFact", f'fact: {{entity: "{ilsa}", text: "limps", since: "{scene}"}}')["items"]
    own.change("editEntity", f'name: "{ilsa}", changes: {{properties: [{{name: "key", value: "{ilsa}"}}]}}')

    assert own.view(fields, f'at: "{scene}"') == before
    added = own.view(f'fact(id: "{fact}") {{ since {{ scene }} entity {{ properties {{ value }} }} }}')[
        "fact"
    ]
    assert added["since"] == {"scene": "s2"}
    assert {"value": ilsa} in added["entity"]["properties"]


@pytest.mark.parametrize("text", ["", "@", "ilsa", "ilsa@example.org", "ilsa@0123456789abcdef"])
def test_other_text_is_left_alone(text):
    assert stored_id(text) == text


def test_a_fact_that_is_shown_with_its_repeats_has_an_id_of_its_own(own):
    own.change("addEntity", 'entity: {name: "Hood", since: 1}')
    for name, scene, quote in (("Hood", 1, "Ilsa waited"), ("Corvin", 3, "Ilsa hid")):
        evidence = f'evidence: [{{scene: {scene}, quote: "{quote}"}}]'
        own.change("addFact", f"""fact: {{entity: "{name}", text: "is Ilsa's friend", {evidence}}}""")
    own.data('mutation { merge(story: $story, item: "Hood", into: "Corvin", reveal: 3) { __typename } }')

    fact = "id evidence { quote }"
    found = own.view(
        f'entity(name: "Corvin") {{ facts(category: RELATIONSHIP) {{ nodes {{ {fact} }} }} }} '
        f'path(from: "Corvin", to: "Ilsa") {{ {fact} }}'
    )
    [combined], single = found["path"], found["entity"]["facts"]["nodes"]
    assert [len(one["evidence"]) for one in (combined, *single)] == [2, 1, 1]
    assert combined["id"] not in [one["id"] for one in single]
