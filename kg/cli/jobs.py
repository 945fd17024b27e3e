"""Commands on long work with a language model."""

from collections.abc import Sequence
from typing import Annotated

import typer

from kg.cli.options import AsJson, StoryName, open_story
from kg.cli.output import emit, notify, say, table
from kg.model.jobs import Job, JobStage, JobStatus, ServerModels, StageEstimate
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
def models(as_json: AsJson = False) -> None:
    """List the models that --llm can name, or what is wrong with their server."""
    from kg.judges.llm.catalogue import list_models

    emit(list_models(), as_json, _models)


@_jobs.command()
def start(
    context: typer.Context,
    llm: Annotated[str, typer.Option(metavar="MODEL", help="One that `kg jobs models` lists.")],
    story: StoryName = None,
    stage: Annotated[list[JobStage] | None, typer.Option(help="Only this stage. It may be repeated.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Count the tokens, and send nothing.")] = False,
    as_json: AsJson = False,
) -> None:
    """Have a model read a story that is imported already. The exit code is 1 if the job is not done."""
    with open_story(story or context.obj) as found:
        if dry_run:
            emit(found.jobs.estimate(llm, stages=stage or JobStage), as_json, _estimates)
            return
        job = found.jobs.start(llm, stages=stage or JobStage)
    _finish(job, as_json)


@_jobs.command()
def resume(
    context: typer.Context, job: JobId = None, story: StoryName = None, as_json: AsJson = False
) -> None:
    """Do what is left of a job that failed in part, was cancelled or was killed. It exits as `start` does."""
    with open_story(story or context.obj) as found:
        resumed = found.jobs.resume(job)
    _finish(resumed, as_json)


@_jobs.command()
def cancel(
    context: typer.Context, job: JobId = None, story: StoryName = None, as_json: AsJson = False
) -> None:
    """Stop a job. What the model has answered so far is kept."""
    with open_story(story or context.obj) as found:
        cancelled = found.jobs.cancel(job)
    emit(cancelled, as_json, lambda _: say(f"Job {cancelled.id} is {cancelled.status}."))


def _finish(job: Job, as_json: bool) -> None:
    emit(job, as_json, report)
    if job.status is not JobStatus.DONE:
        raise typer.Exit(1)


def report(job: Job) -> None:
    counts = f"{counted(job.calls, 'model call')}, {counted(job.failures, 'failure')}"
    say(f"{job.model}: {counts}, {counted(job.findings, 'finding')} kept, {job.refused:,} refused.")
    if job.prompt_tokens:
        say(f"{counted(job.prompt_tokens, 'token')} sent, {job.reply_tokens:,} received.")
    if job.status is not JobStatus.DONE:
        cause = job.warning or f"The job is {job.status}."
        notify([f'{cause} To do what is left: kg jobs resume --story "{job.story}"'])


def _models(servers: Sequence[ServerModels]) -> None:
    for server in servers:
        for model in server.models:
            say(model + " (on another computer)" * (model in server.remote))
        if server.problem:
            notify([f"{server.server}: {server.problem}"])


def _estimates(stages: Sequence[StageEstimate]) -> None:
    table(
        ("Stage", "Model", "Calls", "Tokens to send, about", "To receive, at most"),
        [(s.stage, s.model, s.calls, f"{s.prompt_tokens:,}", f"{s.most_reply_tokens:,}") for s in stages],
    )
    say("Nothing was sent. What one stage finds may add to the stages after it.")


def _list(found: Sequence[Job]) -> None:
    if not found:
        say("There are no jobs. Start one: kg jobs start --llm MODEL")
        return
    table(("Job", "Started", "Model", "Status", "Stage", "Calls", "Failures", "Tokens"), map(_row, found))
    if found[0].warning:
        say(found[0].warning)


def _row(job: Job) -> Sequence[object]:
    started, stage = f"{job.started.astimezone():%Y-%m-%d %H:%M}", f"{job.stage} {job.done}/{job.total}"
    tokens = f"{job.prompt_tokens + job.reply_tokens:,}"
    return job.id, started, job.model, job.status, stage, job.calls, job.failures, tokens
