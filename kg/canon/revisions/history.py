"""The audit trail, and undo."""

import json
from collections.abc import Sequence

from kg.canon.base.draft_store import load_draft
from kg.canon.revisions.writing import REPAIR, REREAD, Edit
from kg.canon.views.view_filter import ViewFilter
from kg.graph.store import Record
from kg.model.bible import Change
from kg.model.decisions import Decision, load_body
from kg.model.errors import ConflictError, NotFoundError
from kg.model.text import listed, words


def history(view_filter: ViewFilter, name: str | None = None, *, limit: int | None = None) -> list[Change]:
    """Newest first. With a name, the changes that made a difference to that entity."""
    changes = _changes(view_filter)
    shown = (changes if name is None else _concerning(view_filter, changes, name))[:limit]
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
        ids = set(view_filter.cast.ids([view_filter.cast.find(name).id]))
    except NotFoundError:
        # What has been removed is found by its id, or by what the summaries call it.
        wanted = f" {' '.join(words(name))} "
        if found := [c for c in changes if name in c["items"] or wanted in f" {' '.join(words(c['name']))} "]:
            return found
        raise
    return [
        change for change in changes if ids.intersection(change["items"] + change["uses"] + change["affects"])
    ]


def _changes(view_filter: ViewFilter) -> list[Record]:
    changes = [row["change"] for row in view_filter.read("history/changes")]
    undone_by: dict[int, int] = {}
    for change in changes:
        change["undone_by"] = undone_by.get(change["revision"])
        # Ignore an undo that was itself undone.
        if change["undoes"] and not change["undone_by"]:
            undone_by[change["undoes"]] = change["revision"]
    return changes


def plan_undo(view_filter: ViewFilter, revision: int | None) -> Edit:
    """Without a revision, the latest change that still stands and is no undo."""
    changes = _changes(view_filter)
    change = _to_undo(changes, revision)
    [states] = view_filter.read("history/states", revisions=[change["revision"]])
    before, after = json.loads(states["before"]), json.loads(states["after"])
    created = _entry_ids(after) - _entry_ids(before)
    in_the_way = [
        later
        for later in reversed(changes)
        if later["revision"] > change["revision"]
        and not later["undone_by"]
        and (later["undoes"] or 0) < change["revision"]
        and (set(later["items"]) & set(change["items"]) or created.intersection(later["uses"]))
    ]
    if in_the_way:
        names = listed(f"{later['revision']} ({later['name']})" for later in in_the_way)
        raise ConflictError(
            f"Change {change['revision']} cannot be undone while {names} stands. Undo that first."
        )
    drafts = {
        source: load_draft(view_filter.store, view_filter.story, key) if key else None
        for source, key in before["drafts"].items()
    }
    summary = f"Undid {change['revision']}: {change['name']}"
    return Edit(
        "undo",
        summary,
        _decisions(before),
        _decisions(after),
        drafts,
        change["items"],
        undoes=change["revision"],
    )


def _to_undo(changes: Sequence[Record], revision: int | None) -> Record:
    if revision is None:
        edits = (
            change for change in changes if not change["undoes"] and change["kind"] not in (REPAIR, REREAD)
        )
        standing = next((change for change in edits if not change["undone_by"]), None)
        if standing is None:
            raise NotFoundError("There is nothing left to undo.")
        return standing
    change = next((change for change in changes if change["revision"] == revision), None)
    if change is None:
        raise NotFoundError(f"There is no change {revision}. `kg history` lists them.")
    if change["kind"] == REREAD:
        raise ConflictError(f"Change {revision} cannot be undone: the earlier reader is no longer installed.")
    if change["undone_by"]:
        raise ConflictError(f"Change {revision} was already undone, by change {change['undone_by']}.")
    return change


def _entry_ids(state: Record) -> set[str]:
    bodies = (decision["body"] for decision in state["decisions"])
    return {key for body in bodies if (key := body.get("id") or body.get("new_id"))}


def _decisions(state: Record) -> list[Decision]:
    return [Decision(d["id"], load_body(json.dumps(d["body"])), d["source"]) for d in state["decisions"]]
