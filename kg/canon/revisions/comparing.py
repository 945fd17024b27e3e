"""Compare the bibles of two drafts."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace

from kg.canon.base.caches import saved_rows
from kg.canon.base.drafts import Draft
from kg.canon.base.outline import Outline
from kg.canon.base.story_inputs import load_inputs
from kg.canon.derive.bible import derive_story
from kg.canon.derive.questions import STATES, plain_wording
from kg.canon.revisions.entity_changes import EntityComparison, entered_changes
from kg.canon.revisions.following.amending import DraftFollower
from kg.canon.revisions.following.renames import Renames
from kg.canon.revisions.past_sources import PastSources
from kg.graph.rows import Row
from kg.graph.store import Record, Store
from kg.graph.stories import StoryKey
from kg.model.bible import Need
from kg.model.draft_changes import ChangedFact, DraftChanges, Lapse, Noted, SceneChange, SceneFate
from kg.model.errors import NotFoundError
from kg.model.moments import longest_increasing
from kg.model.progress import Progress
from kg.model.slips import DEFAULT_CONFIDENCE
from kg.model.text import locate

# A fact's (subject, wording) pairs.
Wordings = set[tuple[str, str]]

_COMPARED = frozenset(("Entity", "Fact", "Evidence", "Belief", "Dependency", "Conflict", "Lapse"))


class Snapshot:
    """As much of a bible as a comparison needs, whether it is stored or freshly derived."""

    def __init__(self, drafts: Mapping[str, Draft], found: Iterable[tuple[str, Record]]) -> None:
        self.outline = Outline.of_drafts(drafts)
        self.texts = {scene.id or "": scene.text for draft in drafts.values() for scene in draft.scenes()}
        self.nodes: dict[str, dict[str, Record]] = defaultdict(dict)
        for label, node in sorted(found, key=lambda one: (one[1].get("told", 0), one[1]["id"])):
            self.nodes[label][node["id"]] = node
        self.evidence: dict[str, list[Record]] = defaultdict(list)
        for node in self.nodes["Evidence"].values():
            self.evidence[node["fact"]].append(node)

    @classmethod
    def derived(cls, drafts: Mapping[str, Draft], rows: Iterable[Row]) -> "Snapshot":
        return cls(drafts, ((row.family, row.values) for row in rows if row.family in _COMPARED))

    @classmethod
    def stored(cls, store: Store, story: StoryKey, drafts: Mapping[str, Draft]) -> "Snapshot":
        if (saved := saved_rows(story)) is not None:
            return cls.derived(drafts, saved)
        rows = store.read("history/snapshot", story=story.id, labels=sorted(_COMPARED))
        return cls(drafts, ((row["label"], row["node"]) for row in rows))

    def wordings(self, fact: str, rename: Callable[[str], str]) -> Wordings:
        return {(node["subject"], plain_wording(rename(node["text"]))) for node in self.evidence[fact]}

    def fact(self, key: str) -> Noted:
        cited = next(filter(None, map(self.outline.cite, self.evidence[key])), None)
        return Noted(key, self.nodes["Fact"][key]["name"], cited)

    def order(self, key: str | None) -> int:
        scene = self.outline.by_id.get(key or "")
        return scene.order if scene else 0


def compare(old: Snapshot, new: Snapshot, rename: Callable[[str], str] = str) -> DraftChanges:
    """`rename` puts the new draft's names into an old wording, so that a rename changes no fact."""
    old_wordings = {key: old.wordings(key, rename) for key in old.nodes["Fact"]}
    new_wordings = {key: new.wordings(key, str) for key in new.nodes["Fact"]}
    lost, gained = (
        _only_in(old, old_wordings, new, new_wordings),
        _only_in(new, new_wordings, old, old_wordings),
    )
    entities = EntityComparison(old.nodes["Entity"], new.nodes["Entity"], same_text=old.texts == new.texts)
    entered = (
        one
        for label in ("Belief", "Dependency")
        if old.texts == new.texts
        for one in entered_changes(old.nodes[label], new.nodes[label], label)
    )
    answers = {slot: key for key in reversed(gained) if (slot := _question(new, key))}
    changed = {key: answers.pop(slot) for key in lost if (slot := _question(old, key)) and slot in answers}
    lapses = (node for key, node in new.nodes["Lapse"].items() if key not in old.nodes["Lapse"])
    return DraftChanges(
        scenes=tuple(_scenes(old, new)),
        entities_gained=entities.gained,
        entities_lost=entities.lost,
        entities_renamed=tuple(entities.renamed()),
        entries_changed=(*entities.entries(), *entered),
        facts_gained=tuple(new.fact(key) for key in gained if key not in changed.values()),
        facts_lost=tuple(old.fact(key) for key in lost if key not in changed),
        facts_changed=tuple(ChangedFact(old.fact(was), new.fact(now)) for was, now in changed.items()),
        new_conflicts=tuple(_new_conflicts(old, new)),
        unsupported=tuple(_unsupported(old, new)),
        lapsed=tuple(Lapse(node["id"], node["name"], node["why"]) for node in lapses),
    )


