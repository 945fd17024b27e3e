"""Refuse an edit that would be reported as made, though the bible would not show it."""

from collections.abc import Sequence

from kg.canon.derive.bible import Bible
from kg.graph import nodes
from kg.graph.writer import GraphDiff
from kg.model.decisions import Decision, EntityRemoval, Merge
from kg.model.entries import EntityRef
from kg.model.errors import BadInputError, ConflictError

# Other kinds may confirm what was read, so that it stays so in later drafts.
_MUST_CHANGE = {
    "edit": "That would change nothing: it is so already.",
    "remove": "That would change nothing, so it was not removed. `kg history` shows what brought it.",
    "merge": "These cannot be made one, so nothing was merged.",
    "unmerge": "These would stay one, so nothing was parted.",
    "split": "Nothing would move, so nothing was split.",
}


def refuse_without_effect(kind: str, made: Sequence[Decision], bible: Bible, diff: GraphDiff) -> None:
    if kind not in _MUST_CHANGE:
        return
    written = (row for row, _ in (*diff.created, *diff.updated))
    if not diff.deleted and all(row.node is nodes.Lapse for row in written):
        raise BadInputError(_MUST_CHANGE[kind])
    if not any(isinstance(decision.body, Merge | EntityRemoval) for decision in made):
        return
    entities = {row.values["id"]: row.values for row in bible.rows if row.family == "Entity"}
    merges = {entity.get("same_as_decision") for entity in entities.values()}
    for decision in made:
        body = decision.body
        if isinstance(body, Merge) and decision.id not in merges:
            raise ConflictError(_MUST_CHANGE["merge"])
        if (
            isinstance(body, EntityRemoval)
            and isinstance(body.entity, EntityRef)
            and body.entity.id in entities
        ):
            raise ConflictError(f"{body.entity.names[0]} would stay, since an imported file refers to it.")
