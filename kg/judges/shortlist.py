"""Pick the few pairs of one subject's statements that may be the same fact, or may clash."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from kg.judges.rules import denial_in, rule_on
from kg.judges.statements import ParsedStatement
from kg.judges.traits import traits_of
from kg.model.verdicts import Relation

Pair = tuple[int, int]

# The lowest cosines at which two statements may be equivalent, and at which a denial may clash with another.
_ALIKE = 0.5
_RELATED = 0.25
# For each statement: how many of the nearest the rules look at, and how many of those are kept.
_NEIGHBOURS_CHECKED = 12
_NEIGHBOURS_KEPT = 3


def worth_judging(statements: Sequence[ParsedStatement], vectors: NDArray[np.float32]) -> list[Pair]:
    return sorted({*_near_in_meaning(statements, vectors), *_on_one_topic(statements)})


def _near_in_meaning(statements: Sequence[ParsedStatement], vectors: NDArray[np.float32]) -> Iterator[Pair]:
    for one, parsed in enumerate(statements):
        cosines = vectors @ vectors[one]
        nearest = np.argsort(-cosines, kind="stable")[:_NEIGHBOURS_CHECKED].tolist()
        promising = (
            (min(one, other), max(one, other))
            for other in nearest
            if other != one and _is_promising(parsed, statements[other], cosines[other])
        )
        yield from islice(promising, _NEIGHBOURS_KEPT)


def _is_promising(a: ParsedStatement, b: ParsedStatement, cosine: float) -> bool:
    if cosine < _RELATED or (cosine < _ALIKE and not denial_in(a, b)):
        return False
    verdict = rule_on(a, b)
    return verdict is None or verdict.relation is not Relation.COMPATIBLE or not verdict.settled


def _on_one_topic(statements: Sequence[ParsedStatement]) -> Iterator[Pair]:
    """Statements that give a trait values at odds, however unlike their words."""
    earlier: dict[Hashable, dict[Hashable, int]] = defaultdict(dict)
    for one, parsed in enumerate(statements):
        for key, trait in traits_of(parsed).items():
            first_to_say = earlier[key]
            for other in islice(first_to_say.values(), _NEIGHBOURS_CHECKED):
                verdict = rule_on(statements[other], parsed)
                if verdict and verdict.relation is not Relation.COMPATIBLE:
                    yield other, one
            first_to_say.setdefault((trait.allows, parsed.tense), one)
