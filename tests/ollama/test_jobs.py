"""Resuming, cancelling and claiming, from Python, the command line and GraphQL."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pytest
from starlette.testclient import TestClient
from typer.testing import CliRunner

import kg
from kg.api.app import create_app
from kg.cli.app import app
from kg.graph.jobs import JobRecords
from kg.graph.store import Store
from kg.graph.stories import require_story
from kg.model.errors import ConflictError, NotFoundError
from kg.model.jobs import JobStage
from tests.ollama.samples import THINGS, manuscript, model_facts
from tests.ollama.stub import HANG, PATIENCE_SECONDS, Raw, citing, completion, mendings, passage_of

EXAMPLES = (Path(__file__).parents[2] / "graphql" / "jobs.graphql").read_text(encoding="utf-8")
ALL_MENDED = sorted(f"mended the {thing}" for thing in THINGS)


def on_scene_3(fault):
    return lambda prompt: fault if THINGS[2] in passage_of(prompt) else mendings(prompt)


def times_sent(stub):
    return [
        sum(f"mended the {thing}" in passage_of(prompt) for prompt in stub.prompts("scenes"))
        for thing in THINGS
    ]


def await_threads():
    for thread in threading.enumerate():
        if thread.name == "kg-job":
            thread.join(PATIENCE_SECONDS)
            assert not thread.is_alive()


@pytest.fixture
def story(load):
    return load(manuscript())


@pytest.fixture
def stuck(story, stub):
    """A job that is waiting for the reply on scene 3."""
    stub.scenes = on_scene_3(HANG)
    job = story.jobs.start("stub", wait=False)
    assert stub.hanging.wait(PATIENCE_SECONDS)
    stub.scenes = mendings
    yield job
    stub.closing.set()
    await_threads()


@pytest.mark.parametrize("fault", [Raw(429), '{"statements": [{"entity": "Ig'])
def test_a_failure_is_named_and_resuming_does_only_what_is_left(story, stub, fault):
    stub.scenes = on_scene_3(fault)
    job = story.jobs.start("stub", stages=["scenes"])
    assert (job.status, job.calls, job.failures, len(model_facts(story))) == ("incomplete", 5, 1, 4)
    assert job.warning.startswith("1 of 5 model calls failed. Asking stub about scene 3 of 5: ")
    stub.scenes = mendings
    resumed = story.jobs.resume()
    assert (resumed.id, resumed.status, resumed.calls, resumed.warning) == (job.id, "done", 1, None)
    assert model_facts(story) == ALL_MENDED


def test_another_server_reads_in_parallel_and_counts_tokens_before_and_after(story, stub, settings):
    settings(f'[llm.studio]\nhost = "{stub.host}"\nparallel = 3')
    [estimate] = story.jobs.estimate("studio/stub", stages=["scenes"])
    assert (estimate.model, estimate.calls, stub.logins) == ("studio/stub", 5, [])
    three_at_once = threading.Barrier(3, timeout=PATIENCE_SECONDS)

    def reply(prompt):
        if len(stub.requests) <= 3:
            three_at_once.wait()
        return completion(mendings(prompt), usage={"prompt_tokens": 300, "completion_tokens": 20})

    stub.scenes = reply
    job = story.jobs.start("studio/stub", stages=["scenes"])
    assert (job.status, job.model, job.prompt_tokens, job.reply_tokens) == ("done", "studio/stub", 1500, 100)
    assert model_facts(story) == ALL_MENDED
    assert estimate.prompt_tokens == pytest.approx(sum(map(len, stub.prompts())) / 4, rel=0.1)
    assert story.jobs.estimate("studio/stub", stages=["scenes"])[0].calls == 0


def test_a_killed_job_resumes_without_repeating_an_answered_call(story, stub):
    stub.scenes = on_scene_3(HANG)
    command = [sys.executable, "-m", "kg", "jobs", "start", "--llm", "stub", "--story", story.name]
    with subprocess.Popen(command) as process:
        try:
            assert stub.hanging.wait(PATIENCE_SECONDS)
            with pytest.raises(ConflictError, match="is running"):
                story.jobs.resume()
        finally:
            process.kill()
    job = story.jobs.get()
    assert (job.status, job.stage, job.done, job.total) == ("interrupted", "scenes", 2, 5)
    stub.scenes = mendings
    assert story.jobs.resume().status == "done"
    assert (times_sent(stub), model_facts(story)) == ([1, 1, 2, 1, 1], ALL_MENDED)


def test_cancelling_ends_the_call_in_flight_and_changes_nothing(story, stub, stuck):
    assert story.jobs.cancel(stuck.id).status == "cancelled"
    await_threads()
    assert (times_sent(stub), len(story.history())) == ([1, 1, 1, 0, 0], 1)
    assert story.jobs.resume().status == "done"
    assert times_sent(stub) == [1, 1, 2, 1, 1]
    assert story.jobs.cancel().status == "done"


def test_an_edit_made_meanwhile_survives(story, stub, stuck):
    story.add(kg.FactEntry(entity="Wenna", text="is left-handed"))
    stub.closing.set()
    await_threads()
    assert "is left-handed" in [fact.text for fact in story.view().facts("Wenna")]
    assert model_facts(story) == ALL_MENDED


def test_deleting_the_story_ends_its_job_and_leaves_no_replies(library, cypher, story, stuck):
    [found] = cypher("MATCH (job:Job {id: $id}) RETURN job.story AS story", id=stuck.id)
    library.delete(story.name)
    await_threads()
    assert cypher("MATCH (node:Loregraph {story: $story}) RETURN node", **found) == []


def test_one_of_many_claims_wins_and_a_silent_run_loses_its_job(database, cypher, story):
    store = Store(database)
    records = JobRecords(store, require_story(store, story.name))
    key = records.create("stub", list(JobStage))
    with ThreadPoolExecutor(8) as threads:
        [first] = filter(None, threads.map(partial(records.claim, alone=False), records.all() * 8))
    assert story.jobs.get().status == "running"
    cypher("MATCH (job:Job {id: $id}) SET job.beat = datetime() - duration('PT2M')", id=key)
    assert story.jobs.get().status == "interrupted"
    second = records.claim(records.all()[0], alone=False)
    assert (records.report(key, first), records.report(key, second)) == (False, True)
    store.close()


def test_of_jobs_that_workers_start_at_once_only_one_runs(library, story):
    records = JobRecords(library._store, require_story(library._store, story.name))
    for _ in range(6):
        records.create("stub", list(JobStage))
    with ThreadPoolExecutor(6) as threads:
        claims = list(threads.map(partial(records.claim, alone=True), records.all()))
    assert len(list(filter(None, claims))) == 1


def test_an_unknown_job_is_named(story):
    with pytest.raises(NotFoundError, match='has no job "j-1"'):
        story.jobs.resume("j-1")


def test_the_commands(story_name, stub, tmp_path):
    def kg_(*arguments):
        result = CliRunner().invoke(app, [*arguments, "--story", story_name])
        assert result.exit_code == 0, result.exception
        return result

    (tmp_path / "draft.md").write_text(manuscript())
    stub.scenes = on_scene_3(Raw(429))
    imported = kg_("import", str(tmp_path / "draft.md"), "--llm", "stub")
    assert "1 failure" in imported.stdout
    assert "tokens to send" in imported.stderr
    assert "tokens sent" in imported.stdout
    assert imported.stderr.count("answered 429") == 1
    assert "incomplete" in kg_("jobs").stdout
    assert "is cancelled" in kg_("jobs", "cancel").stdout
    for command in (["resume"], ["start", "--llm", "stub", "--json"]):
        assert CliRunner().invoke(app, ["jobs", *command, "--story", story_name]).exit_code == 1
    stub.scenes = mendings
    assert "0 failures" in kg_("jobs", "resume").stdout
    assert "stub: 0 model calls" in kg_("scan", "--llm", "stub").stdout
    stub.answers = citing("mended the net", "Igor is a mender.")
    assert "Igor is a mender." in kg_("ask", "Who is Igor?", "--llm", "stub").stdout.splitlines()[0]
    assert CliRunner().invoke(app, ["jobs", "models"]).stdout == "stub:latest\n"
    assert "Nothing was sent" in kg_("jobs", "start", "--llm", "other", "--dry-run").stdout


def test_the_graphql_examples(library, story, stub):
    def body(name):
        variables = {"story": story.name, "model": "stub", "question": "Who is Igor?"}
        return {"query": EXAMPLES, "operationName": name, "variables": variables}

    def run(name):
        answer = http.post("/graphql", json=body(name)).json()
        assert "errors" not in answer
        return next(iter(answer["data"].values()))

    stub.scenes = on_scene_3(HANG)
    with (
        TestClient(create_app(library), base_url="http://localhost") as http,
        http.websocket_connect("ws://localhost/graphql", ["graphql-transport-ws"]) as socket,
    ):
        assert run("Models") == [{"server": "ollama", "models": ["stub:latest"], "problem": None}]
        assert run("JobEstimate")[0]["calls"] == 5
        assert run("StartJob")["status"] == "RUNNING"
        assert stub.hanging.wait(PATIENCE_SECONDS)
        socket.send_json({"type": "connection_init"})
        socket.receive_json()
        socket.send_json({"type": "subscribe", "id": "1", "payload": body("JobProgress")})
        progress = socket.receive_json()["payload"]["data"]["jobProgress"]
        assert (progress["status"], progress["done"], progress["total"]) == ("RUNNING", 2, 5)
        assert run("CancelJob")["status"] == "CANCELLED"
        assert socket.receive_json()["payload"]["data"]["jobProgress"]["status"] == "CANCELLED"
        assert socket.receive_json()["type"] == "complete"

        stub.scenes = mendings
        run("ResumeJob")
        await_threads()
        assert [job["status"] for job in run("Jobs")] == ["DONE"]
        stub.answers = citing("mended the net", "Igor is a mender.")
        assert run("WordedAnswer")["wordedBy"] == "stub"
