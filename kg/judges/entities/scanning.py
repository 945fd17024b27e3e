"""Shortlist pairs, weigh the evidence on each, and rank them."""

import math
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kg.judges.embeddings import embed
from kg.judges.entities import shortlist, signals
from kg.judges.entities.arrival import Arrivals, may_be_clear
from kg.judges.entities.links import NameLinks
from kg.judges.entities.naming import NameMatch
from kg.judges.entities.profile import EntityFeatures, are_two
from kg.judges.entities.shortlist import Pair, pair_of
from kg.judges.entities.signals import WeightedReason
from kg.model.likeness import ADVISED_ABOVE, EntityRecord, IdentityClue, Match, Signal, SignalKind
from kg.model.progress import SILENT, Progress
from kg.model.vocabulary import EntityType

Case = dict[SignalKind, WeightedReason]

_MOST_IN_DOUBT = ADVISED_ABOVE - 0.01
_LEAST_WHEN_CLEAR = 0.95
_MOST_WITHOUT_NAMES = signals.MOST_FROM_MEANING + signals.MOST_FROM_BONDS + signals.MOST_FROM_SCENES
# Log-odds at which a signal is shown at three quarters of full strength.
_STRONG = 3.0
# These three all say that the names are one person's, so only the strongest counts.
_NAMING = (SignalKind.NAME, SignalKind.ALIAS, SignalKind.TEXT)


def scan(
    dossiers: Sequence[EntityRecord],
    leads: Sequence[IdentityClue],
    *,
    threshold: float,
    cache_folder: Path | None = None,
    progress: Progress = SILENT,
) -> list[Match]:
    """Every match that scores at least `threshold` or is clear, the best first."""
    profiles = {dossier.id: EntityFeatures(dossier) for dossier in sorted(dossiers, key=lambda each: each.id)}
    matches = _Scan(profiles, leads, cache_folder, progress).matches(threshold)
    kept = (match for match in matches if match.clear or match.score >= threshold)
    return sorted(kept, key=lambda match: (-match.score, match.a, match.b))


class _Scan:
    def __init__(
        self,
        profiles: Mapping[str, EntityFeatures],
        leads: Sequence[IdentityClue],
        folder: Path | None,
        progress: Progress,
    ) -> None:
        self._profiles = profiles
        self._folder = folder
        self._progress = progress
        self._by_type = [[p for p in profiles.values() if p.dossier.type is kind] for kind in EntityType]
        self._links = NameLinks(
            profiles, (pair for group in self._by_type for pair in shortlist.by_name(group))
        )
        self._leads: dict[Pair, dict[bool, IdentityClue]] = {}
        for lead in sorted(leads, key=lambda lead: (lead.score, lead.reason)):
            one, other = profiles.get(lead.a), profiles.get(lead.b)
            if one and other and one is not other and one.dossier.type is other.dossier.type:
                self._leads.setdefault(pair_of(lead.a, lead.b), {})[lead.stated] = lead

    def matches(self, threshold: float) -> list[Match]:
        pairs = self._links.pairs() | self._leads.keys()
        if threshold <= _chance(_MOST_WITHOUT_NAMES):
            pairs |= self._described_alike()
        cases = {pair: self._case(pair) for pair in sorted(pairs)}
        cosines = self._cosines([pair for pair in cases if self._is_in_reach(pair, cases[pair], threshold)])
        clear = Arrivals(self._profiles, self._links).clear_among(cosines)
        return [self._match(pair, cases[pair], cosines[pair], clear=pair in clear) for pair in cosines]

    def _sides(self, pair: Pair) -> tuple[EntityFeatures, EntityFeatures]:
        return self._profiles[pair[0]], self._profiles[pair[1]]

    def _case(self, pair: Pair) -> Case:
        """All the evidence that needs no model."""
        one, other = self._sides(pair)
        links = self._links.between(one, other)
        rivals = self._links.rivals(links[0]) if links else []
        case = {
            SignalKind.NAME: signals.from_names(one, other, links, rivals),
            SignalKind.ALIAS: signals.from_aliases(links, rivals),
            SignalKind.SCENES: signals.from_scenes(one, other, has_lead=pair in self._leads),
            SignalKind.RELATIONSHIPS: signals.from_bonds(one, other, self._profiles),
        }
        for stated, lead in self._leads.get(pair, {}).items():
            evidence = signals.from_lead(lead)
            if stated:
                case[SignalKind.TEXT] = evidence
            elif 0 <= case[SignalKind.NAME].weight < evidence.weight:
                case[SignalKind.NAME] = evidence
        return case

    def _is_in_reach(self, pair: Pair, case: Case, threshold: float) -> bool:
        links = self._links.between(*self._sides(pair))
        best = _chance(_total(case) + signals.MOST_FROM_MEANING)
        return best >= threshold or any(map(may_be_clear, links[:1]))

    def _vectors(self, profiles: Iterable[EntityFeatures]) -> NDArray[np.float32]:
        return embed([profile.description for profile in profiles], self._folder, self._progress)

    def _described_alike(self) -> set[Pair]:
        pairs = set()
        for group in self._by_type:
            described = [profile for profile in group if profile.description]
            if len(described) > 1:
                ids = [profile.id for profile in described]
                pairs |= shortlist.by_meaning(ids, self._vectors(described), signals.UNRELATED)
        return pairs

    def _cosines(self, pairs: Sequence[Pair]) -> dict[Pair, float | None]:
        described = [pair for pair in pairs if all(side.description for side in self._sides(pair))]
        ids = sorted({each for pair in described for each in pair})
        vectors = dict(zip(ids, self._vectors(map(self._profiles.__getitem__, ids)), strict=True))
        return dict.fromkeys(pairs) | {(a, b): float(vectors[a] @ vectors[b]) for a, b in described}

    def _match(self, pair: Pair, case: Case, cosine: float | None, *, clear: bool) -> Match:
        case = case | {SignalKind.EMBEDDING: signals.from_meaning(*self._sides(pair), cosine)}
        score = _chance(_total(case))
        if clear:
            score = max(score, _LEAST_WHEN_CLEAR)
        elif not self._is_vouched_for(pair):
            score = min(score, _MOST_IN_DOUBT)
        shown = tuple(
            Signal(kind, round(math.tanh(case[kind].weight / _STRONG), 2), case[kind].reason)
            for kind in SignalKind
            if kind in case
        )
        return Match(*pair, round(score, 3), shown, clear)

    def _is_vouched_for(self, pair: Pair) -> bool:
        """Likeness can pile up by chance. To merge unseen takes the text's word, or one name for both."""
        one, other = self._sides(pair)
        if are_two(one, other):
            return False
        if True in self._leads.get(pair, {}):
            return True
        # A pair with an entry has been through the lookup on arrival, and was left in doubt.
        return not (one.dossier.entered or other.dossier.entered) and any(
            link.likeness is NameMatch.SAME
            and link.is_by_main_name
            and not (link.full_names_differ or self._links.rivals(link))
            for link in self._links.between(one, other)[:1]
        )


def _total(case: Case) -> float:
    naming = [case[kind].weight for kind in _NAMING if kind in case]
    # A disguise may change title and sex, so the text's word outranks what the names say against it.
    against = 0.0 if SignalKind.TEXT in case else min(*naming, 0.0)
    return max(naming) + against + sum(case[kind].weight for kind in case if kind not in _NAMING)


def _chance(weight: float) -> float:
    return 1 / (1 + math.exp(-signals.PRIOR - weight))
