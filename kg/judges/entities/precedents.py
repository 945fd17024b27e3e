"""Rank matches by how the author has ruled on pairs whose names were alike in the same way."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from kg.judges.entities.features import EntityFeatures
from kg.judges.entities.links import links_between
from kg.judges.entities.naming import NameMatch
from kg.judges.entities.scanning import MAX_SCORE_FOR_REVIEW
from kg.judges.entities.signals import WeightedReason
from kg.model.entries import EntityRef
from kg.model.likeness import ADVISED_ABOVE, EntityRecord, Match, SignalKind
from kg.model.text import counted
from kg.model.vocabulary import EntityType

# Each count starts at this, so that one ruling moves the odds by half and no more.
_ASSUMED_RULINGS = 2


class Precedent(NamedTuple):
    """The author merged two entities, or kept them apart."""

    one: EntityRef
    other: EntityRef
    same: bool


class _Resemblance(NamedTuple):
    type: EntityType
    names: NameMatch
    by_alias: bool


def ranked_by_precedent(
    matches: Sequence[Match], records: Mapping[str, EntityRecord], precedents: Iterable[Precedent]
) -> list[Match]:
    """The same matches, the best first. Approvals never make a merge advised."""
    rulings = Counter((found, p.same) for p in precedents if (found := _resemblance(p.one, p.other)))
    if not rulings:
        return list(matches)
    ranked = []
    for match in matches:
        resemblance = _resemblance(records[match.a], records[match.b])
        merged, parted = (rulings[resemblance, same] if resemblance else 0 for same in (True, False))
        weight = math.log((merged + _ASSUMED_RULINGS) / (parted + _ASSUMED_RULINGS))
        odds = match.score * math.exp(weight)
        score = odds / (odds + 1 - match.score)
        if merged or parted:
            reason = f"you merged {merged} of {counted(merged + parted, 'pair')} with names alike in this way"
            signal = WeightedReason(weight, reason).as_signal(SignalKind.RULINGS)
            shown = (
                score if match.score > ADVISED_ABOVE else min(score, max(match.score, MAX_SCORE_FOR_REVIEW))
            )
            match = replace(match, score=round(shown, 3), signals=(*match.signals, signal))
        ranked.append((-match.score, -score, match.a, match.b, match))
    return [match for *_, match in sorted(ranked, key=lambda one: one[:-1])]


def _resemblance(one: EntityRef | EntityRecord, other: EntityRef | EntityRecord) -> _Resemblance | None:
    """From the names alone, which a ruling keeps though its entities are merged or leave the text."""
    links = links_between(*(EntityFeatures(EntityRecord(s.id, s.type, s.names)) for s in (one, other)))
    return _Resemblance(one.type, links[0].likeness, links[0].is_alias) if links else None
