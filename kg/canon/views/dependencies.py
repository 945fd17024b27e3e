"""What scenes take for granted, and which of it applied retcons have broken."""

from collections.abc import Iterable

from kg.canon.views.view_filter import ViewFilter
from kg.graph.store import Record
from kg.model.bible import Dependency, Need
from kg.model.vocabulary import Origin


def dependencies_of(view_filter: ViewFilter, scene_ids: Iterable[str]) -> list[Dependency]:
    reached = {scene.id for scene in view_filter.visible_scenes()}
    rows = view_filter.read("retcon/dependencies", scenes=[key for key in scene_ids if key in reached])
    # What the author notes of a scene's needs may well give away what is to come.
    shown = (row["dependency"] for row in rows)
    return [
        dependency(view_filter, row)
        for row in shown
        if not view_filter.spoiler_safe or row["origin"] != Origin.AUTHOR
    ]


def to_do(view_filter: ViewFilter) -> list[Dependency]:
    return [dependency(view_filter, row["dependency"]) for row in view_filter.read("retcon/broken")]


def dependency(view_filter: ViewFilter, row: Record) -> Dependency:
    return Dependency(
        id=row["id"],
        position=view_filter.outline.by_id[row["scene"]].position,
        kind=Need(row["kind"]),
        assumption=view_filter.worded(row["name"]),
        entity=view_filter.cast.named(row.get("entity")),
        fact=row.get("fact"),
        belief=row.get("belief"),
        evidence=view_filter.cite(row),
        origin=Origin(row["origin"]),
        broken_by=None if view_filter.spoiler_safe else row.get("broken_by"),
    )
