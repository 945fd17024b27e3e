"""One run of a job that has been claimed. Each stage is one revision."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial

from kg.canon.base.story_inputs import StoryInputs, load_decisions, load_inputs
from kg.canon.derive.bible import Bible, derive_story
from kg.canon.jobs.estimates import estimate_stage
from kg.canon.jobs.parallel import as_finished
from kg.canon.jobs.stages import STAGES, Question
from kg.canon.revisions.writing import Edit, Revision, revise
from kg.graph.jobs import JobRecords, StoredReplies
from kg.graph.store import Store
from kg.graph.stories import StoryKey, require_story
from kg.judges.llm.consultation import Consultation
from kg.judges.llm.errors import StoppedError
from kg.judges.llm.settings import Profiles
from kg.model.decisions import AnyFinding
from kg.model.errors import LoregraphError
from kg.model.jobs import Job, JobStage, JobStatus
from kg.model.progress import Progress
from kg.model.text import counted

_HEARTBEAT_SECONDS = 1


class JobRun:
    """Runs a job's stages in order, skipping questions that are settled or have a stored reply."""

    def __init__(
        self, store: Store, story: StoryKey, job: Job, claim: str, profiles: Profiles, progress: Progress
    ) -> None:
        self.job = job
        # The last revision that this run committed.
        self.revision: Revision | None = None
        self._store = store
        self._story = story
        self._claim = claim
        self._profiles = profiles
        self._progress = progress
        self._records = JobRecords(store, story)
        self._stop = threading.Event()
        self._replies = StoredReplies(store, story)
        self._consultation = Consultation(self._replies, self._stop)
        self._findings = 0

    def finish(self, bible: Bible | None = None) -> None:
        """`bible` is the story's, if the caller has just derived it."""
        try:
            with suppress(StoppedError), self._heartbeat():
                bible = bible or self._derive()
                for stage in self.job.stages:
                    bible = self._work(stage, bible)
                status = JobStatus.INCOMPLETE if self._consultation.warning else JobStatus.DONE
                self._report(status=status.value)
        except BaseException as error:
            cause = str(error) if isinstance(error, LoregraphError) else None
            with suppress(LoregraphError):
                self._records.report(
                    self.job.id, self._claim, status=JobStatus.INTERRUPTED.value, warning=cause
                )
            raise

    def _derive(self) -> Bible:
        story = require_story(self._store, self._story.name)
        return derive_story(story, load_inputs(self._store, story), self._progress)

    def _work(self, name: JobStage, bible: Bible) -> Bible:
        stage, profile = STAGES[name], self._profiles.by_task[name]
        questions = stage.questions(profile, bible, load_decisions(self._store, self._story))
        findings = self._ask(name, questions)
        if not findings:
            return bible

        def plan(_: StoryKey, inputs: StoryInputs) -> Edit:
            self._report()
            return stage.edit(profile.model, findings, inputs)

        revision = revise(self._store, self._story.name, plan, by=profile.model, progress=self._progress)
        if revision.change:
            self.revision = revision
            self._findings += len(findings)
        return revision.bible

    def _ask(self, name: JobStage, questions: Sequence[Question]) -> list[AnyFinding]:
        """The findings are in the order of the questions, whichever was answered first."""
        profile = self._profiles.by_task[name]
        activity = f"{STAGES[name].activity} with {profile.model}"
        self._report(stage=name.value, done=0, total=len(questions))
        estimate = estimate_stage(name, profile, questions, self._replies)
        if estimate.calls:
            calls = counted(estimate.calls, "call")
            self._progress.notice(
                f"{activity}: {calls}, with about {estimate.prompt_tokens:,} tokens to send."
            )
            self._progress.step(activity, 0, len(questions))
        findings: list[AnyFinding] = []
        done = 0
        for wave in STAGES[name].waves(profile, questions):
            answers: dict[int, Sequence[AnyFinding]] = {}
            tasks = [partial(question, self._consultation, tuple(findings)) for question in wave]
            for index, found in as_finished(tasks, profile.parallel):
                answers[index] = found
                done += 1
                self._progress.step(activity, done, len(questions))
                self._report(done=done)
            findings += (finding for index in sorted(answers) for finding in answers[index])
        return findings

    def _report(self, **values: object) -> None:
        """Raises StoppedError if the job is no longer this run's."""
        asked = self._consultation
        counts = {"calls": asked.calls, "failures": asked.failures, "refused": asked.refused}
        counts |= {"prompt_tokens": asked.prompt_tokens, "reply_tokens": asked.reply_tokens}
        if not self._records.report(
            self.job.id, self._claim, findings=self._findings, warning=asked.warning, **counts, **values
        ):
            raise StoppedError

    @contextmanager
    def _heartbeat(self) -> Iterator[None]:
        thread = threading.Thread(target=self._send_heartbeats, name="kg-job-beat", daemon=True)
        thread.start()
        try:
            yield
        finally:
            self._stop.set()
            thread.join()

    def _send_heartbeats(self) -> None:
        """Keeps the claim through long calls, and notices a cancellation in the middle of one."""
        while not self._stop.wait(_HEARTBEAT_SECONDS):
            with suppress(LoregraphError):  # If the database stays down, the main thread reports it.
                if not self._records.report(self.job.id, self._claim):
                    self._stop.set()
