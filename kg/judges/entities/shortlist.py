"""Pick the pairs worth comparing, without comparing every pair."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from kg.judges.entities.features import EntityFeatures
from kg.judges.entities.naming import ComparedName
from kg.model.names import FULL_NAMES, MIN_STEM, stems_of
from kg.model.vocabulary import EntityType
from kg.runtime.memo import memoize_each

Pair = tuple[str, str]

# A name that fits more entities than this points to none of them.
_MAX_BEARERS = 25
_LONGEST_SPELLING = 60
_NEIGHBOURS = 3
_ROWS_AT_ONCE = 512


def pair_of(one: str, other: str) -> Pair:
    return (one, other) if one < other else (other, one)


def by_name(features: Sequence[EntityFeatures]) -> set[Pair]:
    """`features` are of one type."""
    return _by_name(features[0].record.type, {one.id: one.names for one in features}) if features else set()


@memoize_each
def _by_name(_kind: EntityType, names_of: Mapping[str, Sequence[ComparedName]]) -> set[Pair]:
    index: dict[Hashable, dict[str, None]] = defaultdict(dict)
    for entity, names in names_of.items():
        for name in names:
            for key in _index_keys(name):
                index[name.marks, key][entity] = None
            index[name.key][entity] = None
    pairs = set()
    for entity, names in names_of.items():
        for name in names:
            found = [index.get((name.marks, key), {}) for key in _lookup_keys(name)]
            bearers = [other for ids in found if len(ids) <= _MAX_BEARERS for other in ids]
            namesakes = [other for other, _ in zip(index[name.key], range(_MAX_BEARERS), strict=False)]
            pairs |= {pair_of(entity, other) for other in (*bearers, *namesakes) if other != entity}
    return pairs


def _index_keys(name: ComparedName) -> Iterator[Hashable]:
    """Every shorter form that could stand for the name."""
    words = name.words
    yield from _spellings(name)
    for length in range(1, len(words) + 1):
        yield from (words[:length], words[-length:])
    if name.is_personal:
        first, surname = words[0][:_LONGEST_SPELLING], words[1:][-1:]
        yield from ((first, *surname), (first[:1], *surname))
        for length in range(MIN_STEM, len(first) - 1):
            yield from (("stem", first[:length], ()), ("stem", first[:length], surname))


def _lookup_keys(name: ComparedName) -> Iterator[Hashable]:
    yield name.words
    yield from _spellings(name)
    if name.is_personal:
        first, surname = name.words[0], name.words[1:][-1:]
        yield from ((full, *surname) for full in (first, *FULL_NAMES.get(first, ())))
        yield from (("stem", stem, surname) for stem in stems_of(first))


def _spellings(name: ComparedName) -> Iterator[str]:
    """Two names that are one letter apart have one of these in common."""
    letters = "".join(name.words)[:_LONGEST_SPELLING]
    return (letters[:at] + letters[at + 1 :] for at in range(len(letters) + 1))


def by_meaning(ids: Sequence[str], vectors: NDArray[np.float32], minimum: float) -> set[Pair]:
    """Pair each entity with its nearest few whose cosine is at least `minimum`."""
    pairs = set()
    count = min(_NEIGHBOURS + 1, len(ids))
    for start in range(0, len(ids), _ROWS_AT_ONCE):
        cosines = vectors[start : start + _ROWS_AT_ONCE] @ vectors.T
        for row, nearest in enumerate(np.argpartition(cosines, -count)[:, -count:]):
            near = (ids[at] for at in nearest if at != start + row and cosines[row, at] >= minimum)
            pairs |= {pair_of(ids[start + row], other) for other in near}
    return pairs
