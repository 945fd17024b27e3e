"""What is made of each kind of reply. These need no database."""

import json
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg.judges.llm.brief import KnownName, SceneBrief
from kg.judges.llm.consultation import Consultation
from kg.judges.llm.entities import candidate_sets, compare_entities
from kg.judges.llm.facts import FactBatch, compare_facts, fact_batches
from kg.judges.llm.fitting import passages, size
from kg.judges.llm.scenes import read_scene
from kg.judges.llm.settings import load_profiles
from kg.model.likeness import EntityRecord
from kg.model.reading import Statement
from kg.model.vocabulary import EntityType
from tests.ollama.samples import scene
from tests.ollama.stub import HANG, TRICKLE, Raw, Stub, chat, closed_port, match, statement

GOOD = statement("Igor", "mended the net", "Igor mended the net")
WHOLE = json.dumps({"statements": [GOOD]})
NAMES = [KnownName(EntityType.CHARACTER, (name,)) for name in ("Igor", "Wenna")]
SMALL_CONTEXT = "[ollama.options]\nnum_ctx = 4096\nnum_predict = 1536"


@pytest.fixture
def asked():
    return Consultation()


def profile(task):
    return load_profiles("stub").by_task[task]


def found_in(asked, text=None):
    findings = read_scene(asked, profile("scenes"), "scene 1", SceneBrief(text or scene("net"), NAMES))
    return [said.text for finding in findings for said in finding.statements] if findings else None


def record(name, mentions=0, **more):
    return EntityRecord(name.lower(), EntityType.CHARACTER, (name,), mentions=mentions, **more)


def compared(asked, **more):
    pairs = [(record(name, 5, **more), record("Tam", **more)) for name in ("Tamsin", "Tamar")]
    [candidate_set] = candidate_sets(pairs)
    return compare_entities(asked, profile("entities"), candidate_set, {})


@pytest.mark.parametrize(
    "reply",
    [WHOLE, f"```json\n{WHOLE}\n```", f"Here you are: {WHOLE} Enjoy!", f"<think>{{hm}}</think>{WHOLE}"],
)
def test_wrapped_json_is_recovered(asked, stub, reply):
    stub.scenes = reply
    assert (found_in(asked), asked.failures) == (["mended the net"], 0)


@pytest.mark.parametrize("reply", [WHOLE, WHOLE.removeprefix('{"statements":')])
def test_a_reply_may_go_on_from_the_prefill(asked, stub, settings, reply):
    settings("""[ollama.scenes]\nprefill = '{"statements":'""")
    stub.scenes = reply
    assert found_in(asked) == ["mended the net"]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ("", "the reply was empty"),
        ("\ud800", "not a model's reply"),
        ("{}", "not the JSON that was asked for"),
        ("I would rather not.", "not the JSON that was asked for"),
        (WHOLE[:-9], "not the JSON that was asked for"),
        (chat(WHOLE[:-9], done_reason="length"), "cut off"),
        (chat(WHOLE, prompt_eval_count=8192), "the prompt filled the model's context"),
        (Raw(429), "Ollama answered 429 (too many requests)"),
        (Raw(500, "[]"), "Ollama answered 500"),
        (Raw(200, "<html>"), "not a model's reply"),
        (Raw(200, "[]"), "not a model's reply"),
        (Raw(200, "{", {"Content-Length": "50"}), "the connection failed"),
    ],
)
def test_a_failure_is_named_and_is_no_finding(asked, stub, reply, cause):
    stub.scenes = reply
    assert (found_in(asked), asked.calls, asked.failures) == (None, 1, 1)
    assert cause in asked.warning


@pytest.mark.parametrize("reply", [HANG, TRICKLE], ids=["silent", "trickling"])
def test_a_call_has_a_time_limit(asked, stub, settings, reply):
    settings("[ollama]\ncall_seconds = 0.2")
    stub.scenes = reply
    assert found_in(asked) is None
    assert "no reply came within 0.2 s" in asked.warning


def test_a_stage_has_a_time_limit(asked, stub, settings):
    settings("[ollama.scenes]\nstage_seconds = 0.2")
    stub.scenes = HANG
    assert [found_in(asked) for _ in range(3)] == [None] * 3
    assert asked.warning.startswith("1 of 1 model call failed, and 2 questions went unasked.")
    assert len(compared(asked)) == 2


def test_a_server_that_keeps_failing_is_given_up(asked, stub, settings):
    settings("[ollama]\nretries = 0")
    stub.scenes = Raw(503)
    assert [found_in(asked) for _ in range(5)] == [None] * 5
    assert len(stub.requests) == 3


def test_the_text_goes_only_to_the_host_that_was_named(asked, stub, monkeypatch):
    with Stub() as elsewhere:
        monkeypatch.setenv("http_proxy", f"http://{elsewhere.host}")
        monkeypatch.setenv("no_proxy", "")
        stub.scenes = Raw(307, headers={"Location": f"http://{elsewhere.host}/api/chat"})
        assert found_in(asked) is None
    assert (len(stub.requests), elsewhere.requests) == (1, [])


