"""What a bible is derived from: the drafts, the decisions, and the stored ids and order keys to reuse."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from kg.canon.base.caches import memory_cache
from kg.canon.base.draft_store import load_draft
from kg.canon.base.drafts import Draft
from kg.canon.base.revision_cache import cached
from kg.graph.store import Store
from kg.graph.stories import StoryKey
from kg.model.decisions import Decision, load_body
from kg.model.errors import ConflictError
from kg.model.text import name_key


@dataclass(frozen=True, slots=True)
class StoryInputs:
    # By source name, in reading order.
    drafts: dict[str, Draft] = field(default_factory=dict)
    decisions: tuple[Decision, ...] = ()
    scene_orders: dict[str, int] = field(default_factory=dict)
    # For each name key, how often each stored entity goes by it.
    name_uses: dict[str, Counter[str]] = field(default_factory=dict)
    # The version of the reader that the stored bible comes from.
    reader: str | None = None


def load_inputs(store: Store, story: StoryKey) -> StoryInputs:
    if not story.revision:
        return StoryInputs()
    sources = store.read("story/sources", story=story.id)
    # Deriving without the draft would delete the book's scenes.
    if lost := next((row["name"] for row in sources if not row["whole"]), None):
        raise ConflictError(
            f'"{story.name}" has lost the draft of {lost}, so it was left alone. Run `kg doctor`.'
        )
    cache = memory_cache(story)
    drafts = {
        row["name"]: cache.drafts.get(row["draft"]) or load_draft(store, story, row["draft"])
        for row in sources
    }
    cache.drafts = {draft.id: draft for draft in drafts.values()}
    return StoryInputs(
        drafts,
        load_decisions(store, story),
        cached(
            story, "scene orders", lambda: dict(store.read("story/scene_orders", story=story.id)[0]["orders"])
        ),
        cached(story, "name uses", lambda: _name_uses(store, story)),
        stored_reader(store, story),
    )


def _name_uses(store: Store, story: StoryKey) -> dict[str, Counter[str]]:
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for entity, name, count in store.read("story/name_uses", story=story.id)[0]["names"]:
        uses[name_key(name)][entity] += count + 1
    return dict(uses)


def stored_reader(store: Store, story: StoryKey) -> str | None:
    return next((row["reader"] for row in store.read("story/reader", uid=story.uid)), None)


def load_decisions(store: Store, story: StoryKey) -> tuple[Decision, ...]:
    cache = memory_cache(story)
    stored = [
        (row["id"], row["body"], row["source"]) for row in store.read("story/decisions", story=story.id)
    ]
    cache.decisions = decisions = {
        (key, body, source): cache.decisions.get((key, body, source))
        or Decision(key, load_body(body), source)
        for key, body, source in stored
    }
    return tuple(decisions.values())
