import json

import pytest

from kg.graph.store import Store


def each(connection, field):
    return [node[field] for node in connection["nodes"]]


def test_stories_give_their_size(api):
    stories = api.data("{ stories { name revision sources chapters } }")["stories"]
    assert {"name": api.story, "revision": 1, "sources": ["manuscript"], "chapters": 3} in stories


@pytest.mark.parametrize("at", ["2", '"2"', '"chapter two"', '"The Mill"', '"s2"'])
def test_a_position_is_a_number_or_a_string(api, at):
    assert api.view("spoilerSafe position { scene chapter label }", f"at: {at}") == {
        "spoilerSafe": True,
        "position": {"scene": "s2", "chapter": 2, "label": "The Mill (chapter 2)"},
    }


def test_an_entity_is_found_by_its_alias(api):
    assert api.view('entity(name: "Wren") { id: storedId type name aliases properties { name value } }')[
        "entity"
    ] == {
        "id": "ilsa",
        "type": "CHARACTER",
        "name": "Ilsa",
        "aliases": ["Wren"],
        "properties": [{"name": "trade", "value": "ferrier"}],
    }


def test_entities_are_filtered_by_type(api):
    found = api.view("entities(type: CHARACTER) { nodes { name } }")["entities"]
    assert sorted(each(found, "name")) == ["Bram", "Corvin", "Ilsa"]


def test_a_fact_cites_its_scene(api):
    fact = api.view('fact(id: "held") { entity { name } other { name } evidence { quote start end } }')[
        "fact"
    ]
    assert (fact["entity"], fact["other"]) == ({"name": "Tollkey"}, {"name": "Bram"})
    assert {"quote": "carried the Tollkey", "start": 5, "end": 24} in fact["evidence"]


def test_a_scene_has_its_text_and_speech(api):
    fields = "text speech { nodes { speaker { name } evidence { quote } } }"
    [scene] = api.view(f"scenes(position: 1) {{ nodes {{ {fields} }} }}")["scenes"]["nodes"]
    assert scene["text"].startswith("Ilsa waited at the ferry.")
    assert scene["speech"]["nodes"] == [
        {"speaker": {"name": "Ilsa"}, "evidence": {"quote": "Bram is a miller,"}}
    ]


@pytest.mark.parametrize(
    ("at", "expected"), [(2, []), (3, [[{"text": "has green eyes"}, {"text": "has brown eyes"}]])]
)
def test_a_conflict_shows_once_both_sides_are_told(api, at, expected):
    found = api.view("conflicts { nodes { facts { text } } }", f"at: {at}")["conflicts"]
    assert each(found, "facts") == expected


@pytest.mark.parametrize(("at", "life"), [(2, "alive"), (3, "dead")])
def test_state_follows_the_position(api, at, life):
    assert api.view('state(name: "Bram") { life }', f"at: {at}")["state"] == {"life": life}


def test_changes_between_positions(api):
    fields = "changes(since: 1) { gained { nodes { id: storedId } } ended { totalCount } }"
    changes = api.view(fields, "at: 2")["changes"]
    assert {"held", "in"} <= set(each(changes["gained"], "id"))
    assert changes["ended"] == {"totalCount": 0}


def test_a_timeline_is_in_order(api):
    texts = each(api.view('timeline(name: "Bram") { nodes { text } }')["timeline"], "text")
    entered = ["Bram is in Redmill", "Bram is dead"]
    assert [text for text in texts if text in entered] == entered


@pytest.mark.parametrize(
    ("options", "lie"), [("at: 2", "unverified"), ("at: 3", "false"), ("at: 2, spoilerSafe: false", "false")]
)
def test_beliefs_come_in_four_groups(api, options, lie):
    groups = " ".join(
        f"{name} {{ nodes {{ text }} }}" for name in ("true", "false", "uncertain", "unverified")
    )
    beliefs = api.view(f'entity(name: "Ilsa") {{ beliefs {{ {groups} }} }}', options)["entity"]["beliefs"]
    group_of = {text: name for name, found in beliefs.items() for text in each(found, "text")}
    assert group_of["The ferry is sound"] == "true"
    assert group_of["The river will rise"] == "uncertain"
    assert group_of["The toll is unjust"] == "unverified"
    assert group_of["The granary is safe"] == lie


