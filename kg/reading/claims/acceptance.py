"""Score candidates, and decide which to accept. training/acceptance.py fits the models."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from kg.model.reading import ReadExcerpt
from kg.model.vocabulary import Attribute
from kg.reading.claims.candidates import FactCandidate
from kg.reading.claims.excerpts import ExcerptCandidate
from kg.reading.encoder.linear import LinearModel
from kg.reading.encoder.scheme import ChangeKind

# An attributed claim or a belief needs less than a fact, since it is not taken as true.
CLAIM_CHANCE = 0.6
_MIN_CHANCE_OF_CHANGE = 0.82
# For a fact in the text's own words, the least chance lies between these two, by its importance.
_MIN_CHANCE_IF_MINOR, _MIN_CHANCE_IF_MAJOR = 0.9, 0.68
# The judged data has too few of these changes to fit weights, so the network's own chance is used.
_RARE_CHANGES = (ChangeKind.ALIVE, ChangeKind.DESTROYED, ChangeKind.LOST)
_SURE = 0.9
# A wording that gives one of these a value is well formed, so the model's doubts of wording do not apply.
_PLAIN_VALUES = (Attribute.EYE_COLOUR, Attribute.HAIR_COLOUR, Attribute.HANDEDNESS)
_LIKELY = 0.6
# The least chance that an excerpt says something lasting about its entity.
_EXCERPT_CHANCE = 0.22
# A long book keeps only its likeliest excerpts, so that an entry stays readable.
_FEWEST_EXCERPTS, _EXCERPTS_PER_WORD = 50, 0.0145


def score_candidate(candidate: FactCandidate) -> None:
    """Set the candidate's `chance` and `weight`."""
    candidate.chance = LinearModel.RIGHT.chance(candidate.features)
    candidate.weight = LinearModel.MAJOR.chance(candidate.features)


def is_fact(candidate: FactCandidate) -> bool:
    if candidate.subject.chance < _LIKELY:
        return False
    mark, parties = candidate.mark, filter(None, (candidate.subject, candidate.other))
    by_network = mark.chance * candidate.attribution.chance * math.prod(party.chance for party in parties)
    if candidate.statement.attribute in _PLAIN_VALUES:
        return by_network >= _LIKELY or candidate.chance >= _MIN_CHANCE_OF_CHANGE
    if mark.change:
        is_sure = mark.change in _RARE_CHANGES and by_network >= _SURE
        return is_sure or candidate.chance >= _MIN_CHANCE_OF_CHANGE
    by_weight = _MIN_CHANCE_IF_MINOR + (_MIN_CHANCE_IF_MAJOR - _MIN_CHANCE_IF_MINOR) * candidate.weight
    return candidate.chance >= by_weight


def is_claim(candidate: FactCandidate) -> bool:
    """Whether it is likely enough to be kept as what someone says or believes."""
    return candidate.chance >= CLAIM_CHANCE or is_fact(candidate)


def scored_excerpts(candidates: Iterable[ExcerptCandidate]) -> list[tuple[float, ReadExcerpt]]:
    """Those that are likely enough, each with its chance."""
    scored = ((LinearModel.EXCERPT.chance(one.features), one.excerpt) for one in candidates)
    return [
        (chance, replace(excerpt, weight=round(chance, 2)))
        for chance, excerpt in scored
        if chance >= _EXCERPT_CHANCE
    ]


def accepted_excerpts(
    scenes: Sequence[list[tuple[float, ReadExcerpt]]], words: int
) -> list[list[ReadExcerpt]]:
    """Each scene's share of the book's best excerpts. The limit grows with `words`, the book's length."""
    ranked = [(chance, index, excerpt) for index, scored in enumerate(scenes) for chance, excerpt in scored]
    ranked.sort(key=lambda one: -one[0])
    accepted: list[list[ReadExcerpt]] = [[] for _ in scenes]
    for _, index, excerpt in ranked[: max(_FEWEST_EXCERPTS, int(_EXCERPTS_PER_WORD * words))]:
        accepted[index].append(excerpt)
    return [sorted(own, key=lambda excerpt: excerpt.start) for own in accepted]
