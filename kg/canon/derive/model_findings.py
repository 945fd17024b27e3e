"""Add what a language model found in scenes to their reading."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from kg.canon.derive.timeline import Timeline
from kg.judges.attributes import interpret
from kg.model.findings import FoundStatement, SceneFinding, scene_digest
from kg.model.reading import ReadClaim, Reading, SceneReading, Voice
from kg.model.text import locate, name_key
from kg.model.vocabulary import Category, Origin

_CONFIDENCE = 0.75


def add_findings(reading: Reading, timeline: Timeline, findings: Iterable[SceneFinding]) -> None:
    by_digest = {finding.digest: finding for finding in findings}
    if not by_digest:
        return
    for scene, found in zip(timeline.scenes, reading.scenes, strict=True):
        if finding := by_digest.get(scene_digest(scene.text)):
            mentioned = dict.fromkeys(mention.entity for mention in found.mentions)
            keys = {name_key(name): key for key in mentioned for name in reading.entities[key].names}
            claims = (_claim(statement, scene.text, found, keys) for statement in finding.statements)
            found.claims = [*found.claims, *filter(None, claims)]


def _claim(
    found: FoundStatement, text: str, scene: SceneReading, keys: Mapping[str, str]
) -> ReadClaim | None:
    subject, holder = keys.get(name_key(found.entity)), keys.get(name_key(found.holder or ""))
    span = locate(text, found.quote)
    if not subject or not span or (found.holder and not holder):
        return None
    said, named = interpret(found.text)
    if said.category is Category.OTHER and found.category:
        said = replace(said, category=found.category)
    other = keys.get(name_key(named or ""))
    if named and not other and not said.value:
        said = replace(said, value=named)
    line = next((line for line in scene.speech if line.start < span[1] and span[0] < line.end), None)
    # Said is not true, whatever the model takes it for.
    voice = Voice.BELIEVED if holder else Voice.SAID if line else Voice.NARRATED
    by = holder or (line.speaker if line else None)
    mention = max(span[0], line.start) if line else span[0]
    return ReadClaim(
        subject,
        said,
        *span,
        mention,
        other,
        voice,
        by,
        found.learned,
        confidence=_CONFIDENCE,
        origin=Origin.MODEL,
    )
