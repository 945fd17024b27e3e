"""What must hold of every story's graph."""

import json
from dataclasses import dataclass

from kg.canon.base.caches import clear_memory_cache
from kg.canon.base.draft_store import DamagedDraftError
from kg.canon.base.story_inputs import load_inputs
from kg.graph.rows import links_by_label
from kg.graph.store import Store
from kg.graph.stories import StoryKey
from kg.model.text import counted, shorten

_FAULTS_BY_QUERY = {
    "doctor/misquoted": "with a quote that is not in the scene",
    "doctor/unsupported": "with no evidence",
    "doctor/unsearchable": "with no name or passage",
    "doctor/unlinked": "with an edge missing",
    "doctor/misdirected": "with an edge to another story or to a merged entity",
    "doctor/loops": "linked to itself",
}
_STATES_AT_ONCE = 50


@dataclass(frozen=True, slots=True)
class Damage:
    """Descriptions of what is wrong with a stored story."""

    # In the drafts, decisions or history. Only a backup has those.
    lost: list[str]
    # In what can be derived from them again.
    derived: list[str]

    def __bool__(self) -> bool:
        return bool(self.lost or self.derived)


def damage_to(store: Store, story: StoryKey) -> Damage:
    derived = []
    for query, fault in _FAULTS_BY_QUERY.items():
        [found] = store.read(query, story=story.id, links=links_by_label())
        if found["count"]:
            example = shorten(found["example"] or "")
            derived.append(f'{counted(found["count"], "node")} {fault}, such as "{example}"')
    try:
        lost = _lost(store, story)
    except (ValueError, KeyError, TypeError, DamagedDraftError):
        lost = ["a draft, decision or change that cannot be read"]
    return Damage(lost, derived)


def _lost(store: Store, story: StoryKey) -> list[str]:
    """Replay the audit trail, and compare where it ends with what is stored."""
    drafts: dict[str, str | None] = {}
    decisions: set[str] = set()
    ever: set[str] = set()
    revisions = range(1, story.revision + 1)
    for start in range(0, story.revision, _STATES_AT_ONCE):
        wanted = list(revisions[start : start + _STATES_AT_ONCE])
        changes = {
            row["revision"]: row for row in store.read("history/states", story=story.id, revisions=wanted)
        }
        for revision in wanted:
            if revision not in changes:
                return [f"change {revision} missing from its history"]
            before, after = (json.loads(changes[revision][side]) for side in ("before", "after"))
            drafts |= after["drafts"]
            ever.update(filter(None, after["drafts"].values()))
            decisions -= {decision["id"] for decision in before["decisions"]}
            decisions |= {decision["id"] for decision in after["decisions"]}
    [stored] = store.read("doctor/inputs", story=story.id, drafts=sorted(ever))
    sources = dict(stored["drafts"])
    lost = [
        f"the draft of {name} missing" for name, key in drafts.items() if key and sources.get(name) != key
    ]
    if earlier := set(stored["gone"]) - set(drafts.values()):
        lost.append(f"{counted(len(earlier), 'earlier draft')} missing")
    if mismatched := decisions ^ set(stored["decisions"]):
        lost.append(f"{counted(len(mismatched), 'decision')} at odds with its history")
    if not lost:
        clear_memory_cache(story)
        load_inputs(store, story)
    return lost
