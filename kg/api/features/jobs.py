"""Long work with a language model. A client names the model; only the server's settings name a host."""

import asyncio
from collections.abc import AsyncGenerator
from dataclasses import asdict
from datetime import datetime
from typing import Annotated

import strawberry
from strawberry import ID, argument, field

from kg.api.operation import POLL_SECONDS, Info
from kg.api.values import StoryName, described
from kg.model import jobs
from kg.model.jobs import JobStage, JobStatus

JobId = Annotated[ID | None, argument(description="By default, the story's newest job.")]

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
    prompt_tokens: int = field(description="By the server's count, or estimated if it gives none.")
    reply_tokens: int
    warning: str | None
    started: datetime

    @staticmethod
    def of(job: jobs.Job) -> "Job":
        return Job(**asdict(job))


@strawberry.type(description="What a stage has left to ask. An earlier stage may add to it.")
class StageEstimate:
    stage: JobStage
    model: str
    calls: int
    prompt_tokens: int
    most_reply_tokens: int = field(description="If every reply ran to its limit.")


@strawberry.type(description="The models of one server that the settings allow.")
class ServerModels:
    server: str
    models: list[str]
    remote: list[str] = field(description="Those of them that run on another computer.")
    problem: str | None = field(description="Why there are none.")


async def _job(info: Info, story: str | None, key: str | None) -> jobs.Job:
    return await info.context.read(lambda library: library.story(story).jobs.get(key))


@strawberry.type
class Queries:
    @described("The language models that a job or a question can name. It asks each server.")
    async def models(self, info: Info) -> list[ServerModels] | None:
        return [ServerModels(**asdict(one)) for one in await info.context.read(lambda lib: lib.models())]

    @described("The calls and tokens that `startJob` would take. Nothing is sent.")
    async def job_estimate(
        self, info: Info, model: str, story: StoryName = None, stages: list[JobStage] | None = None
    ) -> list[StageEstimate] | None:
        wanted = JobStage if stages is None else stages
        # It derives the whole bible, and so queues with the writes.
        estimates = await info.context.change(story, lambda found: found.jobs.estimate(model, stages=wanted))
        return [StageEstimate(**asdict(one)) for one in estimates]

    @described("The newest first.")
    async def jobs(self, info: Info, story: StoryName = None) -> list[Job] | None:
        return [Job.of(job) for job in await info.context.read(lambda lib: lib.story(story).jobs.all())]

    @field
    async def job(self, info: Info, story: StoryName = None, id: JobId = None) -> Job | None:
        return Job.of(await _job(info, story, id))


@strawberry.type
class Mutations:
    @described("Have a language model read the story. It returns at once, and each stage is one revision.")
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
class Subscriptions:
    @strawberry.subscription
    async def job_progress(
        self, info: Info, story: StoryName = None, id: JobId = None
    ) -> AsyncGenerator[Job, None]:
        job = await _job(info, story, id)
        yield Job.of(job)
        while job.status is JobStatus.RUNNING:
            await asyncio.sleep(POLL_SECONDS)
            if (latest := await _job(info, job.story, job.id)) != job:
                job = latest
                yield Job.of(job)
