"""Let an assistant read a story one task at a time, with a job's prompts and checks."""

from collections.abc import Sequence
from string import Template

from kg.canon.base.story_inputs import StoryInputs, load_inputs
from kg.canon.derive.bible import Bible, derive_story
from kg.canon.jobs.briefs import Briefs
from kg.canon.jobs.continuity_parts import unchecked_batches
from kg.canon.jobs.stages import STAGES
from kg.canon.revisions.writing import revise
from kg.graph.store import Store
from kg.graph.stories import require_story
from kg.judges.llm import continuity, scene_prompt
from kg.judges.llm.continuity import ContinuityBatch, Slip
from kg.judges.llm.scene_checks import PassageCheck
from kg.judges.llm.scene_prompt import SceneReply
from kg.model.assistant import ReadingReceipt, ReadingTask
from kg.model.decisions import AnyFinding
from kg.model.errors import BadInputError, NotFoundError
from kg.model.findings import ContinuityFinding, SceneFinding, scene_digest
from kg.model.ids import content_id
from kg.model.jobs import JobStage
from kg.model.progress import Progress

# In place of the hash of a job's prompt and options.
_PROMPT = "assistant"
# In bytes. An assistant keeps every task in its context, so these are smaller than a large model's.
_BRIEF_ROOM, _CONTINUITY_ROOM = 9_000, 40_000
_MOST_REFUSALS_IN_ERROR = 5


class AssistantReading:
    """From `Story.reading`. Each submission is one revision, so reading can stop and resume at any task."""

    def __init__(self, store: Store, story: str, progress: Progress) -> None:
        self._store = store
        self._story = story
        self._progress = progress

    def next(self) -> ReadingTask | None:
        """The first scene that no model has read in its present text, and after those the continuity pass."""
        inputs, bible = self._load()
        briefs, bodies = Briefs(bible), (decision.body for decision in inputs.decisions)
        read = (one for one in bodies if isinstance(one, SceneFinding) and one.prompt and one.saw_draft)
        if unread := briefs.unread(read):
            brief, scenes = briefs.of(unread[0]), bible.checked.scenes
            label = f"scene {unread[0] + 1} of {len(scenes)}, in {scenes[unread[0]].scene.chapter.label}"
            material = Template(scene_prompt.MATERIAL).substitute(brief.fields(brief.text, _BRIEF_ROOM))
            key = scene_digest(brief.text)
            return ReadingTask(key, True, label, len(unread), scene_prompt.INSTRUCTIONS, material)
        batches = _unchecked(inputs, bible)
        if not batches:
            return None
        key, text = _id_of(batches[0]), batches[0].text
        return ReadingTask(key, False, "continuity", len(batches), continuity.INSTRUCTIONS, text)

    def submit_scene(self, task: str, reading: SceneReply, *, by: str) -> ReadingReceipt:
        """It replaces any earlier reading of that scene."""
        _, bible = self._load()
        digests = [scene_digest(one.scene.text) for one in bible.checked.scenes]
        if task not in digests:
            raise _unknown(task, "scene")
        brief = Briefs(bible).of(digests.index(task))
        check = PassageCheck(brief, brief.text)
        finding = check.finding(reading, by, _PROMPT, saw_draft=True)
        if reading.statements and not finding.statements:
            reasons = "; ".join(check.refusals[:_MOST_REFUSALS_IN_ERROR])
            raise BadInputError(f"Nothing was saved, since every statement was refused: {reasons}.")
        return self._save(JobStage.SCENES, [finding], by, check.kept, check.refusals)

    def submit_slips(self, task: str, slips: Sequence[Slip], *, by: str) -> ReadingReceipt:
        """Nothing is saved if one is refused, since a part that has been checked is not offered again."""
        batch = next((one for one in _unchecked(*self._load()) if _id_of(one) == task), None)
        if batch is None:
            raise _unknown(task, "continuity")
        findings, refusals = batch.findings(slips, by, _PROMPT)
        if refusals:
            raise BadInputError(f"Nothing was saved. Mend or leave out these: {'; '.join(refusals)}.")
        return self._save(JobStage.CONTINUITY, findings, by, len(slips), ())

    def _save(
        self, stage: JobStage, findings: Sequence[AnyFinding], by: str, kept: int, refusals: Sequence[str]
    ) -> ReadingReceipt:
        revision = revise(
            self._store,
            self._story,
            lambda _, inputs: STAGES[stage].edit(by, findings, inputs),
            by=by,
            progress=self._progress,
        )
        return ReadingReceipt(revision.change, kept, tuple(refusals))

    def _load(self) -> tuple[StoryInputs, Bible]:
        story = require_story(self._store, self._story)
        inputs = load_inputs(self._store, story)
        return inputs, derive_story(story, inputs, self._progress)


def _unchecked(inputs: StoryInputs, bible: Bible) -> list[ContinuityBatch]:
    checked = (one.body for one in inputs.decisions if isinstance(one.body, ContinuityFinding))
    return unchecked_batches(bible, _CONTINUITY_ROOM, checked)


def _id_of(batch: ContinuityBatch) -> str:
    return content_id("continuity", batch.text)


def _unknown(task: str, kind: str) -> NotFoundError:
    return NotFoundError(f'There is no {kind} task "{task}". The story may have changed: take the next task.')
