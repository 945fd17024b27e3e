"""What each stage has left to ask, and the edit that keeps its findings."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import partial

from kg.canon.base.story_inputs import StoryInputs
from kg.canon.derive.bible import Bible
from kg.canon.revisions.writing import Edit
from kg.graph import nodes
from kg.judges.ollama.consultation import Consultation
from kg.judges.ollama.entities import candidate_sets, compare_entities
from kg.judges.ollama.facts import compare_facts, fact_batches
from kg.judges.ollama.profile import ModelProfile
from kg.judges.ollama.scenes import read_scene
from kg.model.decisions import Decision
from kg.model.findings import EntityFinding, FactFinding, SceneFinding, scene_digest
from kg.model.ids import random_id
from kg.model.jobs import JobStage
from kg.model.text import counted

AnyFinding = SceneFinding | EntityFinding | FactFinding
Question = Callable[[Consultation], Sequence[AnyFinding]]


@dataclass(frozen=True, slots=True)
class JobStep:
    """How one stage lists its questions and records the answers."""

    activity: str
    questions: Callable[[ModelProfile, Bible, Sequence[Decision]], list[Question]]
    # For the audit trail: "read" 3 of "scene".
    verb: str
    noun: str

    def edit(self, model: str, findings: Sequence[AnyFinding], inputs: StoryInputs) -> Edit:
        standing = {_topic(d.body): d for d in inputs.decisions if isinstance(d.body, AnyFinding)}
        made, withdrawn = [], []
        for finding in findings:
            old = standing.pop(_topic(finding), None)
            if old is None or _improves(finding, old):
                made.append(Decision(random_id("r"), finding))
                withdrawn += [old] if old else []
        summary = f"{model} {self.verb} {counted(len(made), self.noun)}"
        return Edit("model", summary, made, withdrawn, items=[d.id for d in made + withdrawn])


def _topic(finding: AnyFinding) -> Hashable:
    if isinstance(finding, SceneFinding):
        return finding.digest
    sides = (finding.a.id, finding.b.id) if isinstance(finding, EntityFinding) else (finding.a, finding.b)
    return finding.kind, frozenset(sides)


def _improves(finding: AnyFinding, old: Decision) -> bool:
    """A partial reading of a scene, marked by an empty `prompt`, never replaces a complete one."""
    was_whole = isinstance(old.body, AnyFinding) and bool(old.body.prompt)
    return finding != old.body and (bool(finding.prompt) or not was_whole)


def _scenes(profile: ModelProfile, bible: Bible, decisions: Sequence[Decision]) -> list[Question]:
    findings = (decision.body for decision in decisions if isinstance(decision.body, SceneFinding))
    read = {finding.digest for finding in findings if finding.prompt == profile.fingerprint}
    scenes = [row.values for row in bible.rows if row.node is nodes.Scene]
    questions: list[Question] = []
    for number, scene in enumerate(scenes, 1):
        digest, names = scene_digest(scene["text"]), bible.names_in(scene["id"])
        if names and digest not in read:
            read.add(digest)
            about = f"scene {number} of {len(scenes)}"
            questions.append(
                partial(read_scene, profile=profile, about=about, text=scene["text"], names=names)
            )
    return questions


def _entities(profile: ModelProfile, bible: Bible, _: Sequence[Decision]) -> list[Question]:
    compare = partial(compare_entities, profile=profile, names=_entity_names(bible))
    return [
        partial(compare, candidate_set=candidate_set) for candidate_set in candidate_sets(bible.open_matches)
    ]


def _facts(profile: ModelProfile, bible: Bible, _: Sequence[Decision]) -> list[Question]:
    batches = fact_batches(profile, bible.open_pairs, _entity_names(bible))
    return [partial(compare_facts, profile=profile, batch=batch) for batch in batches]


def _entity_names(bible: Bible) -> dict[str, str]:
    return {row.values["id"]: row.values["name"] for row in bible.rows if issubclass(row.node, nodes.Entity)}


STAGES = {
    JobStage.SCENES: JobStep("Reading scenes", _scenes, "read", "scene"),
    JobStage.ENTITIES: JobStep("Comparing entities", _entities, "compared", "entity pair"),
    JobStage.FACTS: JobStep("Comparing facts", _facts, "compared", "fact pair"),
}
