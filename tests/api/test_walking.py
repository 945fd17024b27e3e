"""From an entity to what is around it."""

import pytest

from kg.graph.store import Store
from tests.api.conftest import Api

GUILD = {
    "chapters": [
        {"scenes": [{"id": "s1", "text": "Ilsa waited at the ferry. Ilsa lit the stove."}]},
        {"scenes": [{"id": "s2", "text": "Bram carried the sack. Ilsa watched."}]},
    ],
    "entities": [
        *({"name": name, "since": 1} for name in ("Ilsa", "Bram", "Odo", "Una")),
        {"name": "Guild", "type": "faction", "since": 1},
    ],
    "facts": [
        {"entity": "Ilsa", "text": "is a member of the Guild", "since": 1},
        {"entity": "Una", "text": "is a member of the Guild", "since": 1, "until": 2},
        {"entity": "Bram", "text": "is a member of the Guild", "since": 2},
        {"entity": "Odo", "text": "is Ilsa's brother", "since": 1},
    ],
    "decisions": [{"kind": "presence", "scene": "s2", "character": "Ilsa", "present": False}],
}


@pytest.fixture(scope="module")
def guild(http, load_shared):
    return Api(http, load_shared(GUILD).name)


def nodes(api, name, field, options=""):
    return api.view(f'entity(name: "{name}") {{ found: {field} }}', options)["entity"]["found"]["nodes"]


def test_relationships_go_both_ways(guild):
    found = nodes(guild, "Ilsa", "relationships { nodes { outgoing other { name } fact { text } } }")
    assert sorted((one["other"]["name"], one["outgoing"], one["fact"]["text"]) for one in found) == [
        ("Guild", True, "is a member of the Guild"),
        ("Odo", False, "is Ilsa's brother"),
    ]


@pytest.mark.parametrize(
    ("options", "ended", "expected"),
    [
        ("at: 1", "true", {"Ilsa", "Una"}),
        ("", "false", {"Ilsa", "Bram"}),
        ("", "true", {"Ilsa", "Bram", "Una"}),
    ],
)
def test_a_faction_has_the_members_of_its_view(guild, options, ended, expected):
    found = nodes(guild, "Guild", f"members(ended: {ended}) {{ nodes {{ name }} }}", options)
    assert {one["name"] for one in found} == expected


def test_scenes_and_mentions_stay_in_the_view(guild):
    def scenes(arguments, options=""):
        found = nodes(guild, "Ilsa", f"scenes(first: 9 {arguments}) {{ nodes {{ storedId }} }}", options)
        return [one["storedId"] for one in found]

    assert [scenes(""), scenes("", "at: 1"), scenes("present: false")] == [["s1", "s2"], ["s1"], ["s2"]]
    assert nodes(guild, "Ilsa", "mentions { nodes { words evidence { quote } } }", "at: 1") == [
        {"words": "Ilsa", "evidence": {"quote": quote}}
        for quote in ("Ilsa waited at the ferry.", "Ilsa lit the stove.")
    ]


def test_an_entitys_history_is_for_the_author(guild):
    fields = 'entity(name: "Ilsa") { history { nodes { kind } } }'
    assert guild.view(fields)["entity"] == {"history": {"nodes": [{"kind": "import"}]}}
    assert guild.view(fields, "at: 2")["entity"] == {"history": None}


def test_a_path_uses_only_what_the_view_has(guild):
    fields = 'path(from: "Odo", to: "Bram") { entity { name } other { name } }'
    steps = [(step["entity"]["name"], step["other"]["name"]) for step in guild.view(fields)["path"]]
    assert steps == [("Odo", "Ilsa"), ("Ilsa", "Guild"), ("Bram", "Guild")]
    assert guild.view(fields, "at: 1") == {"path": None}


def test_a_page_of_entities_takes_no_more_queries_than_one(guild, monkeypatch):
    fields = " ".join(
        f"{one} {{ totalCount }}" for one in "relationships members scenes mentions history".split()
    )
    guild.view(f"entities {{ nodes {{ {fields} }} }}")
    queries, read = [], Store.read
    monkeypatch.setattr(
        Store, "read", lambda *given, **rest: queries.append(given[1]) or read(*given, **rest)
    )
    guild.view(f'entity(name: "Ilsa") {{ {fields} }}')
    for_one = len(queries)
    guild.view(f"entities {{ nodes {{ {fields} }} }}")
    assert len(queries) == 2 * for_one
