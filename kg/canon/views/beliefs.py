"""What characters believe in a view."""

import math
from collections.abc import Iterable

from kg.canon.derive.questions import UNKNOWN
from kg.canon.views.ranking import CATEGORY_WEIGHTS
from kg.canon.views.route_beliefs import with_beliefs_by_route
from kg.canon.views.view_filter import ViewFilter
from kg.graph.store import Record
from kg.model.bible import Accuracy, Belief, Named
from kg.model.text import sentence
from kg.model.vocabulary import Attribute, Category, EntityType, Learned, Origin

_SECRET_WEIGHT = 2.0
_FALSE_WEIGHT = 3.0
_AUTHOR_WEIGHT = 10.0


def beliefs_of(
    view_filter: ViewFilter, holders: Iterable[str], *, ended: bool = False, only: Iterable[str] | None = None
) -> list[Belief]:
    """In the order learned. Those forgotten or superseded come only with `ended`. `only` lists ids."""
    wanted = None if only is None else dict.fromkeys(only, True)
    by_route = view_filter.outline.routes.branches and not view_filter.world_time
    # Whether a belief ends on a route depends on the other answers to its question.
    rows = view_filter.read(
        "knowledge/beliefs",
        holders=view_filter.cast.ids(holders),
        ended=ended or by_route,
        only=None if by_route else wanted,
    )
    if by_route:
        rows = [row for row in with_beliefs_by_route(view_filter, rows) if ended or row["until"] is None]
        rows = [row for row in rows if wanted is None or row["belief"]["id"] in wanted]
    return [belief for row in rows if (belief := _belief(view_filter, row))]


def ranked_beliefs(view_filter: ViewFilter, holder: str) -> list[Belief]:
    """What matters most first: the author's entries, weighty news, secrets that few share, and errors."""
    beliefs = beliefs_of(view_filter, [holder])
    rows = view_filter.read("knowledge/sharers", beliefs=[belief.id for belief in beliefs])
    sharers = {row["id"]: max(row["sharers"], 1) for row in rows}

    def weight(belief: Belief) -> float:
        about = view_filter.cast.entities[belief.about.id] if belief.about else None
        if not is_news(view_filter, belief):
            return 0
        return (
            CATEGORY_WEIGHTS[belief.category]
            + _SECRET_WEIGHT / sharers[belief.id]
            + _FALSE_WEIGHT * (belief.accuracy is Accuracy.FALSE)
            + _AUTHOR_WEIGHT * (belief.origin is Origin.AUTHOR)
            + math.log10(1 + (about.mentions if about else 0))
            - _SECRET_WEIGHT * (belief.about == belief.holder)
        )

    return sorted(beliefs, key=weight, reverse=True)


def is_news(view_filter: ViewFilter, belief: Belief) -> bool:
    """Where people were last seen is always going out of date, so it counts only if the author entered it."""
    if belief.attribute != Attribute.LOCATION or belief.origin is Origin.AUTHOR or not belief.about:
        return True
    return view_filter.cast.entities[belief.about.id].type is not EntityType.CHARACTER


def _belief(view_filter: ViewFilter, row: Record) -> Belief | None:
    found, named = row["belief"], view_filter.cast.named
    holder, about = named(found["holder"]), named(found["subject"])
    # Seeing someone leave ends a belief about where they are, and starts none.
    if not holder or found["answer"] == UNKNOWN or not (found["sentence"] or about):
        return None
    return Belief(
        id=found["id"],
        holder=holder,
        about=about,
        text=view_filter.worded(_text(found, about)),
        category=Category(found["category"]),
        attribute=found["attribute"],
        other=named(found["other"]),
        accuracy=Accuracy.of(found["confidence"], right=row["right"]),
        confidence=found["confidence"],
        learned=Learned(found["learned"]),
        source=named(found["source"]),
        origin=Origin(found["origin"]),
        since=view_filter.happening_at(found["when"]),
        until=view_filter.happening_at(row["until"]),
        held=row["until"] is None,
        evidence=view_filter.cite(found),
        fact=row["fact"],
        negated=found["negated"],
    )


def _text(found: Record, about: Named | None) -> str:
    return found["sentence"] or sentence(about.name if about else "", found["text"])
