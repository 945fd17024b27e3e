"""Apply the stored findings to a reading."""

from collections.abc import Collection
from copy import copy
from functools import partial

from kg.canon.derive.model_reading.author_limits import AuthorLimits
from kg.canon.derive.model_reading.cast import correct_cast
from kg.canon.derive.model_reading.deaths import establish_deaths
from kg.canon.derive.model_reading.family import complete_ties, reconcile
from kg.canon.derive.model_reading.later_names import without_later_names
from kg.canon.derive.model_reading.statements import SceneCorrection
from kg.canon.derive.rulings import Rulings
from kg.canon.derive.timeline import Timeline
from kg.model.decisions import Decision
from kg.model.findings import SceneFinding, scene_digest
from kg.model.reading import ReadClaim, Reading, SceneReading


def add_findings(
    reading: Reading, timeline: Timeline, decisions: Collection[Decision], rulings: Rulings
) -> list[SceneReading]:
    """Returns each scene with only our reader's claims and speakers, for a model to correct."""
    by_digest = {finding.digest: finding for finding in rulings.of(SceneFinding)}
    texts = [scene.text for scene in timeline.scenes] if by_digest else []
    findings = {n: found for n, text in enumerate(texts) if (found := by_digest.get(scene_digest(text)))}
    if not findings:
        return list(reading.scenes)
    findings = without_later_names(findings, reading, texts)
    limits = AuthorLimits(decisions, rulings)
    find = correct_cast(reading, texts, findings, limits)
    uncorrected = list(map(copy, reading.scenes))
    doubted: set[ReadClaim] = set()
    for index, finding in findings.items():
        scene = reading.scenes[index]
        correction = SceneCorrection(scene, texts[index], reading.entities, partial(find, index))
        doubted |= correction.apply(finding, limits)
    reconcile(reading)
    establish_deaths(reading, doubted)
    complete_ties(reading)
    return uncorrected
