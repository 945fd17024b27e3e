"""Run the API and the pages."""

import os
import socket
import sys
import webbrowser
from contextlib import suppress
from threading import Thread

import uvicorn

from kg.api.app import create_app
from kg.api.guard import LARGEST_BODY, PATH, is_loopback
from kg.canon.library import Library
from kg.model.errors import BadInputError, UnavailableError

_SHORTEST_TOKEN = 16
# Browsers refuse to go to these.
_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def serve(host: str, port: int, *, open_page: str | None = None) -> None:
    """Until interrupted. Port 0 is any free one. `open_page` is a path to show in the user's browser."""
    token = _token(host)
    with _listen(host, port) as listener, Library() as library:
        config = uvicorn.Config(
            create_app(library, token=token),
            log_level="warning",
            ws_max_size=LARGEST_BODY,
            server_header=False,
        )
        reachable = _EVERY_ADDRESS.get(host, host)
        address = f"[{reachable}]" if ":" in reachable else reachable
        url = f"http://{address}:{listener.getsockname()[1]}"
        print(f"The story bible is at {url}/", file=sys.stderr)
        print(f"Serving GraphQL at {url}{PATH} (Ctrl+C stops it)", file=sys.stderr, flush=True)
        if open_page:
            # A browser may not return until it is closed. Its request waits at the listening socket.
            Thread(target=webbrowser.open, args=[url + open_page], daemon=True).start()
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _token(host: str) -> str | None:
    token = os.environ.get("KG_TOKEN", "").strip()
    if not token and not is_loopback(host):
        raise BadInputError(
            f'Other computers could reach your stories at "{host}". Set KG_TOKEN to a secret of '
            f"{_SHORTEST_TOKEN} or more characters, or leave out --host."
        )
    if token and not (len(token) >= _SHORTEST_TOKEN and token.isascii()):
        raise BadInputError(
            f"KG_TOKEN should be {_SHORTEST_TOKEN} or more ASCII characters. Set a longer one."
        )
    return token or None


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "No such address"
        raise UnavailableError(
            f"Cannot listen on {host}, port {port} ({cause.lower()}). Choose another with --port or --host."
        ) from None
