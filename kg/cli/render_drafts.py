"""Lay out what a new draft changes."""

from collections.abc import Iterable, Iterator

from kg.canon.base.result_text import capped
from kg.model.answers import Line
from kg.model.draft_changes import DraftChanges, Noted, SceneFate
from kg.model.text import listed


def change_lines(changes: DraftChanges, limit: int | None) -> Iterator[Line]:
    for fate in SceneFate:
        labels = [Line(change.position.label) for change in changes.scenes if change.fate is fate]
        yield from capped(f"Scenes {fate}", labels, limit)
    renamed = [Line(f"{one.before} → {one.after}") for one in changes.entities_renamed]
    yield from capped("Renamed (your decisions follow)", renamed, limit)
    for heading, entities in (
        ("New in the cast", changes.entities_gained),
        ("Gone from the cast", changes.entities_lost),
    ):
        yield from capped(
            heading, [Line(listed(entity.name for entity in entities))] if entities else [], None
        )
    yield from capped("Entries changed", _lines(changes.entries_changed), limit)
    yield from capped("Facts gained", _lines(changes.facts_gained), limit)
    yield from capped("Facts lost", _lines(changes.facts_lost), limit)
    changed = [Line(f"{c.before.text} → {c.after.text}", 1, c.after.evidence) for c in changes.facts_changed]
    yield from capped("Facts changed", changed, limit)
    yield from capped("New slips (`kg check` has the quotes)", _lines(changes.new_conflicts), limit)
    yield from capped("Scenes that just lost their support", _lines(changes.unsupported), limit)
    lapsed = [Line(f"{lapse.what}: {lapse.why}") for lapse in changes.lapsed]
    yield from capped("Decisions that no longer apply (they are kept)", lapsed, limit)


def _lines(noted: Iterable[Noted]) -> list[Line]:
    return [Line(one.text, 1, one.evidence, one.id) for one in noted]
