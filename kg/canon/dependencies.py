"""What scenes take for granted, and which of it applied retcons have broken."""

from collections.abc import Iterable

from kg.canon.lens import Lens
from kg.graph.store import Record
from kg.model.bible import Dependency, Need
from kg.model.vocabulary import Origin


def dependencies_of(lens: Lens, scene_ids: Iterable[str]) -> list[Dependency]:
    reached = {stop.id for stop in lens.stops()}
    rows = lens.read("retcon/dependencies", scenes=[key for key in scene_ids if key in reached])
    # What the author notes of a scene's needs may well give away what is to come.
    shown = (row["dependency"] for row in rows)
    return [dependency(lens, row) for row in shown if not lens.spoiler_safe or row["origin"] != Origin.AUTHOR]


def to_do(lens: Lens) -> list[Dependency]:
    return [dependency(lens, row["dependency"]) for row in lens.read("retcon/broken")]


def dependency(lens: Lens, row: Record) -> Dependency:
    return Dependency(
        id=row["id"],
        position=lens.outline.by_id[row["scene"]].position,
        kind=Need(row["kind"]),
        assumption=row["name"],
        entity=lens.roster.named(row.get("entity")),
        fact=row.get("fact"),
        belief=row.get("belief"),
        evidence=lens.cite(row),
        origin=Origin(row["origin"]),
        broken_by=None if lens.spoiler_safe else row.get("broken_by"),
    )