def compare_revisions(
    store: Store, story: StoryKey, before: int | None, after: int | None, progress: Progress
) -> DraftChanges:
    """Both revisions are read with today's decisions by hand, so that only the imports' changes show."""
    for revision in (before, after):
        if revision is not None and not 0 <= revision <= story.revision:
            raise NotFoundError(f"There is no change {revision}. `kg history` lists them.")
    past = PastSources(store, story)
    newer = max(one for one in past.revisions if one <= (story.revision if after is None else after))
    older = max(one for one in past.revisions if one <= (max(newer - 1, 0) if before is None else before))
    inputs = load_inputs(store, story)
    by_hand = [decision for decision in inputs.decisions if decision.source is None]

    def snapshot(revision: int) -> tuple[Snapshot, Renames]:
        found = past.drafts(revision)
        drafts = {name: found[name] for name in (*inputs.drafts, *found) if name in found}
        follower = DraftFollower(store, story, inputs, drafts)
        decisions = (*past.file_decisions(revision), *follower.forwards(by_hand))
        then = replace(inputs, drafts=drafts, decisions=decisions, name_uses=follower.name_uses())
        return Snapshot.derived(drafts, derive_story(story, then, progress).rows), follower.renames

    (old, to_old), (new, to_new) = snapshot(older), snapshot(newer)
    from_old = to_old.reversed()
    return compare(old, new, lambda text: to_new.apply(from_old.apply(text)))


def _scenes(old: Snapshot, new: Snapshot) -> Iterator[SceneChange]:
    scenes = new.outline.scenes
    in_place = set(longest_increasing([old.order(scene.id) or None for scene in scenes]))
    for index, scene in enumerate(scenes):
        if scene.id not in old.texts:
            yield SceneChange(SceneFate.ADDED, scene.position)
            continue
        if index not in in_place:
            yield SceneChange(SceneFate.MOVED, scene.position)
        if old.texts[scene.id] != new.texts[scene.id]:
            yield SceneChange(SceneFate.EDITED, scene.position)
    yield from (
        SceneChange(SceneFate.REMOVED, scene.position)
        for scene in old.outline.scenes
        if scene.id not in new.texts
    )


def _only_in(
    one: Snapshot, own: Mapping[str, Wordings], other: Snapshot, others: Mapping[str, Wordings]
) -> list[str]:
    """Compares wordings, not ids: a fact's id changes when its first statement is cut."""
    known = set().union(*others.values())
    meant = {_meaning(node) for node in other.nodes["Evidence"].values()}
    return [
        key
        for key in one.nodes["Fact"]
        if one.evidence[key]
        and not own[key] & known
        and not any(_meaning(node) in meant for node in one.evidence[key])
    ]


def _meaning(node: Record) -> tuple[object, ...]:
    return node.get("topic"), node["slot"], node["answer"], node["negated"]


def _question(snapshot: Snapshot, fact: str) -> tuple[object, ...] | None:
    """What a fact answers, such that a different answer in the next draft is a change to it."""
    first = snapshot.evidence[fact][0]
    return first.get("topic"), first["slot"], first.get("scene") if first["slot"] in STATES else None


def is_reported(conflict: Record) -> bool:
    return bool(conflict["status"] == "open" and conflict["confidence"] >= DEFAULT_CONFIDENCE)


def _new_conflicts(old: Snapshot, new: Snapshot) -> Iterator[Noted]:
    for key, node in new.nodes["Conflict"].items():
        if not (
            key in old.nodes["Conflict"] and old.nodes["Conflict"][key]["status"] == "open"
        ) and is_reported(node):
            yield Noted(key, node["name"], None)


def _unsupported(old: Snapshot, new: Snapshot) -> Iterator[Noted]:
    statements: dict[tuple[object, ...], list[Record]] = defaultdict(list)
    for node in [*new.nodes["Evidence"].values(), *new.nodes["Belief"].values()]:
        statements[node.get("holder"), *_meaning(node)].append(node)
    for key, need in old.nodes["Dependency"].items():
        belief = old.nodes["Belief"].get(need.get("belief") or "")
        support = [belief] if belief else old.evidence.get(need.get("fact") or "", [])
        scene, quote = need["scene"], need.get("quote")
        span = locate(new.texts.get(scene, ""), quote) if quote else None
        if not support or scene not in new.texts or (quote and not span):
            continue
        # A statement in the scene itself supports a lasting trait, but not an event, a state or knowledge.
        stands_alone = need["kind"] in (Need.FACT, Need.RELATIONSHIP) and support[0]["slot"] not in STATES
        now = (node for was in support for node in statements[was.get("holder"), *_meaning(was)])
        if not any(new.order(node.get("scene")) < new.order(scene) + stands_alone for node in now):
            found = {"scene": scene, "quote": quote, "start": span[0], "end": span[1]} if span else {}
            paragraph = new.texts[scene].count("\n\n", 0, span[0]) if span else 0
            label = new.outline.by_id[scene].position.label
            yield Noted(
                key,
                f"{label} assumes that {need['name']}",
                new.outline.cite(found | {"paragraph": paragraph}),
            )
