"""A local Neo4j apart from the one that the tests share."""

import time
from contextlib import contextmanager

import psutil
import pytest

from kg.runtime import connection, server


@contextmanager
def own_server(home):
    """The first `kg.Library()` inside starts it."""
    with pytest.MonkeyPatch.context() as environment:
        environment.setenv("KG_HOME", str(home))
        for name in connection.VARIABLES:
            environment.delenv(name, raising=False)
        try:
            yield environment
        finally:
            kill_server()


def kill_server():
    if running := server.status():
        psutil.Process(running.pid).kill()
    while server.status():
        time.sleep(0.05)
