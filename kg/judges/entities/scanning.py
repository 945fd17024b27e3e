"""Shortlist pairs, weigh the evidence on each, and rank them."""

import math
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kg.judges.embeddings import embed
from kg.judges.entities import shortlist, signals
from kg.judges.entities.clear_matches import ClearMatches, may_be_clear
from kg.judges.entities.features import EntityFeatures, are_distinct
from kg.judges.entities.links import NameLinks
from kg.judges.entities.naming import NameMatch
from kg.judges.entities.shortlist import Pair, pair_of
from kg.judges.entities.signals import WeightedReason
from kg.model.likeness import ADVISED_ABOVE, EntityRecord, IdentityClue, Match, SignalKind
from kg.model.progress import SILENT, Progress
from kg.model.vocabulary import EntityType
from kg.runtime.memo import Uncompared, memoize_each, memoize_last

Reasons = dict[SignalKind, WeightedReason]

MAX_SCORE_FOR_REVIEW = ADVISED_ABOVE - 0.01
_MIN_SCORE_WHEN_CLEAR = 0.95
_MAX_WITHOUT_NAMES = signals.MAX_FROM_MEANING + signals.MAX_FROM_BONDS + signals.MAX_FROM_SCENES
# These three all say that the names are one person's, so only the strongest counts.
_NAMING = (SignalKind.NAME, SignalKind.ALIAS, SignalKind.TEXT)


def scan(
    records: Sequence[EntityRecord],
    clues: Sequence[IdentityClue],
    *,
    threshold: float,
    cache_folder: Path | None = None,
    progress: Progress = SILENT,
) -> list[Match]:
    """Every match that scores at least `threshold` or is clear, the best first."""
    return _scan(records, clues, threshold, cache_folder, Uncompared(progress))


@memoize_last
def _scan(
    records: Sequence[EntityRecord],
    clues: Sequence[IdentityClue],
    threshold: float,
    folder: Path | None,
    progress: Uncompared[Progress],
) -> list[Match]:
    features = {
        record.id: _features(record.id, record) for record in sorted(records, key=lambda each: each.id)
    }
    matches = _Scan(features, clues, folder, progress.value).matches(threshold)
    kept = (match for match in matches if match.clear or match.score >= threshold)
    return sorted(kept, key=lambda match: (-match.score, match.a, match.b))


@memoize_each
def _features(_key: str, record: EntityRecord) -> EntityFeatures:
    return EntityFeatures(record)


