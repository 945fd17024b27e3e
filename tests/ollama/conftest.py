"""Every test here has a settings file of its own, and a model server that it started itself."""

import pytest

from kg.judges.llm import client
from tests.ollama.real_servers import real_ollama
from tests.ollama.stub import Stub


@pytest.fixture(autouse=True)
def stub(monkeypatch):
    with Stub() as started:
        monkeypatch.setenv("OLLAMA_HOST", started.host)
        monkeypatch.setattr(client, "FIRST_WAIT_SECONDS", 0)
        yield started


@pytest.fixture(autouse=True)
def settings(monkeypatch, tmp_path):
    """Call it with the file's text."""
    path = tmp_path / "settings.toml"
    path.touch()
    monkeypatch.setenv("KG_SETTINGS", str(path))
    return lambda text: path.write_text(text, encoding="utf-8")


@pytest.fixture(scope="session")
def ollama_host(tmp_path_factory):
    with real_ollama(tmp_path_factory.mktemp("ollama")) as started:
        yield started


@pytest.fixture
def read(library, story_name):
    """Import with a model, and return the job."""
    return lambda data, llm="stub": library.import_data(data, story=story_name, llm=llm).job
