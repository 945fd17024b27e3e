"""A small story with something to give away, a client of the pages, and a browser."""

import socket
import uuid
from threading import Thread

import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright
from starlette.testclient import TestClient

from kg.api.app import create_app
from tests.web.browsing import fits
from tests.web.chromium import MISSING, find_chromium
from tests.web.ferry import STORY

ORIGIN = "http://localhost:8000"
# A limit for a hang, with room for a busy machine.
PATIENCE_MS = 120_000
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]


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


@pytest.fixture(scope="module")
def server(library):
    running = uvicorn.Server(uvicorn.Config(create_app(library), log_level="warning"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = Thread(target=running.run, args=[[listener]])
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        running.should_exit = True
        thread.join()


@pytest.fixture(scope="module")
def browser():
    program = find_chromium() or pytest.fail(MISSING, pytrace=False)
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=OFFLINE)


@pytest.fixture
def page(browser, server):
    """A test also fails if a script throws, or the page tries what its policy forbids."""
    opened, faults = browser.new_page(base_url=server), []
    opened.set_default_timeout(PATIENCE_MS)
    opened.on("pageerror", lambda error: faults.append(error.message))
    opened.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
    yield opened
    opened.close()
    assert faults == []


@pytest.fixture(params=[1280, 390], ids=["desktop", "phone"])
def sized_page(page, request):
    """The page at each width. A test also fails if the last page that it shows is too wide."""
    page.set_viewport_size({"width": request.param, "height": 720})
    yield page
    assert fits(page)
