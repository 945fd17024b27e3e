"""A finding outlasts a new order of scenes, so its wordings may use a name that is now told only later."""

from collections.abc import Mapping, Sequence

from kg.judges.llm.name_words import NameWords
from kg.model.findings import SceneFinding, owner_in
from kg.model.reading import Reading


def without_later_names(
    findings: Mapping[int, SceneFinding], reading: Reading, texts: Sequence[str]
) -> dict[int, SceneFinding]:
    """By scene index. Each loses whatever has such a name, in a wording or as in "Ann's mother"."""
    names = [name for entity in reading.entities.values() for name in entity.names]
    names += (
        name for one in findings.values() for entry in one.entities for name in (entry.name, *entry.aliases)
    )
    untold, kept = NameWords.of(names, texts), {}
    for index, text in enumerate(texts):
        untold = untold.without(untold.told_by(text))
        if index in findings:
            kept[index] = _without(untold, findings[index])
    return kept


def _without(untold: NameWords, finding: SceneFinding) -> SceneFinding:
    statements = (
        one.model_copy(update={"value": None}) if untold.used_by(one.value or "") else one
        for one in finding.statements
        if not untold.used_by(one.text)
    )
    return finding.model_copy(
        update={
            "summary": None if untold.used_by(finding.summary or "") else finding.summary,
            "entities": tuple(
                one for one in finding.entities if not untold.used_by(owner_in(one.name) or "")
            ),
            "statements": tuple(statements),
            "assumptions": tuple(one for one in finding.assumptions if not untold.used_by(one.text)),
        }
    )
