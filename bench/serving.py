"""A running `kg serve`, and a client that adds as little as it can."""

import http.client
import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit


@contextmanager
def serving(*options: str) -> Iterator[str]:
    command = [sys.executable, "-m", "kg", "serve", "--port", "0", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            yield next(line.split()[3] for line in server.stderr if line.startswith("Serving GraphQL"))
        finally:
            server.terminate()


class Client:
    def __init__(self, url: str) -> None:
        self._connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=600)

    def send(self, query: str, variables: dict[str, Any]) -> bytes:
        body = json.dumps({"query": query, "variables": variables})
        try:
            return self._post(body)
        except (http.client.RemoteDisconnected, BrokenPipeError):  # The server closes an idle connection.
            self._connection.close()
            return self._post(body)

    def _post(self, body: str) -> bytes:
        self._connection.request("POST", "/graphql", body.encode(), {"Content-Type": "application/json"})
        return self._connection.getresponse().read()
