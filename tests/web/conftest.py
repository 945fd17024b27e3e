"""A small story with something to give away, and a client of the pages."""

import uuid

import pytest
from starlette.testclient import TestClient

from kg.api.app import create_app
from tests.web.ferry import STORY

ORIGIN = "http://localhost:8000"


@pytest.fixture(scope="session")
def client(library):
    with TestClient(create_app(library), base_url=ORIGIN, headers={"Origin": ORIGIN}) as opened:
        yield opened


@pytest.fixture(scope="session")
def ferry(library):
    """Tests share it, and so must not change it."""
    name = f"test-web/{uuid.uuid4().hex[:8]}"
    library.import_data(STORY, story=name)
    yield library.story(name)
    library.delete(name)


@pytest.fixture
def own(load):
    return load(STORY)
