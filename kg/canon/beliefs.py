"""What characters believe in a view."""

import math
from collections.abc import Iterable

from kg.canon.derive.questions import UNKNOWN
from kg.canon.lens import Lens
from kg.canon.ranking import CATEGORY_WEIGHTS
from kg.graph.store import Record
from kg.model.bible import Accuracy, Belief, Named
from kg.model.text import sentence
from kg.model.vocabulary import Attribute, Category, EntityType, Learned, Origin

UNCERTAIN_BELOW = 0.7
_SECRET_WEIGHT = 2.0
_FALSE_WEIGHT = 3.0
_AUTHOR_WEIGHT = 10.0


def beliefs_of(
    lens: Lens, holders: Iterable[str], *, ended: bool = False, only: Iterable[str] | None = None
) -> list[Belief]:
    """In the order learned. Those forgotten or superseded come only with `ended`. `only` lists ids."""
    wanted = None if only is None else dict.fromkeys(only, True)
    rows = lens.read("knowledge/beliefs", holders=lens.roster.ids(holders), ended=ended, only=wanted)
    return [belief for row in rows if (belief := _belief(lens, row))]


def ranked_beliefs(lens: Lens, holder: str) -> list[Belief]:
    """What matters most first: the author's entries, weighty news, secrets that few share, and errors."""
    beliefs = beliefs_of(lens, [holder])
    rows = lens.read("knowledge/sharers", beliefs=[belief.id for belief in beliefs])
    sharers = {row["id"]: max(row["sharers"], 1) for row in rows}

    def weight(belief: Belief) -> float:
        about = lens.roster.entities[belief.about.id] if belief.about else None
        # Where people were last seen is always going out of date, and is seldom news.
        if belief.attribute == Attribute.LOCATION and about and about.type is EntityType.CHARACTER:
            return _AUTHOR_WEIGHT * (belief.origin is Origin.AUTHOR)
        return (
            CATEGORY_WEIGHTS[belief.category]
            + _SECRET_WEIGHT / sharers[belief.id]
            + _FALSE_WEIGHT * (belief.accuracy is Accuracy.FALSE)
            + _AUTHOR_WEIGHT * (belief.origin is Origin.AUTHOR)
            + math.log10(1 + (about.mentions if about else 0))
            - _SECRET_WEIGHT * (belief.about == belief.holder)
        )

    return sorted(beliefs, key=weight, reverse=True)


def _belief(lens: Lens, row: Record) -> Belief | None:
    found, named = row["belief"], lens.roster.named
    holder, about = named(found["holder"]), named(found["subject"])
    # Seeing someone leave ends a belief about where they are, and starts none.
    if not holder or found["answer"] == UNKNOWN or not (found["sentence"] or about):
        return None
    return Belief(
        id=found["id"],
        holder=holder,
        about=about,
        text=_text(found, about),
        category=Category(found["category"]),
        attribute=found["attribute"],
        other=named(found["other"]),
        accuracy=_accuracy(found["confidence"], right=row["right"]),
        confidence=found["confidence"],
        learned=Learned(found["learned"]),
        source=named(found["source"]),
        origin=Origin(found["origin"]),
        since=lens.happening_at(found["when"]),
        until=lens.happening_at(row["until"]),
        held=row["until"] is None,
        evidence=lens.cite(found),
        fact=row["fact"],
    )


def _text(found: Record, about: Named | None) -> str:
    return found["sentence"] or sentence(about.name if about else "", found["text"])


def _accuracy(confidence: float, *, right: bool | None) -> Accuracy:
    if confidence < UNCERTAIN_BELOW:
        return Accuracy.UNCERTAIN
    return Accuracy.UNVERIFIED if right is None else Accuracy.TRUE if right else Accuracy.FALSE
