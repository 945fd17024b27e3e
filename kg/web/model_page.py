"""The page that picks a language model, runs its jobs and asks it questions. It cannot name a host."""

from kg.canon.story import Story
from kg.model.errors import NotFoundError
from kg.model.jobs import JobStage, JobStatus, ServerModels
from kg.web.addresses import Query
from kg.web.rendering import Context

_MOST_JOBS = 10


def model_page(story: Story, query: Query) -> Context:
    jobs = story.jobs.all()
    return {
        "jobs": jobs[:_MOST_JOBS],
        "running": next((job for job in jobs if job.status is JobStatus.RUNNING), None),
        # The template calls it only where it shows the form, since it contacts the servers.
        "servers": _servers,
        "chosen": jobs[0].model if jobs else None,
        "stages": dict.fromkeys(JobStage, True),
        "activity": _activity,
        "question": query.get("question", ""),
        "estimates": None,
        "answer": None,
    }


def submit(story: Story, query: Query, form: Query) -> Context | None:
    """Do what the form's button says. Returns the page to show, or None if it only needs loading again."""
    model, stages = form.get("model", ""), [stage for stage in JobStage if stage in form]
    result: Context
    match form.get("do"):
        case "start":
            story.jobs.start(model, stages=stages, wait=False)
            return None
        case "resume":
            story.jobs.resume(form.get("job"), wait=False)
            return None
        case "cancel":
            story.jobs.cancel(form.get("job"))
            return None
        case "estimate":
            result = {"estimates": story.jobs.estimate(model, stages=stages)}
        case "ask":
            view = story.view(query.get("at") or None, spoiler_safe=False)
            result = {"answer": view.ask(form.get("question", ""), llm=model)}
        case _:
            raise NotFoundError("The form has no such button. Load the page again.")
    kept = {"chosen": model, "stages": {stage: stage in stages for stage in JobStage}}
    return model_page(story, form) | kept | result


# These import late, so that the other pages do not wait for an HTTP client.
def _activity(stage: JobStage) -> str:
    from kg.canon.jobs.stages import STAGES

    return STAGES[stage].activity


def _servers() -> list[ServerModels]:
    from kg.judges.llm.catalogue import list_models

    return list_models()
