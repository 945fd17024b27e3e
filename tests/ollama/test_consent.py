"""A model on another computer is sent nothing until the settings allow it."""

import ipaddress
import json

import pytest

from kg.judges.llm import server
from kg.judges.llm.catalogue import list_models
from tests.ollama.samples import ask_once, manuscript
from tests.ollama.stub import Raw


def ask(model):
    return ask_once(model).warning


@pytest.mark.parametrize("model", ["gpt-oss:120b-cloud", "glm-4.6:cloud", "Maker/Big:Cloud"])
def test_a_cloud_model_needs_its_own_consent(model, settings, stub):
    settings(f'[ollama]\nhost = "{stub.host}"\nallow_remote = ["other:cloud"]')
    assert f'allow_remote = ["{model}"] under [ollama]' in ask(model)
    assert stub.requests == []
    settings(f'[ollama]\nallow_remote = ["{model}"]')
    assert ask(model) is None
    assert len(stub.requests) == 1


def test_a_cloud_model_under_another_name_needs_consent(settings, stub):
    stub.show = Raw(200, json.dumps({"remote_model": "big", "remote_host": f"http://{stub.host}"}))
    assert "it runs in the cloud, so nothing was sent" in ask("mine")
    assert stub.requests == []
    settings('[ollama]\nallow_remote = ["mine:latest"]')
    assert ask("mine") is None


def test_a_tasks_own_model_needs_consent(settings, stub):
    settings('[ollama]\nallow_remote = ["stub"]\n[ollama.answers]\nmodel = "big:cloud"')
    assert "nothing was sent" in ask("stub")
    assert stub.requests == []


@pytest.mark.parametrize("reply", [Raw(500), Raw(200, "<html>")])
def test_nothing_is_sent_while_ollama_will_not_say_where_a_model_runs(reply, stub):
    stub.show = reply
    assert ask("stub").startswith("1 of 1 model call failed")
    assert stub.requests == []


def test_a_local_model_may_have_cloud_in_its_name():
    assert ask("word-cloud") is None


@pytest.mark.parametrize("allowing", ['host = "{}"', 'allow_remote = ["stub"]'])
def test_another_computer_in_ollama_host_needs_consent(allowing, monkeypatch, settings, stub):
    monkeypatch.setattr(server, "is_this_computer", lambda host: False)
    assert "OLLAMA_HOST names another computer" in ask("stub")
    assert stub.requests == []
    settings(f"[ollama]\n{allowing.format(stub.host)}")
    assert ask("stub") is None


def test_a_remote_server_is_not_contacted_until_the_model_is_allowed(monkeypatch, settings, stub):
    monkeypatch.setattr(server, "is_this_computer", lambda host: False)
    table = f'[ollama]\nallow_remote = ["stub"]\n[llm.far]\nhost = "{stub.host}"\n'
    settings(f'{table}allow_remote = ["other"]')
    assert "llm.far.host names another computer, so nothing was sent" in ask("far/stub")
    assert 'allow_remote = ["stub"] under [llm.far]' in ask("far/stub")
    assert [found.remote for found in list_models()] == [("stub",), ("far/other",)]
    assert stub.logins == []
    settings(f'{table}allow_remote = ["stub"]')
    assert ask("far/stub") is None


def test_a_cloud_model_needs_consent_through_ollamas_openai_api_too(settings, stub):
    settings(f'[llm.near]\nhost = "{stub.host}"')
    stub.show = Raw(200, json.dumps({"remote_host": f"http://{stub.host}"}))
    assert "it runs in the cloud" in ask("near/stub")
    assert stub.requests == []


def test_which_hosts_are_this_computer(monkeypatch):
    monkeypatch.setenv("KG_LOCAL_HOSTS", "ollama")
    unassigned = str(ipaddress.ip_network("2001:db8::/32")[1])
    assert all(map(server.is_this_computer, ["localhost", "127.0.0.1", "::1", "0.0.0.0", "ollama"]))
    assert not any(map(server.is_this_computer, [unassigned, "attic", "localhost.example"]))


def test_an_import_and_a_question_stand_without_the_cloud_model(library, read, story_name, stub):
    job = read(manuscript(["net"]), llm="big:cloud")
    answer = library.story(story_name).view().ask("Who is Igor?", llm="big:cloud")
    assert job.status == "incomplete"
    assert "Igor" in answer.text
    assert "nothing was sent" in answer.warning
    assert stub.requests == []