def test_who_knows(api):
    found = api.view('knows(name: "Ilsa", about: "the unjust toll") { knows since { chapter } }')
    assert found["knows"] == {"knows": True, "since": {"chapter": 1}}


def test_context_is_spoiler_safe(api):
    found = api.data('{ context(story: $story, at: 2, text: "Ilsa looked up.") { items { id: storedId } } }')
    ids = [item["id"] for item in found["context"]["items"]]
    assert "green" in ids
    assert "brown" not in ids


EVERYTHING = """
    export
    chapters { totalCount nodes { title scenes { text dependencies { nodes { assumption } } } } }
    search(text: "Corvin granary brown smoke") { text }
    world { states { nodes { life entity { name } } } events { nodes { text } } }
    timeline(name: "Bram") { nodes { text } }
    facts(ended: true) { nodes { text until { label } } }
    entities { nodes { name synopsis facts(ended: true) { nodes { entity { facts { nodes { text } } } } } } }
"""


@pytest.mark.parametrize("spoiler", ["Corvin", "Unmasking", "brown", "dead", "smoke", "opens the granary"])
def test_nothing_told_later_is_reached_through_a_view(api, spoiler):
    both = api.data(
        f"{{ early: story(name: $story, at: 2) {{ ...All }} whole: story(name: $story) {{ ...All }} }}"
        f"fragment All on Story {{ {EVERYTHING} }}"
    )
    assert spoiler in json.dumps(both["whole"])
    assert spoiler not in json.dumps(both["early"])
    assert both["early"]["chapters"]["totalCount"] == 2


@pytest.mark.parametrize("position", ["3", "99", "-1", "The Unmasking"])
@pytest.mark.parametrize(
    "field", ["scenes(position: $p) { totalCount }", "changes(since: $p) { __typename }"]
)
def test_a_later_position_is_refused_like_one_that_does_not_exist(api, field, position):
    assert api.error(f"query($p: Where!) {{ story(name: $story, at: 2) {{ {field} }} }}", p=position) == (
        "NOT_FOUND",
        f'There is no position "{position}" up to The Mill (chapter 2).',
    )


@pytest.mark.parametrize("name", ["Corvin", "Corvim"])
def test_a_later_name_is_refused_like_one_that_does_not_exist(api, name):
    query = f'{{ story(name: $story, at: 2) {{ entity(name: "{name}") {{ id }} }} }}'
    assert api.error(query) == ("NOT_FOUND", f'Nothing is called "{name}".')


def test_round_trips_do_not_grow_with_rows(library, own, monkeypatch):
    nested = """
        entities(first: 500) { nodes {
            synopsis claims { totalCount } beliefs { true { totalCount } }
            facts { nodes { other { facts { totalCount } } } }
        } }
        chapters { nodes { scenes { text speech { totalCount } dependencies { totalCount } } } }
    """
    queries = []
    read = Store.read
    monkeypatch.setattr(
        Store, "read", lambda *given, **rest: queries.append(given[1]) or read(*given, **rest)
    )

    def round_trips():
        own.view("name")
        queries.clear()
        return len(own.view(nested)["entities"]["nodes"]), sorted(queries)

    few, before = round_trips()
    more = {
        "chapters": [{"scenes": [{"text": f"It rained for {n} days."}]} for n in range(20)],
        "entities": [{"name": f"Guard {n}"} for n in range(40)],
        "facts": [
            {"entity": f"Guard {n}", "text": "is a friend of Ilsa", "other": "ilsa"} for n in range(40)
        ],
    }
    library.import_data(more, story=own.story, source="sequel")
    many, after = round_trips()
    assert many >= few + 40
    assert after == before
    assert after.count("view/facts") == 1
