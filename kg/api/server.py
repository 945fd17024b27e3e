"""Run the API and the pages."""

import gc
import os
import socket
import sys
import webbrowser
from contextlib import suppress
from dataclasses import replace
from threading import Thread

import uvicorn
from starlette.types import ASGIApp
from uvicorn.supervisors import Multiprocess

from kg.api.app import create_app
from kg.api.guard import LARGEST_BODY, PATH, is_loopback
from kg.canon.library import Library
from kg.model.errors import BadInputError, UnavailableError
from kg.runtime.access import SHORTEST_TOKEN, Access, load_access, local_token, local_token_file

# Browsers refuse to go to these.
_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}
# Few enough that each collection of garbage is a short pause.
OBJECTS_BETWEEN_COLLECTIONS = 20_000
# A worker that is busy with an import is slow to answer its supervisor, which would then end it.
_HEALTH_CHECK_SECONDS = 600


def serve(host: str, port: int, *, workers: int = 1, open_page: str | None = None) -> None:
    """Until interrupted. Port 0 is any free one. `open_page` is a path to show in the user's browser."""
    access = _access()
    if not access.needs_token and not is_loopback(host):
        raise BadInputError(
            f'Other computers could reach your stories at "{host}". Set KG_TOKEN to a secret of '
            f"{SHORTEST_TOKEN} or more characters, or leave out --host."
        )
    config = uvicorn.Config(
        f"{__name__}:{worker_app.__name__}",
        factory=True,
        workers=workers,
        log_level="warning",
        ws_max_size=LARGEST_BODY,
        server_header=False,
        # The guard asks who owns the client's address, so no header may replace it.
        proxy_headers=False,
        timeout_worker_healthcheck=_HEALTH_CHECK_SECONDS,
    )
    with _listen(host, port) as listener:
        reachable = _EVERY_ADDRESS.get(host, host)
        address = f"[{reachable}]" if ":" in reachable else reachable
        url = f"http://{address}:{listener.getsockname()[1]}"
        print(f"The story bible is at {url}/", file=sys.stderr)
        if access.local_token:
            # Anything but a terminal may be a log that others read.
            token = access.local_token if sys.stderr.isatty() else f"the token in {local_token_file()}"
            print(f"If it asks for a password, give any name and {token}", file=sys.stderr)
        print(f"Serving GraphQL at {url}{PATH} (Ctrl+C stops it)", file=sys.stderr, flush=True)
        if open_page:
            # A browser may not return until it is closed. Its request waits at the listening socket.
            Thread(target=webbrowser.open, args=[url + open_page], daemon=True).start()
        with suppress(KeyboardInterrupt):
            if workers > 1:
                Multiprocess(config, [listener]).run()
            else:
                uvicorn.Server(config).run([listener])


def worker_app() -> ASGIApp:
    """Each worker has its own connection, until it ends. All that they share is in the graph."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    return create_app(Library(), _access())


def _access() -> Access:
    access = load_access()
    return access if access.needs_token else replace(access, local_token=local_token())


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "No such address"
        raise UnavailableError(
            f"Cannot listen on {host}, port {port} ({cause.lower()}). Choose another with --port or --host."
        ) from None
    # Connections inherit this. Without it, each answer's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
