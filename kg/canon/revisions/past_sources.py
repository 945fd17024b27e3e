"""What a story's sources held at earlier revisions, replayed from the audit trail."""

import json

from kg.canon.base.draft_store import load_draft
from kg.canon.base.drafts import Draft
from kg.graph.store import Record, Store
from kg.graph.stories import StoryKey
from kg.model.decisions import Decision, load_body


class PastSources:
    def __init__(self, store: Store, story: StoryKey) -> None:
        self._store = store
        self._story = story
        self._changes = store.read("history/drafts", story=story.id)
        # Those at which a source changed, after 0.
        self.revisions: list[int] = [0, *(change["revision"] for change in self._changes)]

    def drafts(self, revision: int) -> dict[str, Draft]:
        ids: dict[str, str | None] = {}
        for _, after in self._states(revision):
            ids |= after["drafts"]
        return {source: load_draft(self._store, self._story, key) for source, key in ids.items() if key}

    def file_decisions(self, revision: int) -> list[Decision]:
        """The entries and rulings that the sources' files had brought."""
        standing: dict[str, Record] = {}
        for before, after in self._states(revision):
            brought = {one["id"]: one for one in after["decisions"] if one["source"]}
            for gone in {one["id"] for one in before["decisions"]} - brought.keys():
                standing.pop(gone, None)
            standing |= brought
        return decisions_in({"decisions": standing.values()})

    def renames(self) -> list[dict[str, str]]:
        """For each draft that replaced names, oldest first: each old name with its new one."""
        states = (json.loads(change["after"]) for change in self._changes)
        return [after["renames"] for after in states if "renames" in after]

    def _states(self, revision: int) -> list[tuple[Record, Record]]:
        changes = (change for change in self._changes if change["revision"] <= revision)
        return [(json.loads(change["before"]), json.loads(change["after"])) for change in changes]


def decisions_in(state: Record) -> list[Decision]:
    """Of a change's `before` or `after`."""
    return [Decision(d["id"], load_body(json.dumps(d["body"])), d["source"]) for d in state["decisions"]]
