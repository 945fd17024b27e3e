"""A small story that is mostly entered by hand, and a client of the API."""

import uuid

import pytest
from starlette.testclient import TestClient

from kg.api.app import create_app

SCENES = [
    ("The Ferry", "s1", 'Ilsa waited at the ferry. Her eyes were green. "Bram is a miller," said Ilsa.'),
    ("The Mill", "s2", "Bram carried the Tollkey into Redmill. Bram lit the stove."),
    ("The Unmasking", "s3", "Corvin burned the granary. Ilsa hid her brown eyes. Bram fell in the smoke."),
]


def cited(scene, quote):
    return {"evidence": [{"scene": scene, "quote": quote}]}


STORY = {
    "chapters": [{"title": title, "scenes": [{"id": key, "text": text}]} for title, key, text in SCENES],
    "entities": [
        {"id": "ilsa", "name": "Ilsa", "aliases": ["Wren"], "since": 1, "properties": {"trade": "ferrier"}},
        {"id": "bram", "name": "Bram", "since": 1},
        {"id": "key", "name": "Tollkey", "type": "item", "since": 2},
        {"id": "mill", "name": "Redmill", "type": "location", "since": 2},
        {"id": "corvin", "name": "Corvin", "since": 3},
    ],
    "facts": [
        {"id": "green", "entity": "ilsa", "text": "has green eyes", **cited("s1", "Her eyes were green")},
        {"id": "held", "entity": "key", "text": "is held by Bram", **cited("s2", "carried the Tollkey")},
        {"id": "in", "entity": "bram", "text": "is in Redmill", **cited("s2", "into Redmill")},
        {"id": "brown", "entity": "ilsa", "text": "has brown eyes", **cited("s3", "her brown eyes")},
        {"id": "dead", "entity": "bram", "text": "is dead", **cited("s3", "Bram fell")},
    ],
    "beliefs": [
        {"holder": "ilsa", "text": "The ferry is sound", "since": 1, "true": True, "revealed": 1},
        {"holder": "ilsa", "text": "The granary is safe", "since": 1, "true": False, "revealed": 3},
        {"holder": "ilsa", "text": "The river will rise", "since": 1, "confidence": 0.4},
        {"holder": "ilsa", "text": "The toll is unjust", "since": 1, "learned": "told", "source": "bram"},
    ],
    "dependencies": [{"scene": "s3", "assumption": "The key opens the granary", "entity": "key"}],
}


class Api:
    """Queries may use `$story` without declaring it."""

    def __init__(self, http, story):
        self.http = http
        self.story = story

    def send(self, query, **variables):
        body = {"query": query.replace("$story", f'"{self.story}"'), "variables": variables}
        return self.http.post("/graphql", json=body).json()

    def data(self, query, **variables):
        answer = self.send(query, **variables)
        assert "errors" not in answer, answer["errors"]
        return answer["data"]

    def error(self, query, **variables):
        [error] = self.send(query, **variables)["errors"]
        return error["extensions"]["code"], error["message"]

    def view(self, fields, options=""):
        return self.data(f"{{ story(name: $story {options}) {{ {fields} }} }}")["story"]

    def change(self, name, arguments=""):
        return self.data(f"mutation {{ {name}(story: $story {arguments}) {{ summary items }} }}")[name]


@pytest.fixture(scope="session")
def http(library):
    with TestClient(create_app(library), base_url="http://localhost:8000") as client:
        yield client


@pytest.fixture(scope="session")
def api(library, http):
    """On a story that tests share, and so must not change."""
    name = f"test-api-{uuid.uuid4().hex[:8]}"
    library.import_data(STORY, story=name)
    yield Api(http, name)
    library.delete(name)


@pytest.fixture
def own(library, http, story_name):
    """On a story of the test's own."""
    library.import_data(STORY, story=story_name)
    return Api(http, story_name)


@pytest.fixture
def blank(http, story_name):
    """On an empty story of the test's own."""
    created = Api(http, story_name)
    created.change("createStory")
    return created
