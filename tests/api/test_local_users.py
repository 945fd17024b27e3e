"""With no token set, the server admits only the user who runs it."""

import os
import socket
import stat
import sys
from threading import Thread

import httpx
import pytest
import uvicorn
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from kg.api import server
from kg.api.app import create_app
from kg.runtime.access import Access, local_token, local_token_file
from kg.runtime.peers import is_own_connection

PING = {"query": "{ __typename }"}
ANOTHER_USER = os.geteuid() + 1


@pytest.mark.parametrize("platform", ["linux", "darwin"])
def test_a_connection_is_its_users_only_while_it_is_open(monkeypatch, platform):
    monkeypatch.setattr(sys, "platform", platform)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = listener.getsockname()
        client = socket.create_connection(address)
        accepted, peer = listener.accept()
        with accepted:
            with client:
                assert is_own_connection(peer, address)
                assert not is_own_connection(peer, ("127.0.0.2", address[1]))
            assert not is_own_connection(peer, address)


def test_another_user_needs_the_token_from_the_owners_folder(library, monkeypatch, tmp_path):
    monkeypatch.setenv("KG_HOME", str(tmp_path))
    monkeypatch.delenv("KG_TOKEN", raising=False)
    monkeypatch.setattr(server, "Library", lambda: library)
    monkeypatch.setattr(server.gc, "set_threshold", lambda _: None)
    running = uvicorn.Server(uvicorn.Config(server.worker_app(), log_level="warning"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = Thread(target=running.run, args=[[listener]])
        thread.start()
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"

        def status(**options):
            return httpx.post(f"{url}/graphql", json=PING, trust_env=False, timeout=60, **options).status_code

        try:
            assert status() == 200
            monkeypatch.setattr(os, "geteuid", lambda: ANOTHER_USER)
            assert status() == status(auth=("me", "")) == 401
            page = httpx.get(url, headers={"Accept": "text/html"}, trust_env=False, timeout=60)
            assert (page.status_code, "server-token" in page.text) == (401, True)
            assert status(auth=("me", local_token_file().read_text())) == 200
        finally:
            running.should_exit = True
            thread.join()


def test_an_allowed_origin_does_not_let_another_user_in(library):
    origin = "http://localhost:3000"
    app = create_app(library, Access(origins=(origin,), local_token="a-token-of-some-length"))
    address = ("ws://127.0.0.1:8000/graphql", ["graphql-transport-ws"])
    stranger = TestClient(app, client=("127.0.0.1", 0))
    with stranger.websocket_connect(*address, headers={"Origin": origin}) as connection:
        connection.send_json({"type": "connection_init"})
        with pytest.raises(WebSocketDisconnect):
            connection.receive_json()


def test_the_token_is_private_and_lasts_until_its_file_is_emptied(monkeypatch, tmp_path):
    monkeypatch.setenv("KG_HOME", str(tmp_path / "new"))
    first = local_token()
    assert local_token() == first
    assert stat.S_IMODE(local_token_file().stat().st_mode) == 0o600
    local_token_file().write_text("")
    assert local_token() not in ("", first)
