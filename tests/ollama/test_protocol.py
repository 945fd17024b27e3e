"""Against a real Ollama: `make test-ollama`. They test the protocol and our guards, not the model."""

import httpx
import ollama
import pytest

from kg.judges.ollama.answers import AnswerReply
from kg.judges.ollama.consultation import Consultation
from kg.judges.ollama.entities import EntityReply
from kg.judges.ollama.facts import FactsReply
from kg.judges.ollama.fitting import passages
from kg.judges.ollama.scenes import SceneReply
from kg.judges.ollama.settings import load_profiles
from tests.ollama.real_server import MODEL, real_ollama
from tests.ollama.samples import NEAR_NAMES, OPEN_FACTS, manuscript, scene, with_facts

pytestmark = pytest.mark.ollama


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    with real_ollama(tmp_path_factory.mktemp("ollama")) as started:
        yield started


@pytest.fixture(autouse=True)
def configure(host, settings):
    def configure(more="", reply_tokens=400):
        options = f"num_ctx = 1400, num_predict = {reply_tokens}, num_thread = 1"
        settings(f'[ollama]\nhost = "{host}"\noptions = {{ {options} }}\n{more}')

    configure()
    return configure


def ask(task, kind, model=MODEL, **fields):
    """The warning, which is None if the reply was valid."""
    asked, profile = Consultation(), load_profiles(model).by_task[task]
    asked.ask(profile, task, profile.prompt(**fields), kind, lambda reply: reply)
    return asked.warning


def test_replies_keep_to_each_tasks_schema_with_or_without_a_prefill(configure):
    configure('[ollama.answers]\nprefill = "Here is the JSON:"\nthink = false')
    warnings = [
        ask("scenes", SceneReply, names="Igor", passage="Igor had red hair."),
        ask("entities", EntityReply, entry="Name: Tam", candidates="Id: c1\nName: Tamsin"),
        ask("facts", FactsReply, subject="Igor", pairs='1. "is tall" / "is short"'),
        ask("answers", AnswerReply, evidence="[1] Igor has red hair", question="Who has red hair?"),
    ]
    # Whether a model this small rambles on to its limit differs between processors.
    assert all("cut off" in warning for warning in warnings if warning)
    assert warnings.count(None) >= 2


def test_a_reply_that_is_cut_off_is_a_failure(configure):
    configure(reply_tokens=3)
    assert "cut off" in ask("facts", FactsReply)


def test_a_model_that_ollama_forwards_is_sent_nothing(host, stub):
    forwarded = {"model": "mine", "from": "big", "remote_host": f"http://{stub.host}", "stream": False}
    httpx.post(f"http://{host}/api/create", json=forwarded, trust_env=False).raise_for_status()
    # This Ollama has its cloud switched off, and so refuses to describe the model. That too stops the call.
    assert "remote model details are unavailable" in ask("facts", FactsReply, model="mine")
    assert stub.requests == []


def test_a_missing_model_is_named():
    assert "ollama pull absent" in ask("facts", FactsReply, model="absent")


def test_the_longest_prompt_fits_by_the_servers_own_count(host):
    profile = load_profiles(MODEL).by_task["scenes"]
    prompt = profile.prompt(passage=passages(" ".join([scene("net")] * 200), profile.room())[0])
    with ollama.Client(host, trust_env=False) as client:
        options = {**profile.options, "num_predict": 1}
        reply = client.chat(MODEL, [{"role": "user", "content": prompt}], options=options)
    assert 500 < reply.prompt_eval_count <= profile.context_tokens - profile.reply_tokens


def test_whatever_the_model_says_the_story_stays_sound(library, story_name, read):
    facts = ["has red hair", "has black hair", *OPEN_FACTS[:2]]
    read(manuscript(["net"]), llm=None)
    read(with_facts(["Igor"], facts) | {"entities": [{"name": "Igor"}, *NEAR_NAMES["entities"]]}, llm=None)
    story = library.story(story_name)
    job = story.jobs.start(MODEL)
    assert job.status in ("done", "incomplete")
    assert job.calls >= 3
    view = story.view()
    assert all(cited.quote in scene("net") for fact in view.facts() for cited in fact.evidence)
    assert {"has red hair", "has black hair"} <= {fact.text for fact in view.facts("Igor")}
    plain, worded = view.ask("Who is Igor?"), view.ask("Who is Igor?", llm=MODEL)
    assert worded.text.endswith(plain.text)
    assert bool(worded.worded_by) != bool(worded.warning)
