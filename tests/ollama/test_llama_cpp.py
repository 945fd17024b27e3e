"""Against a real llama.cpp server: `make test-ollama`. They test OpenAI's protocol, not the model."""

from typing import Literal

import pytest

from kg.judges.llm.answers import AnswerReply
from kg.judges.llm.catalogue import list_models
from kg.judges.llm.consultation import Consultation, ModelReply
from kg.judges.llm.continuity import ContinuityReply
from kg.judges.llm.scene_prompt import SceneReply
from kg.judges.llm.settings import load_profiles
from tests.ollama.real_servers import MODEL, real_llama_cpp
from tests.ollama.samples import ask_once, manuscript, opening_of_reply, scene

pytestmark = pytest.mark.ollama

KEY = "sk-test-0123456789"
NAME = f"llama/{MODEL}"


class Colour(ModelReply):
    colour: Literal["red", "green"]


@pytest.fixture(scope="module")
def host(ollama_host, tmp_path_factory):
    with real_llama_cpp(tmp_path_factory.mktemp("llama"), ollama_host, KEY) as started:
        yield started


@pytest.fixture(autouse=True)
def configure(host, settings, monkeypatch):
    monkeypatch.setenv("LLAMA_KEY", KEY)

    def configure(path="", reply_tokens=40, more='key_variable = "LLAMA_KEY"'):
        options = f"options = {{ num_predict = {reply_tokens} }}"
        settings(f'[llm.llama]\nhost = "{host}{path}"\nparallel = 2\n{options}\n{more}')

    configure()
    return configure


def ask(prompt, kind):
    asked = Consultation()
    return asked.ask(load_profiles(NAME).by_task["answers"], "it", prompt, kind, lambda reply: reply), asked


def test_a_reply_keeps_to_its_schema_and_the_server_counts_the_tokens():
    reply, asked = ask("Igor has red hair. What colour is it?", Colour)
    assert isinstance(reply, Colour), asked.warning
    assert 12 < asked.prompt_tokens < 60
    assert 3 < asked.reply_tokens < 40


def test_the_real_prompts_are_answered_within_their_schemas(configure):
    configure(reply_tokens=8)
    assert opening_of_reply(NAME, "scenes", SceneReply, passage=scene("net")).startswith('{"summary":')
    assert opening_of_reply(NAME, "continuity", ContinuityReply, story=scene("net")).startswith('{"slips":')


def test_a_reply_that_is_cut_off_is_a_failure(configure):
    configure(reply_tokens=3)
    assert "cut off" in ask("Who is Igor?", AnswerReply)[1].warning


def test_a_prompt_that_is_too_long_for_the_server_is_named():
    assert "lower num_ctx" in ask("Igor, " * 2000, Colour)[1].warning


def test_a_wrong_or_missing_key_is_named(configure, monkeypatch):
    monkeypatch.setenv("LLAMA_KEY", "another")
    assert "the key is wrong" in ask_once(NAME).warning
    configure(more="")
    assert "the server needs a key" in ask_once(NAME).warning


def test_a_wrong_model_name_is_named():
    assert list_models()[1].models == (NAME,)
    assert f"no such model (try {NAME})" in ask_once("llama/absent").warning


def test_a_wrong_address_is_named(configure, host, settings):
    configure(path="/v2")
    assert "the address is wrong" in ask_once(NAME).warning
    settings(f'[ollama]\nhost = "{host}"\nkey_variable = "LLAMA_KEY"')
    assert "is not Ollama" in ask_once(MODEL).warning


def test_a_job_runs_in_parallel_and_counts_its_tokens(configure, cypher, load, tmp_path):
    (tmp_path / "short.txt").write_text("List what this passage of a novel says about $names.\n\n$passage")
    # n_predict is llama.cpp's own limit. A num_predict this low would split each scene into many passages.
    brief = 'scenes = { template = "short.txt", options = { num_predict = 2048, n_predict = 8 } }'
    configure(more=f'key_variable = "LLAMA_KEY"\n{brief}')
    story = load(manuscript(["net", "cart"]))
    [estimate] = story.jobs.estimate(NAME, stages=["scenes"])
    job = story.jobs.start(NAME, stages=["scenes"])
    assert job.calls == estimate.calls == 2
    assert job.reply_tokens <= 2 * 8
    assert job.warning is None or "cut off" in job.warning
    assert job.prompt_tokens == pytest.approx(estimate.prompt_tokens, rel=0.5)
    assert KEY not in str(cypher("MATCH (job:Job {id: $id}) RETURN job", id=job.id))