class _Scan:
    def __init__(
        self,
        features: Mapping[str, EntityFeatures],
        clues: Sequence[IdentityClue],
        folder: Path | None,
        progress: Progress,
    ) -> None:
        self._features = features
        self._folder = folder
        self._progress = progress
        self._by_type = [[p for p in features.values() if p.record.type is kind] for kind in EntityType]
        self._links = NameLinks(
            features, (pair for group in self._by_type for pair in shortlist.by_name(group))
        )
        self._clues: dict[Pair, dict[bool, IdentityClue]] = {}
        for clue in sorted(clues, key=lambda clue: (clue.score, clue.reason)):
            one, other = features.get(clue.a), features.get(clue.b)
            if one and other and one is not other and one.record.type is other.record.type:
                self._clues.setdefault(pair_of(clue.a, clue.b), {})[clue.stated] = clue

    def matches(self, threshold: float) -> list[Match]:
        pairs = self._links.pairs() | self._clues.keys()
        if threshold <= _probability(_MAX_WITHOUT_NAMES):
            pairs |= self._described_alike()
        by_pair = {pair: self._reasons(pair) for pair in sorted(pairs)}
        cosines = self._cosines(
            [pair for pair in by_pair if self._can_reach_threshold(pair, by_pair[pair], threshold)]
        )
        clear = ClearMatches(self._features, self._links).clear_among(cosines)
        return [self._match(pair, by_pair[pair], cosines[pair], clear=pair in clear) for pair in cosines]

    def _sides(self, pair: Pair) -> tuple[EntityFeatures, EntityFeatures]:
        return self._features[pair[0]], self._features[pair[1]]

    def _reasons(self, pair: Pair) -> Reasons:
        """All the evidence that needs no model."""
        one, other = self._sides(pair)
        links = self._links.between(one, other)
        rivals = self._links.rivals(links[0]) if links else []
        reasons = {
            SignalKind.NAME: signals.from_names(one, other, links, rivals),
            SignalKind.ALIAS: signals.from_aliases(links, rivals),
            SignalKind.SCENES: signals.from_scenes(one, other, has_clue=pair in self._clues),
            SignalKind.RELATIONSHIPS: signals.from_bonds(one, other, self._features),
        }
        for stated, clue in self._clues.get(pair, {}).items():
            evidence = signals.from_clue(clue)
            if stated:
                reasons[SignalKind.TEXT] = evidence
            elif 0 <= reasons[SignalKind.NAME].weight < evidence.weight:
                reasons[SignalKind.NAME] = evidence
        return reasons

    def _can_reach_threshold(self, pair: Pair, reasons: Reasons, threshold: float) -> bool:
        links = self._links.between(*self._sides(pair))
        best = _probability(_total(reasons) + signals.MAX_FROM_MEANING)
        return best >= threshold or any(map(may_be_clear, links[:1]))

    def _vectors(self, features: Iterable[EntityFeatures]) -> NDArray[np.float32]:
        return embed([entity.description for entity in features], self._folder, self._progress)

    def _described_alike(self) -> set[Pair]:
        pairs = set()
        for group in self._by_type:
            described = [entity for entity in group if entity.description]
            if len(described) > 1:
                ids = [entity.id for entity in described]
                pairs |= shortlist.by_meaning(ids, self._vectors(described), signals.UNRELATED)
        return pairs

    def _cosines(self, pairs: Sequence[Pair]) -> dict[Pair, float | None]:
        described = [pair for pair in pairs if all(side.description for side in self._sides(pair))]
        ids = sorted({each for pair in described for each in pair})
        vectors = dict(zip(ids, self._vectors(map(self._features.__getitem__, ids)), strict=True))
        return dict.fromkeys(pairs) | {(a, b): float(vectors[a] @ vectors[b]) for a, b in described}

    def _match(self, pair: Pair, reasons: Reasons, cosine: float | None, *, clear: bool) -> Match:
        reasons = reasons | {SignalKind.EMBEDDING: signals.from_meaning(*self._sides(pair), cosine)}
        score = _probability(_total(reasons))
        if clear:
            score = max(score, _MIN_SCORE_WHEN_CLEAR)
        elif not self._may_merge_unreviewed(pair):
            score = min(score, MAX_SCORE_FOR_REVIEW)
        shown = tuple(reasons[kind].as_signal(kind) for kind in SignalKind if kind in reasons)
        return Match(*pair, round(score, 3), shown, clear)

    def _may_merge_unreviewed(self, pair: Pair) -> bool:
        """Weak signals can add up by chance, so the text must state the identity, or the names be equal."""
        one, other = self._sides(pair)
        if are_distinct(one, other):
            return False
        if True in self._clues.get(pair, {}):
            return True
        # A pair with an author's entry has already failed the test in ClearMatches.
        return not (one.record.entered or other.record.entered) and any(
            link.likeness is NameMatch.SAME
            and link.is_by_main_name
            and not (link.full_names_differ or self._links.rivals(link))
            for link in self._links.between(one, other)[:1]
        )


def _total(reasons: Reasons) -> float:
    naming = [reasons[kind].weight for kind in _NAMING if kind in reasons]
    # A disguise may change title and sex, so a stated identity overrides evidence from the names.
    against = 0.0 if SignalKind.TEXT in reasons else min(*naming, 0.0)
    return max(naming) + against + sum(reasons[kind].weight for kind in reasons if kind not in _NAMING)


def _probability(weight: float) -> float:
    return 1 / (1 + math.exp(-signals.PRIOR - weight))
