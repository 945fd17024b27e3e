"""Commands on long work with a language model."""

from collections.abc import Sequence
from typing import Annotated

import typer

from kg.cli.options import AsJson, StoryName, open_story
from kg.cli.output import emit, notify, say, table
from kg.model.jobs import Job, JobStage, JobStatus
from kg.model.text import counted

commands = typer.Typer()
_jobs = typer.Typer()
commands.add_typer(_jobs, name="jobs")

JobId = Annotated[str | None, typer.Argument(metavar="[ID]", help="By default, the newest.")]


@_jobs.callback(invoke_without_command=True)
def jobs(context: typer.Context, story: StoryName = None, as_json: AsJson = False) -> None:
    """List, start, cancel and resume work with a language model."""
    if context.invoked_subcommand:
        context.obj = story
        return
    with open_story(story) as found:
        listed = found.jobs.all()
    emit(listed, as_json, _list)


@_jobs.command()
def start(
    context: typer.Context,
    llm: Annotated[str, typer.Option(metavar="MODEL", help="An Ollama model.")],
    story: StoryName = None,
    stage: Annotated[list[JobStage] | None, typer.Option(help="Only this stage. It may be repeated.")] = None,
    as_json: AsJson = False,
) -> None:
    """Have a model read a story that is imported already."""
    with open_story(story or context.obj) as found:
        job = found.jobs.start(llm, stages=stage or JobStage)
    emit(job, as_json, report)


@_jobs.command()
def resume(
    context: typer.Context, job: JobId = None, story: StoryName = None, as_json: AsJson = False
) -> None:
    """Do what is left of a job that failed in part, was cancelled or was killed."""
    with open_story(story or context.obj) as found:
        resumed = found.jobs.resume(job)
    emit(resumed, as_json, report)


@_jobs.command()
def cancel(
    context: typer.Context, job: JobId = None, story: StoryName = None, as_json: AsJson = False
) -> None:
    """Stop a job. What the model has answered so far is kept."""
    with open_story(story or context.obj) as found:
        cancelled = found.jobs.cancel(job)
    emit(cancelled, as_json, lambda _: say(f"Job {cancelled.id} is {cancelled.status}."))


def report(job: Job) -> None:
    counts = f"{counted(job.calls, 'model call')}, {counted(job.failures, 'failure')}"
    say(f"{job.model}: {counts}, {counted(job.findings, 'finding')} kept, {job.refused:,} refused.")
    if job.status is not JobStatus.DONE:
        cause = job.warning or f"The job is {job.status}."
        notify([f'{cause} To do what is left: kg jobs resume --story "{job.story}"'])


def _list(found: Sequence[Job]) -> None:
    if not found:
        say("There are no jobs. Start one: kg jobs start --llm MODEL")
        return
    table(("Job", "Started", "Model", "Status", "Stage", "Calls", "Failures"), map(_row, found))
    if found[0].warning:
        say(found[0].warning)


def _row(job: Job) -> Sequence[object]:
    started, stage = f"{job.started.astimezone():%Y-%m-%d %H:%M}", f"{job.stage} {job.done}/{job.total}"
    return job.id, started, job.model, job.status, stage, job.calls, job.failures