def test_a_server_that_is_down_is_tried_once(asked, settings):
    settings(f'[ollama]\nhost = "{closed_port()}"')
    assert (found_in(asked), found_in(asked), asked.calls) == (None, None, 1)
    assert "Ollama cannot be reached" in asked.warning


@pytest.mark.parametrize(
    "wrong",
    [
        {"entity": "Igor Gorodetsky"},
        {"holder": "Anton"},
        {"text": "is the son of Anton"},
        {"text": "Anton's son"},
        {"text": "is 40 years old"},
        {"text": " "},
        {"quote": "Igor repaired the net"},
        {"quote": "the"},
    ],
)
def test_what_is_not_in_the_scene_is_refused(asked, stub, wrong):
    stub.scenes = {"statements": [GOOD, statement("Wenna", "watched Igor", "Wenna watched him") | wrong]}
    assert (found_in(asked), asked.refused, asked.failures) == (["mended the net"], 1, 0)


def test_a_reply_that_is_all_refused_is_not_taken_for_no_facts(asked, stub):
    stub.scenes = {"statements": [GOOD | {"entity": "Igor Gorodetsky"}]}
    assert (found_in(asked), asked.failures) == (None, 1)


@pytest.mark.parametrize("text", ["Igor mended the net.", "Mended the net"])
def test_a_whole_sentence_loses_its_subject(asked, stub, text):
    stub.scenes = {"statements": [GOOD | {"text": text, "holder": "null"}]}
    assert found_in(asked) == ["mended the net"]


@pytest.mark.parametrize("gap", ["\n\n", " "])
def test_a_long_scene_is_read_from_first_paragraph_to_last(asked, stub, settings, gap):
    settings(SMALL_CONTEXT)
    text = gap.join([scene("net"), *["The rain fell on the grey water all day long."] * 800, scene("sail")])
    assert found_in(asked, text) == ["mended the net", "mended the sail"]
    assert max(map(size, stub.prompts())) <= 3 * (4096 - 1536)


@given(st.text("ab .\n語😀", max_size=300), st.integers(8, 60))
def test_passages_fit_and_lose_nothing(text, limit):
    found = passages(text, limit)
    assert all(size(passage) <= limit for passage in found)
    assert "".join("".join(found).split()) == "".join(text.split())


@pytest.mark.parametrize("key", ["new", "None", "NULL", None])
def test_words_for_no_match(asked, stub, key):
    stub.entities = match(key)
    assert [finding.same for finding in compared(asked)] == [False, False]


@pytest.mark.parametrize("key", ["c3", "tamsin", 1])
def test_an_id_that_was_not_offered_is_refused(asked, stub, key):
    stub.entities = match(key)
    assert (compared(asked), asked.failures) == ([], 1)


def test_an_unsure_match_settles_nothing(asked, stub):
    stub.entities = match("c1", certainty="low")
    assert compared(asked) == []


@pytest.mark.parametrize(("synopsis", "kept"), [("Tamar is called Tam.", True), ("Tam rules Karn.", False)])
def test_a_synopsis_may_bring_in_no_names(asked, stub, synopsis, kept):
    stub.entities = match("c2", synopsis=synopsis)
    [finding] = compared(asked)
    assert (finding.b.names, finding.same, finding.synopsis) == (("Tamar",), True, synopsis if kept else None)


def test_long_entries_are_cut_to_fit(asked, stub, settings):
    settings(SMALL_CONTEXT)
    assert len(compared(asked, facts=tuple(Statement(f"owns boat {n}") for n in range(2000)))) == 2
    assert size(stub.prompts()[0]) <= 3 * (4096 - 1536)


def test_only_clear_verdicts_on_offered_pairs_count(asked, stub):
    said = [(1, "compatible"), (2, "equivalent"), (2, "contradictory"), (0, "equivalent"), (9, "equivalent")]
    stub.facts = {
        "verdicts": [{"pair": n, "relation": r, "reason": "", "certainty": "high"} for n, r in said]
    }
    batch = FactBatch("Igor", [("a", "b"), ("c", "d"), ("e", "f")])
    assert [(found.a, found.b) for found in compare_facts(asked, profile("facts"), batch)] == [("a", "b")]
    assert asked.refused == 4


@pytest.mark.parametrize(("entities", "facts", "calls"), [(28, 5, 28), (1, 12, 2)])
def test_an_entity_takes_one_call_unless_its_pairs_overflow(asked, stub, entities, facts, calls):
    names = {f"e{n}": f"Keeper {n}" for n in range(entities)}
    pairs = {
        key: list(combinations([Statement(f"owns {key}-{n}") for n in range(facts)], 2)) for key in names
    }
    batches = fact_batches(profile("facts"), pairs, names)
    findings = [found for batch in batches for found in compare_facts(asked, profile("facts"), batch)]
    assert (len(findings), len(stub.requests)) == (sum(map(len, pairs.values())), calls)
