"""How likely a candidate must be, by the models that training/acceptance.py fits to judged output."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

from kg.model.vocabulary import Attribute
from kg.reading.claims.candidates import FactCandidate
from kg.reading.claims.excerpts import ExcerptCandidate
from kg.reading.encoder.linear import Linear
from kg.reading.encoder.scheme import ChangeKind

# The chance of being right that a fact needs. A claim or a belief needs less: nothing is true by it.
FACT_CHANCE, CLAIM_CHANCE = 0.82, 0.6
# A fact in the text's own words needs between these two, by how much it matters.
_FOR_A_TRIFLE, _FOR_THE_WEIGHTIEST = 0.9, 0.68
# These are too rare for the judged candidates to settle their weights, so the network's own chance counts.
_RARE_CHANGES = (ChangeKind.ALIVE, ChangeKind.DESTROYED, ChangeKind.LOST)
_SURE = 0.9
# A wording that gives one of these a value is well formed, which is most of what the models doubt.
_PLAIN_VALUES = (Attribute.EYE_COLOUR, Attribute.HAIR_COLOUR, Attribute.HANDEDNESS)
_LIKELY = 0.6
# The chance that an excerpt tells something lasting of its entity.
_EXCERPT_CHANCE = 0.22
# A long book keeps only its likeliest excerpts, so that an entry stays readable.
_FEWEST_EXCERPTS, _EXCERPTS_A_WORD = 50, 0.0145


def weigh(candidate: FactCandidate) -> None:
    candidate.chance = Linear.RIGHT.chance(candidate.features)
    candidate.weight = Linear.MAJOR.chance(candidate.features)
    mark, parties = candidate.mark, filter(None, (candidate.subject, candidate.other))
    direct = mark.chance * candidate.vouching.chance * math.prod(party.chance for party in parties)
    is_plain_value = candidate.statement.attribute in _PLAIN_VALUES and direct >= _LIKELY
    if is_plain_value or (mark.change in _RARE_CHANGES and direct >= _SURE):
        candidate.chance = max(candidate.chance, FACT_CHANCE)


def is_fact(candidate: FactCandidate) -> bool:
    by_weight = _FOR_A_TRIFLE + (_FOR_THE_WEIGHTIEST - _FOR_A_TRIFLE) * candidate.weight
    is_worded = candidate.mark.change is None and candidate.statement.attribute not in _PLAIN_VALUES
    return candidate.chance >= (by_weight if is_worded else FACT_CHANCE)


def accepted_excerpts(candidates: Iterable[ExcerptCandidate], words: int) -> Iterator[ExcerptCandidate]:
    """`words` is the length of the book."""
    weighed = [(Linear.EXCERPT.chance(candidate.features), candidate) for candidate in candidates]
    weighed.sort(key=lambda pair: -pair[0])
    for chance, candidate in weighed[: max(_FEWEST_EXCERPTS, int(_EXCERPTS_A_WORD * words))]:
        if chance >= _EXCERPT_CHANCE:
            yield replace(candidate, excerpt=replace(candidate.excerpt, weight=round(chance, 2)))
