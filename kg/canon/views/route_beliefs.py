"""Beliefs in a branching story, where a later answer supersedes an earlier one only on its own routes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from kg.canon.views.view_filter import ViewFilter
from kg.graph.store import Record


def with_beliefs_by_route(view_filter: ViewFilter, rows: Sequence[Record]) -> list[Record]:
    """The rows of `knowledge/beliefs`, which go by the order of the scenes, corrected by their links."""
    questions: dict[tuple[str, str, str], list[Record]] = defaultdict(list)
    for row in sorted(rows, key=lambda row: row["rank"]):
        questions[
            view_filter.cast.shown(row["belief"]["holder"]), row["topic"], row["belief"]["slot"]
        ].append(row)
    held = {key for answers in questions.values() for key in _held_on_some_route(view_filter, answers)}
    meet = view_filter.outline.routes.meet
    return [
        row
        | ({"until": None} if row["belief"]["id"] in held else {})
        # What another branch tells makes it neither true nor false.
        | ({} if meet(row["belief"]["told"], row["judged_at"]) else {"right": None, "fact": None})
        for row in rows
    ]


def _held_on_some_route(view_filter: ViewFilter, answers: Sequence[Record]) -> Iterator[str]:
    """Of one holder's answers to one question, in order. Of those that say the same, only the last."""
    here = view_filter.last_scene.order if view_filter.last_scene else None
    given = set()
    for place, row in reversed(list(enumerate(answers))):
        belief = row["belief"]
        meaning = belief["answer"], belief["negated"]
        if meaning in given or row["ruled_until"] is not None:
            continue
        later = (one["belief"] for one in answers[place + 1 :])
        # "Not in Velm" supersedes only "in Velm".
        rivals = [one["told"] for one in later if not one["negated"] or one["answer"] == belief["answer"]]
        if row["until"] is None or view_filter.outline.routes.avoids_after(belief["told"], rivals, here):
            given.add(meaning)
            yield belief["id"]
