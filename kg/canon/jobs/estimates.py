"""Count the calls and tokens of a job before it sends anything."""

from collections.abc import Iterable, Sequence

from kg.canon.base.story_inputs import load_inputs
from kg.canon.derive.bible import derive_story
from kg.canon.jobs.stages import STAGES, Question
from kg.graph.jobs import StoredReplies
from kg.graph.store import Store
from kg.graph.stories import require_story
from kg.judges.llm.consultation import DryRun, Replies
from kg.judges.llm.profile import ModelProfile
from kg.judges.llm.settings import Profiles
from kg.model.jobs import JobStage, StageEstimate
from kg.model.progress import Progress


def estimate_job(
    store: Store, name: str, profiles: Profiles, stages: Iterable[JobStage], progress: Progress
) -> list[StageEstimate]:
    story = require_story(store, name)
    inputs = load_inputs(store, story)
    bible, replies = derive_story(story, inputs, progress), StoredReplies(store, story)
    estimates = []
    for stage in stages:
        profile = profiles.by_task[stage]
        questions = STAGES[stage].questions(profile, bible, inputs.decisions)
        estimates.append(estimate_stage(stage, profile, questions, replies))
    return estimates


def estimate_stage(
    stage: JobStage, profile: ModelProfile, questions: Sequence[Question], replies: Replies
) -> StageEstimate:
    dry_run = DryRun(replies)
    for question in questions:
        question(dry_run, ())
    model = profile.server.full_name(profile.model)
    return StageEstimate(stage, model, dry_run.calls, dry_run.prompt_tokens, dry_run.reply_tokens)
