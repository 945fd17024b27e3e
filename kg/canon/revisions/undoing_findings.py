"""Plan the undoing of all that one model or assistant has found."""

import json
from collections.abc import Collection, Hashable, Sequence

from kg.canon.base.story_inputs import StoryInputs
from kg.canon.revisions.history import all_changes
from kg.canon.revisions.past_sources import decisions_in
from kg.canon.revisions.writing import BY_MODEL, Edit
from kg.canon.views.view_filter import ViewFilter
from kg.graph.store import Record
from kg.model.decisions import AnyFinding, Decision, topic_of
from kg.model.errors import NotFoundError
from kg.model.text import counted, listed


def plan_undo_of_findings(view_filter: ViewFilter, inputs: StoryInputs, model: str) -> Edit:
    """The findings of other models that these replaced come back. The author's later changes stay."""
    findings = [(one, one.body) for one in inputs.decisions if isinstance(one.body, AnyFinding)]
    withdrawn = [decision for decision, body in findings if body.model == model]
    changes = [change for change in all_changes(view_filter) if change["kind"] == BY_MODEL]
    revisions = sorted(one["revision"] for one in changes if one["by"] == model and not one["undone_by"])
    if not (withdrawn or revisions):
        others = sorted({f'"{body.model}"' for _, body in findings})
        hint = f" There are findings of {listed(others)}." if others else ""
        raise NotFoundError(f'The story has no findings of "{model}".{hint}')
    freed = {topic_of(body) for _, body in findings if body.model == model}
    made = _last_replaced(view_filter, changes, model, freed)
    return Edit(
        "undo",
        f"Undid {counted(len(revisions), 'change')} by {model}",
        made,
        withdrawn,
        items=[decision.id for decision in made + withdrawn],
        undoes=next(iter(revisions), None),
        also_undoes=revisions[1:],
    )


def _last_replaced(
    view_filter: ViewFilter, changes: Sequence[Record], model: str, topics: Collection[Hashable]
) -> list[Decision]:
    """On each topic, the latest finding that another model made and the author has not undone."""
    is_undone = {change["revision"]: bool(change["undone_by"]) for change in changes}
    rows = view_filter.read("history/states", revisions=list(is_undone))
    undone: set[str] = set()
    latest: dict[Hashable, Decision] = {}
    for row in sorted(rows, key=lambda row: row["revision"]):
        for old in decisions_in(json.loads(row["before"])):
            if isinstance(old.body, AnyFinding) and old.body.model != model and old.id not in undone:
                latest[topic_of(old.body)] = old
        if is_undone[row["revision"]]:
            undone.update(made["id"] for made in json.loads(row["after"])["decisions"])
    return [decision for topic, decision in latest.items() if topic in topics]
