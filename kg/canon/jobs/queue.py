"""List, start, cancel and resume a story's jobs."""

import threading
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from kg.canon.jobs import profiles_for
from kg.graph.jobs import JobRecords, StoredJob
from kg.graph.store import Store
from kg.graph.stories import require_story
from kg.model.errors import BadInputError, ConflictError, LoregraphError, NotFoundError
from kg.model.jobs import Job, JobStage, JobStatus, StageEstimate
from kg.model.progress import SILENT, Progress
from kg.model.text import listed

if TYPE_CHECKING:
    from kg.canon.jobs.run import JobRun
    from kg.canon.revisions.writing import Revision
    from kg.judges.llm.settings import Profiles


class Jobs:
    """A story's language-model jobs, from `Story.jobs`.

    Without `wait`, a job runs in a background thread, which ends with the process.
    """

    def __init__(self, store: Store, story: str, progress: Progress) -> None:
        self._store = store
        self._story = require_story(store, story)
        self._progress = progress
        self._records = JobRecords(store, self._story)

    def all(self) -> list[Job]:
        """The newest first."""
        return [stored.job for stored in self._records.all()]

    def get(self, job: str | None = None) -> Job:
        """Without an id, the newest."""
        return self._find(job).job

    def estimate(self, model: str, *, stages: Iterable[JobStage] = JobStage) -> list[StageEstimate]:
        """The calls and tokens that `start` would take. Nothing is sent."""
        from kg.canon.jobs.estimates import estimate_job

        profiles = profiles_for(model)
        return estimate_job(self._store, self._story.name, profiles, _in_order(stages), self._progress)

    def start(self, model: str, *, stages: Iterable[JobStage] = JobStage, wait: bool = True) -> Job:
        """Ask a language model whatever it has not been asked about the story as it stands."""
        profiles = profiles_for(model)
        self._require_idle()
        return self._launch(self._new_run(profiles, stages, wait), wait)

    def resume(self, job: str | None = None, *, wait: bool = True) -> Job:
        """Do what is left of a job, with the settings as they are now."""
        stored = self._find(job)
        if stored.job.status is JobStatus.DONE:
            raise ConflictError(f"Job {stored.job.id} is done. Start another: kg jobs start --llm MODEL")
        self._require_idle()
        return self._launch(self._claim(stored, profiles_for(stored.job.model), wait), wait)

    def cancel(self, job: str | None = None) -> Job:
        """Finished stages stay, as do the replies so far. The job may be running in any process."""
        key = self.get(job).id
        self._records.cancel(key)
        return self.get(key)

    def follow(
        self, revision: "Revision", profiles: "Profiles", stages: Iterable[JobStage] = JobStage
    ) -> tuple["Revision", Job]:
        """Run a job after an import or a scan. Returns the story as it then stands."""
        run = self._new_run(profiles, stages, wait=True, alone=False)
        run.finish(revision.bible)
        return run.revision or revision, self.get(run.job.id)

    def _new_run(
        self, profiles: "Profiles", stages: Iterable[JobStage], wait: bool, alone: bool = True
    ) -> "JobRun":
        key = self._records.create(profiles.model, _in_order(stages))
        return self._claim(self._find(key), profiles, wait, alone)

    def _require_idle(self) -> None:
        if running := next((job for job in self.all() if job.status is JobStatus.RUNNING), None):
            raise _busy(running)

    def _claim(self, stored: StoredJob, profiles: "Profiles", wait: bool, alone: bool = True) -> "JobRun":
        from kg.canon.jobs.run import JobRun

        claim = self._records.claim(stored, alone=alone)
        if claim is None:
            self._require_idle()
            raise _busy(stored.job)
        return JobRun(
            self._store, self._story, stored.job, claim, profiles, self._progress if wait else SILENT
        )

    def _launch(self, run: "JobRun", wait: bool) -> Job:
        if wait:
            run.finish()
        else:
            threading.Thread(target=_finish_in_background, args=[run], name="kg-job", daemon=True).start()
        return self.get(run.job.id)

    def _find(self, job: str | None) -> StoredJob:
        for stored in self._records.all():
            if job in (None, stored.job.id):
                return stored
        which = "no jobs" if job is None else f'no job "{job}"'
        raise NotFoundError(f'"{self._story.name}" has {which}. `kg jobs` lists them.')


def _in_order(stages: Iterable[JobStage]) -> list[JobStage]:
    wanted = set(stages)
    if not wanted or not wanted <= set(JobStage):
        raise BadInputError(f"A job needs one or more of the stages {listed(JobStage)}.")
    return [stage for stage in JobStage if stage in wanted]


def _busy(job: Job) -> ConflictError:
    return ConflictError(f'Job {job.id} is running on "{job.story}". Wait for it, or run `kg jobs cancel`.')


def _finish_in_background(run: "JobRun") -> None:
    with suppress(LoregraphError):  # The error is stored as the job's warning.
        run.finish()
