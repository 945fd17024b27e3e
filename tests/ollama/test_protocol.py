"""Against a real Ollama: `make test-ollama`. They test the protocol and our guards, not the model."""

import httpx
import ollama
import pytest

from kg.judges.llm.answers import AnswerReply
from kg.judges.llm.consultation import Consultation
from kg.judges.llm.continuity import ContinuityReply
from kg.judges.llm.entities import EntityReply
from kg.judges.llm.facts import FactsReply
from kg.judges.llm.fitting import passages
from kg.judges.llm.scene_prompt import SceneReply
from kg.judges.llm.settings import load_profiles
from tests.ollama.real_servers import MODEL
from tests.ollama.samples import NEAR_NAMES, OPEN_FACTS, manuscript, opening_of_reply, scene, with_facts

pytestmark = pytest.mark.ollama


@pytest.fixture(autouse=True)
def configure(ollama_host, settings):
    def configure(more="", reply_tokens=100):
        options = f"num_ctx = 2400, num_predict = {reply_tokens}, num_thread = 1"
        settings(f'[ollama]\nhost = "{ollama_host}"\noptions = {{ {options} }}\n{more}')

    configure()
    return configure


def ask(task, kind, model=MODEL, **fields):
    """The warning, which is None if the reply was valid."""
    asked, profile = Consultation(), load_profiles(model).by_task[task]
    asked.ask(profile, task, profile.prompt(**fields), kind, lambda reply: reply)
    return asked.warning


def test_a_reply_keeps_to_its_schema_after_a_prefill(configure):
    configure('[ollama.entities]\nprefill = "Here is the JSON:"\nthink = false')
    warning = ask("entities", EntityReply, entry="Name: Tam", candidates="Id: c1\nName: Tamsin")
    # Whether a model this small rambles on to its limit differs between processors.
    assert warning is None or "cut off" in warning


def test_a_reply_that_is_cut_off_is_a_failure(configure):
    configure(reply_tokens=3)
    assert "cut off" in ask("facts", FactsReply)


def test_a_model_that_ollama_forwards_is_sent_nothing(ollama_host, stub):
    forwarded = {"model": "mine", "from": "big", "remote_host": f"http://{stub.host}", "stream": False}
    httpx.post(f"http://{ollama_host}/api/create", json=forwarded, trust_env=False).raise_for_status()
    # This Ollama has its cloud switched off, and so refuses to describe the model. That too stops the call.
    assert "remote model details are unavailable" in ask("facts", FactsReply, model="mine")
    assert stub.requests == []


def test_ollama_can_be_used_through_its_openai_api(ollama_host, settings):
    settings(f'[llm.local]\nhost = "{ollama_host}"\noptions = {{ num_predict = 3 }}')
    assert "cut off" in ask("facts", FactsReply, model=f"local/{MODEL}")


def test_a_missing_model_is_named():
    assert "ollama pull absent" in ask("facts", FactsReply, model="absent")


def test_the_longest_prompt_fits_by_the_servers_own_count(configure, ollama_host):
    configure("continuity.options.num_predict = 1400")
    profile = load_profiles(MODEL).by_task["continuity"]
    prompt = profile.prompt(story=passages(" ".join([scene("net")] * 200), profile.room())[0])
    with ollama.Client(ollama_host, trust_env=False) as client:
        options = {**profile.options, "num_predict": 1}
        reply = client.chat(MODEL, [{"role": "user", "content": prompt}], options=options)
    assert 500 < reply.prompt_eval_count <= profile.context_tokens - profile.reply_tokens


# The scene prompt comes last, so that Ollama still has its start cached for the next test.
@pytest.mark.parametrize(
    ("task", "kind"),
    [
        ("facts", FactsReply),
        ("answers", AnswerReply),
        ("continuity", ContinuityReply),
        ("scenes", SceneReply),
    ],
)
def test_the_real_prompts_are_answered_within_their_schemas(configure, task, kind):
    configure(reply_tokens=8)
    assert opening_of_reply(MODEL, task, kind).startswith(f'{{"{next(iter(kind.model_fields))}":')


def test_whatever_the_model_says_the_story_stays_sound(configure, library, story_name, read):
    configure("scenes.options.num_predict = 200", reply_tokens=40)
    facts = ["has red hair", "has black hair", *OPEN_FACTS[:2]]
    read(manuscript(["net"]), llm=None)
    read(with_facts(["Igor"], facts) | {"entities": [{"name": "Igor"}, *NEAR_NAMES["entities"]]}, llm=None)
    story = library.story(story_name)
    job = story.jobs.start(MODEL)
    assert job.status in ("done", "incomplete")
    assert job.calls >= 4
    view = story.view()
    assert all(cited.quote in scene("net") for fact in view.facts() for cited in fact.evidence)
    assert {"has red hair", "has black hair"} <= {fact.text for fact in view.facts("Igor")}
    plain, worded = view.ask("Who is Igor?"), view.ask("Who is Igor?", llm=MODEL)
    assert worded.text.endswith(plain.text)
