"""`kg serve --workers 2`, over the routing protocol that a cluster speaks."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import psutil
import pytest

TOKEN = "a-token-for-two-workers"


@pytest.fixture
def server(database):
    environment = os.environ | {
        "NEO4J_URI": database.uri.replace("bolt://", "neo4j://"),
        "NEO4J_PASSWORD": database.password,
        "KG_TOKEN": TOKEN,
    }
    command = [sys.executable, "-m", "kg", "serve", "--port", "0", "--workers", "2"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as process:
        try:
            yield process, next(line.split()[3] for line in process.stderr if line.startswith("Serving "))
        finally:
            process.terminate()
        assert process.stderr.read() == ""


def worker_behind(process, response):
    port = response.extensions["network_stream"].get_extra_info("client_addr")[1]
    workers = psutil.Process(process.pid).children(recursive=True)
    return next(w.pid for w in workers if any(c.raddr and c.raddr.port == port for c in w.net_connections()))


def test_two_workers_serve_one_story(server, own):
    process, url = server
    with ExitStack() as opened:
        clients = {}
        for _ in range(2_000):
            client = httpx.Client(
                headers={"Authorization": f"Bearer {TOKEN}"}, timeout=120, trust_env=False, verify=False
            )
            worker = worker_behind(process, client.post(url, json={"query": "{ __typename }"}))
            if worker in clients:
                client.close()
                clients[worker].post(url, json={"query": "{ __typename }"})
            else:
                clients[worker] = client
                opened.callback(client.close)
            if len(clients) == 2:
                break
        one, two = (type(own)(_Posting(client, url), own.story) for client in clients.values())

        cast = one.view("entities { totalCount }")["entities"]["totalCount"]
        assert two.view('entity(name: "Bram") { name }') == {"entity": {"name": "Bram"}}
        one.change("editEntity", 'name: "Bram", changes: {name: "Abram"}')
        assert two.view('entity(name: "bram") { name }') == {"entity": {"name": "Abram"}}

        def add(api, names):
            for name in names:
                api.change("addEntity", f'entity: {{name: "{name}"}}')

        with ThreadPoolExecutor(2) as pool:
            list(pool.map(add, (one, two), (("Quill", "Yarrow"), ("Hob", "Maud"))))
        for api in (one, two):
            assert api.view("revision entities { totalCount }") == {
                "revision": 6,
                "entities": {"totalCount": cast + 4},
            }


class _Posting:
    def __init__(self, client, url):
        self.post = lambda _, json: client.post(url, json=json)
