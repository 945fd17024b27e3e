"""What each stage has left to ask, and the edit that keeps its findings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from kg.canon.base.story_inputs import StoryInputs
from kg.canon.derive.bible import Bible
from kg.canon.jobs.briefs import Briefs
from kg.canon.jobs.continuity_parts import unchecked_batches
from kg.canon.revisions.writing import BY_MODEL, Edit
from kg.graph import nodes
from kg.judges.llm.consultation import Consultation
from kg.judges.llm.continuity import check_continuity
from kg.judges.llm.entities import candidate_sets, compare_entities
from kg.judges.llm.facts import compare_facts, fact_batches
from kg.judges.llm.profile import ModelProfile
from kg.judges.llm.scenes import read_scene
from kg.model.decisions import AnyFinding, Decision, topic_of
from kg.model.findings import ContinuityFinding, SceneFinding
from kg.model.ids import random_id
from kg.model.jobs import JobStage
from kg.model.text import counted

# It is given the findings of the stage's earlier waves.
Question = Callable[[Consultation, Sequence[AnyFinding]], Sequence[AnyFinding]]


@dataclass(frozen=True, slots=True)
class JobStep:
    """How one stage lists its questions and records the answers."""

    activity: str
    questions: Callable[[ModelProfile, Bible, Sequence[Decision]], list[Question]]
    # For the audit trail: "read" 3 of "scene".
    verb: str
    noun: str
    # Whether its questions need the answers to those before them.
    builds_on_answers: bool = False

    def waves(self, profile: ModelProfile, questions: Sequence[Question]) -> list[Sequence[Question]]:
        """The questions of one wave may be asked at once, when the wave before it has been answered."""
        length = profile.parallel if self.builds_on_answers else max(len(questions), 1)
        return [questions[start : start + length] for start in range(0, len(questions), length)]

    def edit(self, model: str, findings: Sequence[AnyFinding], inputs: StoryInputs) -> Edit:
        standing = {topic_of(d.body): d for d in inputs.decisions if isinstance(d.body, AnyFinding)}
        made, withdrawn = [], []
        for finding in findings:
            old = standing.pop(topic_of(finding), None)
            if old is None or _improves(finding, old):
                made.append(Decision(random_id("r"), finding))
                withdrawn += [old] if old else []
        summary = f"{model} {self.verb} {counted(len(made), self.noun)}"
        return Edit(BY_MODEL, summary, made, withdrawn, items=[d.id for d in made + withdrawn])


def _improves(finding: AnyFinding, old: Decision) -> bool:
    """A partial reading of a scene, marked by an empty `prompt`, never replaces a complete one."""
    was_whole = isinstance(old.body, AnyFinding) and bool(old.body.prompt)
    return finding != old.body and (bool(finding.prompt) or not was_whole)


def _scenes(profile: ModelProfile, bible: Bible, decisions: Sequence[Decision]) -> list[Question]:
    briefs = Briefs(bible)

    def read(index: int, consultation: Consultation, earlier: Sequence[AnyFinding]) -> list[SceneFinding]:
        brief = briefs.of(index, [one for one in earlier if isinstance(one, SceneFinding)])
        return read_scene(consultation, profile, f"scene {index + 1} of {len(bible.checked.scenes)}", brief)

    findings = (decision.body for decision in decisions if isinstance(decision.body, SceneFinding))
    unread = briefs.unread(finding for finding in findings if finding.prompt == profile.fingerprint)
    return [partial(read, index) for index in unread]


def _entities(profile: ModelProfile, bible: Bible, _: Sequence[Decision]) -> list[Question]:
    compare = partial(compare_entities, profile=profile, names=_entity_names(bible))
    return [_alone(partial(compare, candidate_set=one)) for one in candidate_sets(bible.open_matches)]


def _facts(profile: ModelProfile, bible: Bible, _: Sequence[Decision]) -> list[Question]:
    batches = fact_batches(profile, bible.open_pairs, _entity_names(bible))
    return [_alone(partial(compare_facts, profile=profile, batch=batch)) for batch in batches]


def _continuity(profile: ModelProfile, bible: Bible, decisions: Sequence[Decision]) -> list[Question]:
    findings = (decision.body for decision in decisions if isinstance(decision.body, ContinuityFinding))
    checked = [finding for finding in findings if finding.prompt == profile.fingerprint]
    batches = unchecked_batches(bible, profile.room(), checked)
    check = partial(check_continuity, profile=profile)
    return [
        _alone(partial(check, about=f"continuity, part {number} of {len(batches)}", batch=batch))
        for number, batch in enumerate(batches, 1)
    ]


def _alone(ask: Callable[[Consultation], Sequence[AnyFinding]]) -> Question:
    """A question that needs no earlier answer."""
    return lambda consultation, _: ask(consultation)


def _entity_names(bible: Bible) -> dict[str, str]:
    return {row.values["id"]: row.values["name"] for row in bible.rows if issubclass(row.node, nodes.Entity)}


STAGES = {
    JobStage.SCENES: JobStep("Reading scenes", _scenes, "read", "scene", builds_on_answers=True),
    JobStage.ENTITIES: JobStep("Comparing entities", _entities, "compared", "entity pair"),
    JobStage.FACTS: JobStep("Comparing facts", _facts, "compared", "fact pair"),
    JobStage.CONTINUITY: JobStep("Checking continuity", _continuity, "checked the continuity of", "part"),
}
