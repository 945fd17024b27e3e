"""The author's rulings that views read as they were made, since nothing is derived from them."""

from typing import TypeVar

from kg.canon.views.view_filter import ViewFilter
from kg.canon.views.visible_cast import VisibleCast
from kg.model.bible import Entity
from kg.model.decisions import load_body
from kg.model.entries import EntityRef, Model, Who

M = TypeVar("M", bound=Model)


def standing_rulings(view_filter: ViewFilter, *kinds: type[M]) -> dict[str, M]:
    """By id, in the order made. They have no position and may name anything, so a reader gets none."""
    if view_filter.spoiler_safe:
        return {}
    rows = view_filter.read("view/rulings", kinds=[kind.model_fields["kind"].default for kind in kinds])
    bodies = ((row["id"], load_body(row["body"])) for row in rows)
    return {key: body for key, body in bodies if isinstance(body, kinds)}


def entity_of(cast: VisibleCast, who: Who) -> Entity | None:
    """None if the view does not have them. A story file's ruling may give a name in place of an id."""
    key, names = (who.id, who.names) if isinstance(who, EntityRef) else (who, (who,))
    by_name = (entity for name in names for entity in cast.matching(name))
    return cast.entities.get(cast.shown(key)) or next(by_name, None)
