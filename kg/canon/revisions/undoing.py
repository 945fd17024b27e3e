"""Plan the undoing of a change."""

import json
from collections.abc import Mapping, Sequence

from kg.canon.base.draft_store import load_draft
from kg.canon.base.drafts import Draft, words_dropped
from kg.canon.base.story_inputs import StoryInputs
from kg.canon.revisions.book_order import restored
from kg.canon.revisions.decision_diff import entry_id
from kg.canon.revisions.following.amending import DraftFollower
from kg.canon.revisions.history import all_changes
from kg.canon.revisions.past_sources import PastSources, decisions_in
from kg.canon.revisions.writing import CREATE, REPAIR, REREAD, Edit
from kg.canon.views.view_filter import ViewFilter
from kg.graph.store import Record
from kg.model.decisions import Decision
from kg.model.errors import ConflictError, NeedsConfirmationError, NotFoundError
from kg.model.text import listed


def plan_undo(view_filter: ViewFilter, inputs: StoryInputs, revision: int | None, *, force: bool) -> Edit:
    """Without a revision, the latest change that still stands and is no undo."""
    changes = all_changes(view_filter)
    change = _to_undo(changes, revision)
    [states] = view_filter.read("history/states", revisions=[change["revision"]])
    before, after = json.loads(states["before"]), json.loads(states["after"])
    _refuse_if_built_on(change, changes, _entry_ids(after) - _entry_ids(before))
    drafts = {
        source: load_draft(view_filter.store, view_filter.story, key) if key else None
        for source, key in before["drafts"].items()
    }
    was, became = ({d.id: d for d in decisions_in(state)} for state in (before, after))
    standing = {decision.id: decision for decision in inputs.decisions}
    # A decision in both states was amended to follow the text. It is put back if nothing changed it since.
    amended = [old for key, old in was.items() if key in became and standing.get(key) == became[key]]
    made = [old for key, old in was.items() if key not in became]
    if made and not drafts:
        made = _brought_up_to_date(view_filter, inputs, made, change["revision"])
    edit = Edit(
        "undo",
        f"Undid {change['revision']}: {change['name']}",
        made,
        [standing.get(key, new) for key, new in became.items() if key not in was],
        drafts,
        change["items"],
        undoes=change["revision"],
        amended=amended,
        order=restored(list(inputs.drafts), before.get("order", ()), after.get("order", ())),
    )
    if drafts and not force and change["kind"] != "scene" and (loss := _large_loss(inputs, edit)):
        raise NeedsConfirmationError(
            f"Undoing change {change['revision']} ({change['name']}) would remove {loss}.",
            "If you mean it, add --yes.",
        )
    return edit


def _to_undo(changes: Sequence[Record], revision: int | None) -> Record:
    if revision is None:
        edits = (one for one in changes if not one["undoes"] and one["kind"] not in (CREATE, REPAIR, REREAD))
        standing = next((change for change in edits if not change["undone_by"]), None)
        if standing is None:
            raise NotFoundError("There is nothing left to undo.")
        return standing
    change = next((change for change in changes if change["revision"] == revision), None)
    if change is None:
        raise NotFoundError(f"There is no change {revision}. `kg history` lists them.")
    if change["kind"] == REREAD:
        raise ConflictError(f"Change {revision} cannot be undone: the earlier reader is no longer installed.")
    if change["kind"] == CREATE:
        raise ConflictError(f"Change {revision} created the story. To take it back, delete the story.")
    if change["kind"] == REPAIR:
        raise ConflictError(f"Change {revision} only repaired the bible, so there is nothing to undo.")
    if change["undone_by"]:
        raise ConflictError(f"Change {revision} was already undone, by change {change['undone_by']}.")
    return change


def _refuse_if_built_on(change: Record, changes: Sequence[Record], created: set[str]) -> None:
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


def _entry_ids(state: Record) -> set[str]:
    bodies = (decision["body"] for decision in state["decisions"])
    return {key for body in bodies if (key := body.get("id") or body.get("new_id"))}


def _brought_up_to_date(
    view_filter: ViewFilter, inputs: StoryInputs, decisions: list[Decision], revision: int
) -> list[Decision]:
    """Decisions that were withdrawn at `revision` have missed the drafts since."""
    past = PastSources(view_filter.store, view_filter.story)
    if past.revisions[-1] <= revision:
        return decisions
    follower = DraftFollower(view_filter.store, view_filter.story, inputs, past.drafts(revision))
    return follower.backwards(decisions)


def _large_loss(inputs: StoryInputs, edit: Edit) -> str | None:
    """Over half of the story's words; or of its entries, if it has no text."""
    if words := sum(draft.words() for draft in inputs.drafts.values()):
        dropped = _words_dropped(inputs.drafts, edit.drafts)
        return f"about {dropped:,} of the story's {words:,} words" if dropped > words / 2 else None
    had = {entry_id(decision.body) for decision in inputs.decisions} - {""}
    gone = had & {entry_id(d.body) for d in edit.withdrawn} - {entry_id(d.body) for d in edit.made}
    return f"{len(gone):,} of the story's {len(had):,} entries" if len(gone) > len(had) / 2 else None


def _words_dropped(old: Mapping[str, Draft], new: Mapping[str, Draft | None]) -> int:
    return sum(words_dropped(old[name], draft or Draft()) for name, draft in new.items() if name in old)
