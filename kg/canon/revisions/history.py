"""The audit trail."""

from collections.abc import Iterable, Sequence

from kg.canon.views.view_filter import ViewFilter
from kg.graph.store import Record
from kg.model.bible import Change
from kg.model.errors import NotFoundError
from kg.model.text import words


def history(view_filter: ViewFilter, name: str | None = None, *, limit: int | None = None) -> list[Change]:
    """Newest first. With a name, the changes that made a difference to that entity."""
    changes = all_changes(view_filter)
    return _with_states(
        view_filter, (changes if name is None else _concerning(view_filter, changes, name))[:limit]
    )


def histories(view_filter: ViewFilter, entities: Iterable[str]) -> list[tuple[str, Change]]:
    """Each entity's id with each change that made a difference to it."""
    changes = all_changes(view_filter)
    found = [(key, change) for key in entities for change in _to_entity(view_filter, changes, key)]
    distinct = list({change["revision"]: change for _, change in found}.values())
    loaded = {change.revision: change for change in _with_states(view_filter, distinct)}
    return [(key, loaded[change["revision"]]) for key, change in found]


def _with_states(view_filter: ViewFilter, shown: Sequence[Record]) -> list[Change]:
    states = {
        row["revision"]: row
        for row in view_filter.read("history/states", revisions=[c["revision"] for c in shown])
    }
    return [
        Change(
            c["revision"],
            c["kind"],
            c["name"],
            c["by"],
            c["at"].to_native(),
            states[c["revision"]]["before"],
            states[c["revision"]]["after"],
            tuple(c["items"]),
            c["undone_by"],
        )
        for c in shown
    ]


def _concerning(view_filter: ViewFilter, changes: Sequence[Record], name: str) -> list[Record]:
    try:
        return _to_entity(view_filter, changes, view_filter.cast.find(name).id)
    except NotFoundError:
        # What has been removed is found by its id, or by what the summaries call it.
        wanted = f" {' '.join(words(name))} "
        if found := [c for c in changes if name in c["items"] or wanted in f" {' '.join(words(c['name']))} "]:
            return found
        raise


def _to_entity(view_filter: ViewFilter, changes: Sequence[Record], entity: str) -> list[Record]:
    ids = set(view_filter.cast.ids([entity]))
    return [
        change for change in changes if ids.intersection(change["items"] + change["uses"] + change["affects"])
    ]


def all_changes(view_filter: ViewFilter) -> list[Record]:
    """Newest first, each with the revision that undid it."""
    changes = [row["change"] for row in view_filter.read("history/changes")]
    undone_by: dict[int, int] = {}
    for change in changes:
        change["undone_by"] = undone_by.get(change["revision"])
        # Ignore an undo that was itself undone.
        if change["undoes"] and not change["undone_by"]:
            undone_by |= dict.fromkeys([change["undoes"], *(change["also_undoes"] or ())], change["revision"])
    return changes
