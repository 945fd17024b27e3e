"""Keeps every test out of the user's own data, and gives a real Neo4j to those that ask for one."""

import os
import socket
import sys
import uuid
from contextlib import contextmanager
from functools import partial
from types import SimpleNamespace

import neo4j
import pytest

import kg
from kg.cli import main
from kg.runtime import connection, server
from tests.quick_server import use_quick_servers

CONTAINER_IMAGE = "neo4j:5.26-community"
# Each starts a server of its own. Run last, one would keep the other worker idle.
SLOW_FILES = (
    "test_failing_database.py",
    "test_network.py",
    "test_local_server.py",
    "test_released_formats.py",
    "test_decisions_of_format_1.py",
)


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.path.name not in SLOW_FILES)


@pytest.fixture(scope="session", autouse=True)
def session_environment(tmp_path_factory):
    """A home of the tests' own. KG_CACHE stays the user's, so that downloads happen once."""
    with pytest.MonkeyPatch.context() as environment, socket.socket() as closed_port:
        # No test may reach the user's own Ollama.
        closed_port.bind(("127.0.0.1", 0))
        environment.setenv("OLLAMA_HOST", f"127.0.0.1:{closed_port.getsockname()[1]}")
        environment.setenv("KG_HOME", os.environ.get("KG_TEST_HOME") or str(tmp_path_factory.mktemp("home")))
        use_quick_servers(environment.setattr)
        for name in connection.VARIABLES:
            environment.delenv(name, raising=False)
        yield environment
        if not os.environ.get("KG_TEST_HOME"):
            server.stop()


@pytest.fixture(scope="session")
def database(session_environment):
    """The connection to the Neo4j that `find_database` and `kg` commands use during the tests."""
    if os.environ.get("KG_TEST_CONTAINERS") == "1":
        with container_server(session_environment):
            yield server.find_database()
    else:
        yield server.ensure_running()


@contextmanager
def container_server(environment):
    from testcontainers.neo4j import Neo4jContainer

    with Neo4jContainer(CONTAINER_IMAGE) as container:
        environment.setenv("NEO4J_URI", container.get_connection_url())
        environment.setenv("NEO4J_USERNAME", container.username)
        environment.setenv("NEO4J_PASSWORD", container.password)
        yield


@pytest.fixture(scope="session")
def library(database):
    with kg.Library() as opened:
        yield opened


@pytest.fixture
def story_name(library):
    """A name that no story has. Stories whose names start with it are deleted afterwards."""
    name = f"test-{uuid.uuid4().hex[:8]}"
    yield name
    for story in library.stories():
        if story.name.startswith(name):
            library.delete(story.name)


def import_as(library, name, data=None, *, source=None, **story_file):
    data = story_file if data is None else data
    if isinstance(data, dict) and not data.keys() & {"chapters", "brought_by"}:
        source = source or "notes"
    library.import_data(data, story=name, source=source, force=True)
    return library.story(name)


@pytest.fixture
def load(library, story_name):
    """Import Markdown or a story file as the test's story, and return the story."""
    return partial(import_as, library, story_name)


@pytest.fixture(scope="module")
def load_shared(library):
    """As `load`, for a module's fixture. Each call makes a new story, which tests must not change."""
    names = []

    def load(*data, **options):
        names.append(f"shared-{uuid.uuid4().hex[:8]}")
        return import_as(library, names[-1], *data, **options)

    yield load
    for name in names:
        library.delete(name)


@pytest.fixture
def run_kg(monkeypatch, capsys):
    """Run the `kg` program in this process, which has its models loaded already."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["kg", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            main()
        stdout, stderr = capsys.readouterr()
        return SimpleNamespace(returncode=ended.value.code or 0, stdout=stdout, stderr=stderr)

    return run


@pytest.fixture(scope="session")
def cypher(database):
    """Run Cypher as someone would in Neo4j Browser."""
    with neo4j.GraphDatabase.driver(database.uri, auth=(database.username, database.password)) as driver:
        yield lambda query, **parameters: [
            record.data()
            for record in driver.execute_query(query, parameters, database_=database.database).records
        ]
