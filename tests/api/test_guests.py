"""Read-only and named tokens, and web pages that the settings allow."""

import getpass

import pytest
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from kg.api.app import create_app
from kg.model.errors import BadInputError
from kg.model.merging import Status
from kg.runtime.access import Access, load_access
from tests.ollama.stub import Stub

WRITER, READER = "the-token-that-writes", "the-token-that-reads"
APP = "http://localhost:3000"
ANAS = "the-token-that-Ana-has=="
ACCESS = Access((WRITER, ANAS), ("another-reading-token", READER), (APP,), names={ANAS: "Ana"})
SOCKET = ("ws://localhost:8000/graphql", ["graphql-transport-ws"])


@pytest.fixture
def client(library):
    return TestClient(create_app(library, ACCESS), base_url="http://localhost:8000")


def bearing(token, **headers):
    return {"Authorization": f"Bearer {token}", **headers}


def renaming(story):
    return (
        f'mutation M {{ editEntity(story: "{story}", name: "Bram", changes: {{name: "Bo"}}) {{ revision }} }}'
    )


def over_socket(client, query, *, first_message=None, headers=None):
    with client.websocket_connect(*SOCKET, headers=headers or {}) as connection:
        connection.send_json({"type": "connection_init", "payload": first_message or {}})
        assert connection.receive_json()["type"] == "connection_ack"
        connection.send_json({"type": "subscribe", "id": "1", "payload": {"query": query}})
        return connection.receive_json()["payload"]


def test_a_read_only_token_cannot_run_a_model(client, api, monkeypatch):
    query = f'{{ ask(story: "{api.story}", question: "Is Bram alive?", model: "stub") {{ text }} }}'
    with Stub() as stub:
        monkeypatch.setenv("OLLAMA_HOST", stub.host)
        [error] = client.post("/graphql", json={"query": query}, headers=bearing(READER)).json()["errors"]
        assert "Asking a language model" in error["message"]
        assert "FORBIDDEN" in str(over_socket(client, query, headers=bearing(READER)))
        assert stub.requests == []
        client.post("/graphql", json={"query": query}, headers=bearing(WRITER))
        assert stub.requests


def test_a_read_only_token_reads_everywhere_and_changes_nothing(client, own):
    read, change = f'query Q {{ story(name: "{own.story}") {{ revision }} }}', renaming(own.story)

    def post(token, query, **more):
        return client.post("/graphql", json={"query": query, **more}, headers=bearing(token)).json()

    for refused in (
        post(READER, change),
        post(READER, f"{read} {change}", operationName="M"),
        post(READER, f"{change} {read}"),
    ):
        assert refused["errors"][0]["extensions"] == {"code": "FORBIDDEN"}
    for query in (change, f"{change} {read}"):
        assert "FORBIDDEN" in str(over_socket(client, query, headers=bearing(READER)))
    assert "several operations" in post(WRITER, f"{change} {read}")["errors"][0]["message"]
    for token, has_forms in ((READER, False), (WRITER, True)):
        for page in (
            "entity?id=bram&",
            "scene?id=s1&",
            "review?",
            "drafts?",
            "what-if?kind=kill&target=bram&",
        ):
            shown = client.get(f"/{page}story={own.story}", auth=("anyone", token))
            assert shown.is_success
            assert has_forms or "/change/" not in shown.text
    headers = bearing(READER, Origin="http://localhost:8000")
    assert (
        client.post(f"/change/undo?story={own.story}", data={"item": 1}, headers=headers).status_code == 403
    )
    assert client.post("/import", files={"file": ("a.md", b"Text.")}, headers=headers).status_code == 403
    assert "Bram" in client.get(f"/story?story={own.story}", auth=("anyone", READER)).text
    assert post(READER, read) == {"data": {"story": {"revision": 1}}}
    assert post(WRITER, change) == {"data": {"editEntity": {"revision": 2}}}


def test_the_history_has_the_name_of_the_token(library, client, own):
    def adding(name):
        return f'mutation {{ addEntity(story: "{own.story}", entity: {{name: "{name}"}}) {{ by }} }}'

    merging = f'mutation {{ merge(story: "{own.story}", item: "Corvin", into: "Bram") {{ __typename }} }}'
    client.post("/graphql", json={"query": merging}, headers=bearing(ANAS))
    over_socket(client, adding("Odo"), first_message=bearing(ANAS), headers={"Origin": APP})
    from_page = bearing(ANAS, Origin="http://localhost:8000")
    client.post(f"/change/undo?story={own.story}", data={"item": 3}, headers=from_page)
    client.post("/graphql", json={"query": adding("Una")}, headers=bearing(WRITER))
    story = library.story(own.story)
    assert [change.by for change in story.history(limit=4)] == [getpass.getuser(), "Ana", "Ana", "Ana"]
    assert [merged.by for merged in story.candidates(Status.MERGED)] == ["Ana"]


