"""What a bible is derived from: the drafts, the decisions, and the stored ids and order keys to reuse."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from kg.canon.base.drafts import Draft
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
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for row in store.read("story/name_uses", story=story.id):
        uses[name_key(row["name"])][row["entity"]] += row["uses"] + 1
    chapters = store.read("story/outline", story=story.id)
    sources = store.read("story/sources", story=story.id)
    # Deriving without the draft would delete the book's scenes.
    if lost := next((row["name"] for row in sources if row["packed"] is None), None):
        raise ConflictError(
            f'"{story.name}" has lost the draft of {lost}, so it was left alone. Run `kg doctor`.'
        )
    return StoryInputs(
        {row["name"]: Draft.unpack(row["packed"]) for row in sources},
        load_decisions(store, story),
        {scene["id"]: scene["order"] for chapter in chapters for scene in chapter["scenes"]},
        dict(uses),
        stored_reader(store, story),
    )


def stored_reader(store: Store, story: StoryKey) -> str | None:
    return next((row["reader"] for row in store.read("story/reader", uid=story.uid)), None)


def load_draft(store: Store, story: StoryKey, key: str) -> Draft:
    rows = store.read("history/draft", story=story.id, id=key)
    if not rows:
        raise ConflictError(f'"{story.name}" has lost an earlier draft. Run `kg doctor`.')
    return Draft.unpack(rows[0]["packed"])


def load_decisions(store: Store, story: StoryKey) -> tuple[Decision, ...]:
    rows = store.read("story/decisions", story=story.id)
    return tuple(Decision(row["id"], load_body(row["body"]), row["source"]) for row in rows)
