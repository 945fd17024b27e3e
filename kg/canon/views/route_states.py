"""Which states hold at a passage of a branching story: each that some route to it has told last."""

from collections import defaultdict
from collections.abc import Sequence

from kg.canon.views.view_filter import ViewFilter
from kg.graph.store import Record


def with_ends_by_route(view_filter: ViewFilter, rows: Sequence[Record]) -> list[Record]:
    """The rows of `view/facts`, whose `until` goes by the order of the scenes, with it set by their links."""
    lines: dict[tuple[str, str], list[Record]] = defaultdict(list)
    for row in rows:
        lines[row["subject"], row["line"]].append(row)
    ends = {key: end for line in lines.values() if line[1:] for key, end in _ends(view_filter, line).items()}
    return [row | {"until": ends.get(row["id"], row["until"])} for row in rows]


def _ends(view_filter: ViewFilter, line: Sequence[Record]) -> dict[str, int | None]:
    tellings = sorted((telling["when"], row["id"]) for row in line for telling in row["tellings"])
    last_in = {_scene_key(view_filter, when): fact for when, fact in tellings}
    keys = {key for key in last_in if key is not None}
    met = view_filter.outline.routes.last_met(keys, view_filter.stop.order if view_filter.stop else None)
    standing = {last_in.get(key) for key in met}
    return {
        row["id"]: row["ruled_until"] if row["id"] in standing else _replaced_at(row, tellings)
        for row in line
    }


def _scene_key(view_filter: ViewFilter, when: int) -> int | None:
    """None for what happens before the story starts."""
    stop = view_filter.outline.happening_at(when)
    return stop.order if stop and stop.world_order >= view_filter.outline.scenes[0].world_order else None


def _replaced_at(row: Record, tellings: Sequence[tuple[int, str]]) -> int:
    """In a loop, what replaces it may come earlier in the order."""
    latest = max(telling["when"] for telling in row["tellings"])
    others = [when for when, fact in tellings if fact != row["id"]]
    return row["ruled_until"] or next((when for when in others if when >= latest), others[-1])