@pytest.mark.parametrize(("origin", "allowed"), [(APP, True), (f"{APP}1", False), ("null", False)])
def test_only_an_allowed_origin_may_call_the_api(client, origin, allowed):
    asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization"}
    preflight = client.options("/graphql", headers={"Origin": origin, **asking})
    call = client.post("/graphql", json={"query": "{ __typename }"}, headers=bearing(READER, Origin=origin))
    for response in (preflight, call):
        assert response.is_success == allowed
        assert response.headers.get("Access-Control-Allow-Origin") == (origin if allowed else None)


def test_a_browser_that_opens_the_ide_is_asked_for_the_password(client):
    browser = {"Accept": "text/html"}
    assert client.get("/graphql", headers=browser).headers["WWW-Authenticate"].startswith("Basic ")
    assert client.get("/graphql", headers=browser, auth=("anyone", READER)).is_success


def test_an_allowed_origin_still_needs_the_token_and_gets_no_pages(client):
    assert client.post("/graphql", json={"query": "{a}"}, headers={"Origin": APP}).status_code == 401
    assert client.get("/", headers=bearing(WRITER, Origin=APP)).status_code == 403


def test_an_allowed_page_gives_its_token_in_a_sockets_first_message(client, api):
    page = {"headers": {"Origin": APP}}
    answer = over_socket(client, "{ __typename }", first_message=bearing(READER), **page)
    assert answer == {"data": {"__typename": "Query"}}
    assert "FORBIDDEN" in str(over_socket(client, renaming(api.story), first_message=bearing(READER), **page))
    for first_message in (None, bearing("wrong"), {"Authorization": 5}):
        with pytest.raises(WebSocketDisconnect):
            over_socket(client, "{ __typename }", first_message=first_message, **page)
    with client.websocket_connect(*SOCKET, **page) as connection:
        connection.send_json({"type": "subscribe", "id": "1", "payload": {"query": "{ __typename }"}})
        with pytest.raises(WebSocketDisconnect):
            connection.receive_json()


@pytest.fixture
def configured(monkeypatch, tmp_path):
    def configured(settings="", **variables):
        (tmp_path / "settings.toml").write_text(settings)
        for name, value in ({"KG_SETTINGS": str(tmp_path / "settings.toml")} | variables).items():
            monkeypatch.setenv(name, value)
        return load_access()

    return configured


def test_access_comes_from_the_environment_and_the_settings(configured):
    origins = (
        '[server]\nallowed_origins = ["HTTP://localhost:3000/", "https://a.example:443", "app://obsidian.md"]'
    )
    access = configured(origins, KG_TOKEN=WRITER, KG_READ_TOKEN=f"{READER} {READER}2")
    assert access == Access(
        (WRITER,), (READER, f"{READER}2"), (APP, "https://a.example", "app://obsidian.md")
    )
    assert "the-token" not in repr(access)


def test_a_named_token_writes(configured):
    access = configured(KG_TOKEN=WRITER, KG_NAMED_TOKENS=f"Ana={ANAS}")
    assert (access.tokens, access.names) == ((WRITER, ANAS), {ANAS: "Ana"})
    assert "the-token" not in repr(access)


@pytest.mark.parametrize(
    ("settings", "variables", "message"),
    [
        ('[server]\nallowed_origins = ["*"]', {}, "list whole origins"),
        ('[server]\nallowed_origins = ["http://localhost/app"]', {}, "list whole origins"),
        ('[server]\nallowed_origins = "http://localhost"', {}, "list whole origins"),
        ("[server]\norigins = []", {}, "server.origins: there is no such setting"),
        ("server = 1", {}, "it should be a section"),
        ("", {"KG_READ_TOKEN": "s3cret"}, "KG_READ_TOKEN should be 16 or more"),
        ("", {"KG_NAMED_TOKENS": WRITER}, "should be NAME=TOKEN"),
        ("", {"KG_NAMED_TOKENS": "Ana=s3cret"}, "needs 16 or more"),
        (
            "",
            {"KG_NAMED_TOKENS": f"Ana={READER}", "KG_READ_TOKEN": READER},
            "gives Ana a token that is in use",
        ),
        ("", {"KG_TOKEN": READER, "KG_READ_TOKEN": READER}, "have a token in common"),
    ],
)
def test_unusable_access_is_explained_without_the_token(configured, settings, variables, message):
    with pytest.raises(BadInputError, match=message) as refusal:
        configured(settings, **variables)
    assert not any(token in str(refusal.value) for token in variables.values())
