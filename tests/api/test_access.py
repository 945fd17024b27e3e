import socket
import subprocess
import sys

import httpx
import pytest
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from kg.api import guard
from kg.api.app import create_app
from kg.api.server import serve
from kg.model.errors import BadInputError, UnavailableError
from kg.runtime.access import Access

PING = {"query": "{ __typename }"}
TOKEN = "a-token-of-some-length"
SOCKET = ("ws://localhost:8000/graphql", ["graphql-transport-ws"])


def outcome(response):
    errors = response.json().get("errors")
    return response.status_code, errors and errors[0]["extensions"]["code"]


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        ({"Host": "127.0.0.1:8000"}, (200, None)),
        ({"Host": "[::1]:8000"}, (200, None)),
        ({"Origin": "http://localhost:8000"}, (200, None)),
        ({"Host": "site.example:8000"}, (403, "FORBIDDEN")),
        ({"Host": "localhost.site.example", "Origin": "http://localhost.site.example"}, (403, "FORBIDDEN")),
        ({"Origin": "https://site.example"}, (403, "FORBIDDEN")),
        ({"Origin": "http://localhost:3000"}, (403, "FORBIDDEN")),
        ({"Origin": "null"}, (403, "FORBIDDEN")),
        ({"Content-Type": "text/plain; application/json"}, (415, "BAD_QUERY")),
        ({"Content-Type": "application/x-www-form-urlencoded"}, (415, "BAD_QUERY")),
        ({"Content-Type": "multipart/form-data; boundary=x"}, (415, "BAD_QUERY")),
    ],
)
def test_web_pages_are_kept_out(http, headers, expected):
    assert outcome(http.post("/graphql", json=PING, headers=headers)) == expected


@pytest.mark.parametrize("accept", ["application/json", "text/event-stream"])
def test_nothing_is_run_by_get(api, accept):
    query = f'mutation {{ deleteStory(story: "{api.story}") }}'
    response = api.http.get("/graphql", params={"query": query}, headers={"Accept": accept})
    assert outcome(response) == (405, "BAD_QUERY")
    assert api.view("revision") == {"revision": 1}


def test_the_schema_is_served(http):
    assert "type Query {" in http.get("/schema.graphql").text


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"[]",
        b"{}",
        b"\xff",
        b'{"query": 5}',
        b'{"query": "\\ud800"}',
        b'{"query": "{a}", "variables": 5}',
    ],
)
def test_a_malformed_body_has_a_code(http, body):
    response = http.post("/graphql", content=body, headers={"Content-Type": "application/json"})
    assert outcome(response) == (400, "BAD_QUERY")


def test_a_body_has_a_largest_size(http, monkeypatch):
    monkeypatch.setattr(guard, "LARGEST_BODY", 100)
    assert outcome(http.post("/graphql", json=PING | {"padding": "x" * 100})) == (413, "TOO_LARGE")
    unmeasured = http.post(
        "/graphql", content=iter([b" " * 101]), headers={"Content-Type": "application/json"}
    )
    assert outcome(unmeasured) == (413, "TOO_LARGE")


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        ({}, (401, "UNAUTHENTICATED")),
        ({"Authorization": "Bearer wrong"}, (401, "UNAUTHENTICATED")),
        ({"Authorization": f"Bearer {TOKEN}"}, (200, None)),
        ({"Authorization": f"Bearer {TOKEN}", "Origin": "https://site.example"}, (403, "FORBIDDEN")),
    ],
)
def test_with_a_token_it_is_required(library, headers, expected):
    client = TestClient(create_app(library, Access((TOKEN,))), base_url="http://desk.example")
    assert outcome(client.post("/graphql", json=PING, headers=headers)) == expected


def test_a_websocket_answers_with_the_same_codes(api):
    query = f'{{ story(name: "{api.story}") {{ revision entity(name: "Zzz") {{ id }} }} }}'
    with api.http.websocket_connect(*SOCKET) as connection:
        connection.send_json({"type": "connection_init"})
        assert connection.receive_json()["type"] == "connection_ack"
        connection.send_json({"type": "subscribe", "id": "1", "payload": {"query": query}})
        answer = connection.receive_json()["payload"]
    assert answer["data"] == {"story": {"revision": 1, "entity": None}}
    assert answer["errors"][0]["extensions"] == {"code": "NOT_FOUND"}


@pytest.mark.parametrize(
    ("tokens", "headers"),
    [((), {"Origin": "https://site.example"}), ((), {"Host": "site.example"}), ((TOKEN,), {})],
)
def test_a_websocket_is_guarded_too(library, tokens, headers):
    client = TestClient(create_app(library, Access(tokens)))
    with pytest.raises(WebSocketDisconnect), client.websocket_connect(*SOCKET, headers=headers):
        pass


@pytest.mark.parametrize(
    ("token", "message"),
    [("", "Set KG_TOKEN to a secret of 16 or more characters"), ("short", "KG_TOKEN should be 16 or more")],
)
def test_listening_beyond_loopback_needs_a_token(monkeypatch, token, message):
    monkeypatch.setenv("KG_TOKEN", token)
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("It began to listen."))
    with pytest.raises(BadInputError, match=message):
        serve("0.0.0.0", 0)


def test_a_busy_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        with pytest.raises(
            UnavailableError, match=rf"Cannot listen on 127.0.0.1, port {port} \(.+\)\. Choose"
        ):
            serve("127.0.0.1", port)


def test_kg_serve_answers(api, monkeypatch):
    monkeypatch.delenv("KG_TOKEN", raising=False)
    command = [sys.executable, "-m", "kg", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = next(line.split()[3] for line in server.stderr if line.startswith("Serving GraphQL at "))
            query = f'{{ story(name: "{api.story}", at: 3) {{ state(name: "Bram") {{ life }} }} }}'
            # The connection's owner is looked up by its real address, whatever a header claims.
            claimed = {"X-Forwarded-For": "127.0.0.2"}
            answer = httpx.post(
                url, json={"query": query}, headers=claimed, timeout=60, trust_env=False
            ).json()
        finally:
            server.terminate()
    assert answer == {"data": {"story": {"state": {"life": "dead"}}}}
