"""Compare what two versions of the reader made of the same text."""

from collections import defaultdict
from dataclasses import replace

from kg.canon.base.terms import terms
from kg.canon.revisions.comparing import Snapshot, compare
from kg.graph.store import Record
from kg.model.draft_changes import ChangedFact, DraftChanges, Noted
from kg.model.text import counted


def compare_readings(old: Snapshot, new: Snapshot) -> DraftChanges:
    """A fact that is read from the same sentence in like words has changed, and is not lost and gained."""
    changes = compare(old, new)
    gained = {fact.id: fact for fact in changes.facts_gained}
    by_scene: dict[tuple[str, str | None], list[Record]] = defaultdict(list)
    for node in (node for key in gained for node in new.evidence[key] if "quote" in node):
        by_scene[node["subject"], node["scene"]].append(node)
    lost: list[Noted] = []
    changed = list(changes.facts_changed)
    for fact in changes.facts_lost:
        shared, key = max(
            (
                (_words_shared(was, now), now["fact"])
                for was in old.evidence[fact.id]
                for now in by_scene[was["subject"], was.get("scene")]
                if now["fact"] in gained
            ),
            default=(0, ""),
        )
        if shared:
            changed.append(ChangedFact(fact, gained.pop(key)))
        else:
            lost.append(fact)
    # The text is the same, so no scene has lost its support.
    return replace(
        changes,
        facts_gained=tuple(gained.values()),
        facts_lost=tuple(lost),
        facts_changed=tuple(changed),
        unsupported=(),
    )


def _words_shared(was: Record, now: Record) -> int:
    if "quote" not in was or was["end"] <= now["start"] or now["end"] <= was["start"]:
        return 0
    before, after = (set(terms(f"{node['text']} {node.get('words', '')}")) for node in (was, now))
    return len(before & after)


def tally(changes: DraftChanges, excerpts: int) -> str:
    facts = counted(len(changes.facts_gained), "fact")
    entities = counted(len(changes.entities_gained), "entity", "entities")
    parts = [
        f"{facts} gained, {len(changes.facts_lost):,} lost and {len(changes.facts_changed):,} changed",
        f"{entities} gained and {len(changes.entities_lost):,} lost",
        f"{counted(excerpts, 'excerpt')} in all",
    ]
    if changes.new_conflicts:
        parts.append(counted(len(changes.new_conflicts), "new slip"))
    if changes.lapsed:
        parts.append(f"{counted(len(changes.lapsed), 'decision')} lapsed")
    return "; ".join(parts)
