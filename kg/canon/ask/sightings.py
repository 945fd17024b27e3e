"""Where an entity last appears. What was told of it before that may no longer be so."""

from kg.canon.base.outline import OutlineScene
from kg.canon.views.view_filter import ViewFilter
from kg.model.bible import Citation


def last_appearance(
    view_filter: ViewFilter, entity: str, *, in_person: bool
) -> tuple[OutlineScene, Citation | None] | None:
    """The latest scene in the story's world that mentions it, or in which it is present."""
    rows = view_filter.read("view/appearances", entities=view_filter.cast.ids([entity]))
    mentions = [row["mention"] for row in rows if row["mention"]["present"] or not in_person]
    latest = max(mentions, key=lambda mention: mention["when"], default=None)
    return (view_filter.outline.by_id[latest["scene"]], view_filter.cite(latest)) if latest else None
