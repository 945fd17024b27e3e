"""Which states hold at a passage of a branching story: those that are the latest on some route."""

from collections import defaultdict
from collections.abc import Sequence

from kg.canon.views.view_filter import ViewFilter
from kg.graph.store import Record
from kg.model.moments import BACKGROUND, STRIDE, key_of, moment


def with_ends_by_route(view_filter: ViewFilter, rows: Sequence[Record]) -> list[Record]:
    """The rows of `view/facts`, whose `until` goes by the order of the scenes, with it set by their links."""
    by_state: dict[tuple[str, str], list[Record]] = defaultdict(list)
    for row in rows:
        by_state[row["subject"], row["state"]].append(row)
    ends = {
        key: end for facts in by_state.values() if facts[1:] for key, end in _ends(view_filter, facts).items()
    }
    return [row | {"until": ends.get(row["id"], row["until"])} for row in rows]


def _ends(view_filter: ViewFilter, facts: Sequence[Record]) -> dict[str, int | None]:
    timed_facts = sorted((one["when"], row["id"]) for row in facts for one in row["evidence"])
    routes, here = (
        view_filter.outline.routes,
        view_filter.last_scene.order if view_filter.last_scene else None,
    )
    told = [(_told(view_filter, when), fact) for when, fact in timed_facts]
    last_in = {key_of(at) or None: fact for at, fact in told if not routes.is_optional(at)}
    standing = {last_in.get(key) for key in routes.last_met({key for key in last_in if key}, here)}
    for at, fact in told:
        if routes.is_optional(at) and routes.avoids_after(at, (one for one, _ in told if one != at), here):
            standing.add(fact)
    return {
        row["id"]: row["ruled_until"] if row["id"] in standing else _replaced_at(row, timed_facts)
        for row in facts
    }


def _told(view_filter: ViewFilter, when: int) -> int:
    """Where a moment of world time is told. What happens before the story starts is background."""
    scene = view_filter.outline.happening_at(when)
    is_in_story = scene and scene.world_order >= view_filter.outline.scenes[0].world_order
    return moment(scene.order, when % STRIDE) if scene and is_in_story else BACKGROUND


def _replaced_at(row: Record, timed_facts: Sequence[tuple[int, str]]) -> int:
    """In a loop, what replaces it may come earlier in the order."""
    latest = max(one["when"] for one in row["evidence"])
    others = [when for when, fact in timed_facts if fact != row["id"]]
    return row["ruled_until"] or next((when for when in others if when >= latest), others[-1])
