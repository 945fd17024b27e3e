"""Requests to either kind of server: keys, waiting, and errors that name what is wrong. No database."""

import logging
import threading
from types import SimpleNamespace

import pytest

from kg.judges.llm import client, server
from kg.judges.llm.catalogue import list_models
from kg.judges.llm.consultation import Consultation
from kg.judges.llm.settings import load_profiles
from kg.model.errors import BadInputError
from tests.ollama.samples import ask_once
from tests.ollama.stub import Raw, Stub, chat, closed_port, completion, error, in_turn

KEY = "sk-test-0123456789"


@pytest.fixture
def studio(settings, stub, monkeypatch):
    """Call it with more lines for the server's table."""
    monkeypatch.setenv("STUDIO_KEY", KEY)

    def configure(more="", host=stub.host):
        settings(f'[llm.studio]\nhost = "{host}"\nkey_variable = "STUDIO_KEY"\n{more}')

    configure()
    return configure


@pytest.fixture
def provider(studio, monkeypatch):
    monkeypatch.setattr(server, "is_this_computer", lambda host: False)
    studio('allow_remote = ["stub", "stab"]')


def test_a_request_has_the_schema_the_options_and_the_key(studio, stub):
    studio('think = "low"\noptions = { num_predict = 900, top_p = 0.5 }\nanswers = { prefill = "{" }')
    assert ask_once("studio/stub").warning is None
    [request] = stub.requests
    assert request.pop("response_format")["json_schema"]["schema"]["type"] == "object"
    assert [message["role"] for message in request.pop("messages")] == ["user", "assistant"]
    sampling = {"temperature": 0, "seed": 0, "top_p": 0.5, "reasoning_effort": "low"}
    assert request == {"model": "stub", "max_tokens": 900, "stream": False, **sampling}
    assert set(stub.logins) == {f"Bearer {KEY}"}


def test_a_key_goes_only_to_its_own_server(studio, stub, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.delenv("OLLAMA_API_KEY", raising=False)
    assert ask_once("maker/stub").warning is None
    assert (stub.requests[0]["model"], set(stub.logins)) == ("maker/stub", {None})


@pytest.mark.parametrize("status", [400, 401, 402, 403, 418, 500])
def test_a_key_that_the_server_repeats_is_not_shown_or_logged(studio, stub, caplog, status):
    stub.answers = error(status, f"No good: {KEY}")
    with caplog.at_level(logging.DEBUG):
        warning = ask_once("studio/stub").warning
    assert KEY not in warning + caplog.text + repr(load_profiles("studio/stub"))


@pytest.mark.parametrize(
    "line", [f'api_key = "{KEY}"', f'key_variable = "{KEY}"', f'answers.host = "http://me:{KEY}@localhost"']
)
def test_a_key_in_the_settings_is_refused_and_not_repeated(settings, line):
    settings(f'[llm.studio]\nhost = "localhost"\n{line}')
    with pytest.raises(BadInputError, match="a key does not belong in this file") as raised:
        load_profiles("studio/stub")
    assert KEY not in str(raised.value)


@pytest.mark.parametrize(("value", "cause"), [("", "key is missing (set STUDIO_KEY"), ("a\nb", "characters")])
def test_a_key_that_cannot_be_sent_is_named(studio, stub, monkeypatch, value, cause):
    monkeypatch.setenv("STUDIO_KEY", value)
    assert cause in ask_once("studio/stub").warning
    assert stub.logins == []


@pytest.mark.parametrize("reply", [error(401, "No."), error(400, "API key not valid.")])
def test_a_wrong_key_is_named_and_tried_once(provider, stub, reply):
    stub.answers = reply
    asked = ask_once("studio/stub", ask_once("studio/stub"))
    assert "the key is wrong: the server refused the one in STUDIO_KEY" in asked.warning
    assert len(stub.requests) == 1


def test_a_wrong_address_is_named(studio, stub, settings):
    studio(host=closed_port())
    assert "cannot be reached" in ask_once("studio/stub").warning
    studio(host=f"{stub.host}/v2")
    assert "the address is wrong: there is no OpenAI-compatible API" in ask_once("studio/stub").warning
    assert list_models()[1].problem.startswith("The address is wrong")


@pytest.mark.parametrize("reply", [Raw(404), Raw(200, '{"error": "Unexpected endpoint"}')])
def test_a_server_that_is_not_ollama_is_not_told_to_pull(stub, reply):
    stub.show = stub.answers = stub.lists["/api/tags"] = reply
    assert f"the server at http://{stub.host} is not Ollama" in ask_once("stub").warning


def test_a_model_that_ollama_lacks_is_named(stub):
    stub.show = Raw(404)
    assert "ollama pull absent" in ask_once("absent").warning


def test_a_local_server_is_not_asked_for_a_model_that_it_does_not_list(studio, stub):
    assert "name is wrong: the server has no such model (try studio/stub)" in ask_once("studio/stab").warning
    assert stub.requests == []


@pytest.mark.parametrize("status", [400, 404])
def test_a_provider_decides_which_names_it_takes(provider, stub, status):
    assert ask_once("studio/stab").warning is None
    stub.answers = error(status, "It does not exist.")
    assert "the model's name is wrong" in ask_once("studio/stab").warning
    assert "(It does not exist.)" in ask_once("studio/stub").warning


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (completion("{", "length"), "cut off (raise num_predict)"),
        (Raw(200, '{"choices": [{"message": {"content": null, "reasoning": "Hm"}}]}'), "set think = false"),
        (Raw(200, '{"choices": []}'), "not a model's reply"),
        (error(400, "It exceeds the context size."), "lower num_ctx"),
        (Raw(429, '{"error": {"code": "insufficient_quota"}}'), "no credit left"),
        (error(429, "Come back tomorrow.", **{"Retry-After": "86400"}), "429 (Come back tomorrow.)"),
    ],
)
def test_a_failure_that_waiting_would_not_mend_is_not_repeated(studio, stub, reply, cause):
    stub.answers = reply
    assert cause in ask_once("studio/stub").warning
    assert len(stub.requests) == 1


