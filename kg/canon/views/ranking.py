"""Which facts matter most. A rank uses only the evidence that the view shows."""

import math
from collections.abc import Iterable, Sequence

from kg.model.bible import Claim, Entity, Fact
from kg.model.text import listed
from kg.model.vocabulary import Attribute, Category

CATEGORY_WEIGHTS = {
    Category.LIFE: 6.0,
    Category.ROLE: 5.0,
    Category.KINSHIP: 5.0,
    Category.EVENT: 4.0,
    Category.PAST: 4.0,
    Category.AIM: 4.0,
    Category.MEMBERSHIP: 4.0,
    Category.RELATIONSHIP: 4.0,
    Category.ORIGIN: 4.0,
    Category.RULE: 4.0,
    Category.AGE: 3.5,
    Category.LOOKS: 3.5,
    Category.DESCRIPTION: 3.5,
    Category.ABILITY: 3.5,
    Category.POSSESSION: 3.0,
    Category.TRAIT: 2.5,
    Category.OTHER: 2.0,
    Category.WHEREABOUTS: 1.5,
}
# What each doubling of a fact's citations adds to its weight.
_FOR_DOUBLED_CITATIONS = 0.1
_SYNOPSIS_FACTS = 4
_ENDS = ("dead", "destroyed", "ghost")


def importance(fact: Fact) -> float:
    """On the scale of `CATEGORY_WEIGHTS`, for scores that weigh a fact with other things."""
    weight = CATEGORY_WEIGHTS[Category.ORIGIN if fact.attribute == Attribute.HOME else fact.category]
    return (weight * (0.5 + fact.weight) + math.log1p(len(fact.evidence))) * fact.confidence + fact.entered


def ranked(facts: Iterable[Fact]) -> list[Fact]:
    """What holds before what has ended; the author's own first; then by weight, and equals by category."""
    return sorted(facts, key=lambda f: (not f.holds, not f.entered, -_cited_weight(f), -importance(f)))


def _cited_weight(fact: Fact) -> float:
    """A long stay in one place is cited often, and matters no more for it."""
    citations = 1 if fact.attribute == Attribute.LOCATION else max(len(fact.evidence), 1)
    return fact.weight + _FOR_DOUBLED_CITATIONS * math.log2(citations)


def ranked_claims(claims: Iterable[Claim]) -> list[Claim]:
    return sorted(claims, key=lambda claim: (-claim.weight, -CATEGORY_WEIGHTS[claim.category]))


def fate_among(facts: Iterable[Fact]) -> Fact | None:
    """The death or destruction that stands among one entity's facts."""
    standing = (f for f in facts if f.attribute == Attribute.LIFE and f.holds and not f.negated)
    return next((fact for fact in standing if fact.value in _ENDS), None)


def synopsis(entity: Entity, facts: Sequence[Fact]) -> str:
    """The author's own, or else a sentence of the best fact of each category, with a death last."""
    if entity.note:
        return entity.note
    usable = [
        f for f in ranked(facts) if f.holds and f.attribute != Attribute.LOCATION and f.text[:1].islower()
    ]
    best = {Category.LIFE: fate} if (fate := fate_among(usable)) else {}
    for fact in usable:
        best.setdefault(fact.category, fact)
    chosen = sorted(list(best.values())[:_SYNOPSIS_FACTS], key=lambda fact: fact.category is Category.LIFE)
    said = listed(fact.text.rstrip(".") for fact in chosen)
    return f"{entity.name[:1].upper()}{entity.name[1:]} {said}." if chosen else ""
