"""Long work with a language model. A client names the model; only the server's settings name a host."""

import asyncio
from collections.abc import AsyncGenerator
from dataclasses import asdict
from datetime import datetime
from typing import Annotated

import strawberry
from strawberry import ID, argument, field

from kg.api.operation import Info
from kg.api.values import StoryName, described
from kg.model import jobs
from kg.model.jobs import JobStage, JobStatus

JobId = Annotated[ID | None, argument(description="By default, the story's newest job.")]

_POLL_SECONDS = 0.25

strawberry.enum(JobStage)
strawberry.enum(JobStatus, description="INCOMPLETE: some calls failed. INTERRUPTED: its process ended.")


@strawberry.type(description="A language model's work on a story. The counts are of its latest run.")
class Job:
    id: ID
    story: str
    model: str
    status: JobStatus
    stages: list[JobStage]
    stage: JobStage
    done: int = field(description="Of the stage's scenes or batches.")
    total: int
    calls: int
    failures: int
    refused: int = field(description="Statements, verdicts and synopses that did not pass the checks.")
    findings: int
    warning: str | None
    started: datetime

    @staticmethod
    def of(job: jobs.Job) -> "Job":
        return Job(**asdict(job))


async def _job(info: Info, story: str | None, key: str | None) -> jobs.Job:
    return await info.context.read(lambda library: library.story(story).jobs.get(key))


@strawberry.type
class Queries:
    @described("The newest first.")
    async def jobs(self, info: Info, story: StoryName = None) -> list[Job] | None:
        return [Job.of(job) for job in await info.context.read(lambda lib: lib.story(story).jobs.all())]

    @field
    async def job(self, info: Info, story: StoryName = None, id: JobId = None) -> Job | None:
        return Job.of(await _job(info, story, id))


@strawberry.type
class Mutations:
    @described("Have an Ollama model read the story. It returns at once, and each stage is one revision.")
    async def start_job(
        self, info: Info, model: str, story: StoryName = None, stages: list[JobStage] | None = None
    ) -> Job | None:
        wanted = JobStage if stages is None else stages
        return Job.of(
            await info.context.change(story, lambda s: s.jobs.start(model, stages=wanted, wait=False))
        )

    @described("Do what is left of a job. It returns at once.")
    async def resume_job(self, info: Info, story: StoryName = None, id: JobId = None) -> Job | None:
        return Job.of(await info.context.change(story, lambda found: found.jobs.resume(id, wait=False)))

    @described("Stop a job, in whichever process it runs. What the model has answered so far is kept.")
    async def cancel_job(self, info: Info, story: StoryName = None, id: JobId = None) -> Job | None:
        # Not in the queue of writes, where it could wait behind a long import.
        return Job.of(await info.context.read(lambda library: library.story(story).jobs.cancel(id)))


@strawberry.type
class Subscription:
    @strawberry.subscription
    async def job_progress(
        self, info: Info, story: StoryName = None, id: JobId = None
    ) -> AsyncGenerator[Job, None]:
        job = await _job(info, story, id)
        yield Job.of(job)
        while job.status is JobStatus.RUNNING:
            await asyncio.sleep(_POLL_SECONDS)
            if (latest := await _job(info, job.story, job.id)) != job:
                job = latest
                yield Job.of(job)