def test_fields_that_a_server_refuses_are_left_out_from_then_on(studio, stub):
    refusals = ["Use 'max_completion_tokens' instead.", "'temperature' must be 1.", "No response_format."]
    stub.every_chat = in_turn(*(error(400, message) for message in refusals), {})
    assert ask_once("studio/stub", ask_once("studio/stub")).warning is None
    assert len(stub.requests) == 5
    assert stub.requests[-1].keys() == {"model", "messages", "stream", "seed", "max_completion_tokens"}


@pytest.mark.parametrize("model", ["stub", "studio/stub"])
def test_a_busy_server_is_given_longer_each_time_or_as_long_as_it_asks(studio, stub, monkeypatch, model):
    waits = []
    stop = threading.Event()
    monkeypatch.setattr(stop, "wait", waits.append)
    monkeypatch.setattr(client, "FIRST_WAIT_SECONDS", 1)
    monkeypatch.setattr(client, "time", SimpleNamespace(monotonic=lambda: sum(waits)))
    monkeypatch.setattr(client, "random", SimpleNamespace(uniform=min))
    stub.answers = in_turn(Raw(503), Raw(429), Raw(429, headers={"Retry-After": "30"}), Raw(500), {})
    asked = ask_once(model, Consultation(stop=stop))
    assert (asked.calls, asked.failures, waits) == (1, 0, [0, 1, 2, 30, 8])


def test_a_server_that_goes_away_during_a_run_is_waited_for(studio, monkeypatch):
    waits, stop = [], threading.Event()
    monkeypatch.setattr(stop, "wait", waits.append)
    with Stub() as leaving:
        studio("retries = 2", host=leaving.host)
        asked = ask_once("studio/stub", Consultation(stop=stop))
    assert "cannot be reached" in ask_once("studio/stub", asked).warning
    assert len(waits) == 1 + 3


def test_retries_are_limited(studio, stub):
    studio("retries = 2")
    stub.answers = Raw(503)
    assert (ask_once("studio/stub").failures, len(stub.requests)) == (1, 3)


def test_tokens_are_counted_for_a_bad_reply_too_and_estimated_if_the_server_gives_none(stub):
    stub.answers = in_turn(chat("No.", prompt_eval_count=100, eval_count=10), '{"a": 1}')
    asked = ask_once("stub", ask_once("stub"))
    assert (asked.failures, asked.prompt_tokens, asked.reply_tokens) == (1, 103, 12)


@pytest.mark.parametrize(
    ("host", "is_ollama", "url"),
    [
        ("localhost", True, "http://localhost:11434"),
        (":8000", True, "http://127.0.0.1:8000"),
        ("localhost:80", True, "http://localhost"),
        ("https://localhost/ollama", True, "https://localhost/ollama"),
        ("localhost:1234/", False, "http://localhost:1234/v1"),
        ("https://localhost/api/v1/chat/completions", False, "https://localhost/api/v1"),
        ("localhost:99999", False, "None"),
    ],
)
def test_the_forms_of_an_address(host, is_ollama, url):
    assert str(server.parse_host(host, is_ollama=is_ollama)) == url
