"""Jobs and cached model replies. Neither is a revision, and both are deleted with their story."""

import json
import socket
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

import psutil

from kg.graph import nodes
from kg.graph.rows import Row, uid
from kg.graph.store import Record, Store, Transaction
from kg.graph.stories import StoryKey
from kg.model.ids import random_id
from kg.model.jobs import Job, JobStage, JobStatus

# A running job with no heartbeat for longer than this counts as interrupted.
_LEASE_SECONDS = 60
_COUNTS = ("done", "total", "calls", "failures", "refused", "findings", "prompt_tokens", "reply_tokens")
# A process's start time moves a little when the clock is set.
_CLOCK_DRIFT_SECONDS = 5


@dataclass(frozen=True, slots=True)
class StoredJob:
    job: Job
    # The run that last claimed it.
    run: str | None


class JobRecords:
    def __init__(self, store: Store, story: StoryKey) -> None:
        self._store = store
        self._story = story

    def all(self) -> list[StoredJob]:
        """The newest first."""
        rows = self._store.read("jobs/all", story=self._story.id)
        return [StoredJob(self._job(row), row["job"].get("run")) for row in rows]

    def create(self, model: str, stages: Sequence[JobStage]) -> str:
        """Its status is interrupted until a run claims it."""
        key = random_id("j")
        row = Row(
            nodes.Job,
            id=key,
            name=f"Job with {model}",
            model=model,
            status=JobStatus.INTERRUPTED.value,
            stages=[stage.value for stage in stages],
            stage=stages[0].value,
            started=datetime.now(UTC),
        ).deflate(self._story.id)
        self._store.write(lambda tx: tx.run("jobs/create", uid=self._story.uid, row=row))
        return key

    def claim(self, seen: StoredJob, *, alone: bool) -> str | None:
        """A new run's id, or None if another run has claimed the job since it was `seen`.

        With `alone`, also None if any job of the story is running.
        """
        run, process = random_id("run"), psutil.Process()
        values = dict.fromkeys(_COUNTS, 0) | {
            "run": run,
            "process": json.dumps([socket.gethostname(), process.pid, process.create_time()]),
            "status": JobStatus.RUNNING.value,
            "warning": None,
        }

        def work(tx: Transaction) -> bool:
            if alone:
                # The story's lock, so that two workers cannot each find the other idle.
                tx.run("story/await_commit", uid=self._story.uid)
                jobs = map(self._job, tx.run("jobs/all", story=self._story.id))
                if any(job.status is JobStatus.RUNNING for job in jobs):
                    return False
            return self._change(tx, seen.job.id, values, lambda now: now["run"] == seen.run)

        return run if self._store.write(work) else None

    def report(self, job: str, run: str, **values: object) -> bool:
        """False, with nothing written, once the job is cancelled, deleted or another run's."""
        return self._update(job, values, lambda now: now == {"run": run, "status": JobStatus.RUNNING})

    def cancel(self, job: str) -> None:
        """One that is done stays done."""
        self._update(job, {"status": JobStatus.CANCELLED.value}, lambda now: now["status"] != JobStatus.DONE)

    def _update(self, job: str, values: Mapping[str, object], allowed: Callable[[Record], bool]) -> bool:
        return self._store.write(lambda tx: self._change(tx, job, values, allowed))

    def _change(
        self, tx: Transaction, job: str, values: Mapping[str, object], allowed: Callable[[Record], bool]
    ) -> bool:
        key = uid(self._story.id, "Job", job)
        rows = tx.run("jobs/lock", uid=key)
        if not rows or not allowed(rows[0]):
            return False
        tx.run("jobs/update", uid=key, values=values)
        return True

    def _job(self, row: Record) -> Job:
        stored = nodes.Job.inflate(row["job"])
        status = JobStatus(stored.status)
        if status is JobStatus.RUNNING and (
            row["silent_seconds"] > _LEASE_SECONDS or _has_died(*stored.process)
        ):
            status = JobStatus.INTERRUPTED
        return Job(
            id=stored.key,
            story=self._story.name,
            model=stored.model,
            status=status,
            stages=tuple(map(JobStage, stored.stages)),
            stage=JobStage(stored.stage),
            warning=stored.warning,
            started=stored.started,
            **{name: getattr(stored, name) or 0 for name in _COUNTS},
        )


def _has_died(computer: str, pid: int, started: float) -> bool:
    """On this computer there is no need to wait for the lease to run out."""
    if computer != socket.gethostname():
        return False
    try:
        process = psutil.Process(pid)
        is_another = abs(process.create_time() - started) > _CLOCK_DRIFT_SECONDS
        return is_another or process.status() == psutil.STATUS_ZOMBIE
    except psutil.Error as error:
        return isinstance(error, psutil.NoSuchProcess)


class StoredReplies:
    def __init__(self, store: Store, story: StoryKey) -> None:
        self._store = store
        self._story = story

    def get(self, key: str) -> str | None:
        rows = self._store.read("jobs/reply", uid=uid(self._story.id, "Reply", key))
        return rows[0]["text"] if rows else None

    def keep(self, key: str, reply: str) -> None:
        row = Row(nodes.Reply, id=key, name="Model's reply", text=reply).deflate(self._story.id)
        self._store.write(lambda tx: tx.run("jobs/keep_reply", uid=self._story.uid, row=row))
