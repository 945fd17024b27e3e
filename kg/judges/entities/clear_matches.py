"""Decide which matches with an author's entry are certain enough to merge without review."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import product

from kg.judges.entities.features import EntityFeatures, are_distinct, disagreement
from kg.judges.entities.links import NameLink, NameLinks
from kg.judges.entities.naming import TYPOS, NameMatch
from kg.judges.entities.shortlist import Pair
from kg.judges.entities.signals import UNRELATED
from kg.model.text import words

_ENOUGH_ALONE = (NameMatch.STYLED, NameMatch.GIVEN_NAME)
_NEVER_ENOUGH = (*TYPOS, NameMatch.SHORTENED)
# Below this cosine, two entries are too unlike for part of a name to join them.
_UNLIKE = 0.2
_MIN_SHARED_TERMS = 2


def may_be_clear(link: NameLink) -> bool:
    return (
        (link.short_owner.record.entered or link.full_owner.record.entered)
        and link.is_by_main_name
        and link.likeness not in _NEVER_ENOUGH
        and not link.full_names_differ
        and not are_distinct(link.short_owner, link.full_owner)
    )


class ClearMatches:
    """A match is clear if the name alone settles it, or else if both descriptions agree."""

    def __init__(self, features: Mapping[str, EntityFeatures], links: NameLinks) -> None:
        self._features = features
        self._links = links

    def clear_among(self, cosines: Mapping[Pair, float | None]) -> set[Pair]:
        best = {
            pair: links[0]
            for pair in cosines
            if (links := self._links.between(*map(self._features.__getitem__, pair)))
        }
        clear = [pair for pair, link in best.items() if self._is_clear(link, cosines[pair])]
        return self._without_bad_chains(sorted(clear, key=lambda pair: (-best[pair].weight, pair)))

    def _is_clear(self, link: NameLink, cosine: float | None) -> bool:
        if not may_be_clear(link):
            return False
        rivals = self._links.rivals(link)
        if not rivals and _name_is_enough(link, cosine):
            return True
        return cosine is not None and cosine >= UNRELATED and self._entries_agree(link, rivals)

    def _entries_agree(self, link: NameLink, rivals: list[EntityFeatures]) -> bool:
        """They share a description that fits nobody else, and differ in nothing."""
        one, other = link.short_owner, link.full_owner
        shared = one.terms & other.terms
        ties = one.record.bonds & other.record.bonds
        if len(shared) + len(ties) < _MIN_SHARED_TERMS or disagreement(one, other) or _differ(one, other):
            return False
        if any(len(rival.terms & one.terms) >= len(shared) for rival in rivals):
            return False
        if link.likeness is not NameMatch.CLIPPED:
            return True
        # Invented names often begin alike by chance, so here the description must single them out.
        fitting = set.intersection(*(self._described_as[term] for term in shared)) if shared else set()
        others = (self._features[each] for each in fitting - {one.id, other.id})
        return all(self._links.may_be_one(each, other) for each in others)

    @cached_property
    def _described_as(self) -> dict[str, set[str]]:
        found = defaultdict(set)
        for entity in self._features.values():
            for term in entity.terms if entity.name.is_personal else ():
                found[term].add(entity.id)
        return found

    def _without_bad_chains(self, pairs: Iterable[Pair]) -> set[Pair]:
        """A with B and B with C must not join an A and a C who are known to be different."""
        groups: dict[str, list[EntityFeatures]] = {}
        kept = set()
        for pair in pairs:
            ours, theirs = (groups.setdefault(each, [self._features[each]]) for each in pair)
            if ours is not theirs:
                if any(are_distinct(one, other) for one, other in product(ours, theirs)):
                    continue
                ours += theirs
                groups |= {member.id: ours for member in theirs}
            kept.add(pair)
        return kept


def _name_is_enough(link: NameLink, cosine: float | None) -> bool:
    if link.likeness is NameMatch.SAME:
        return True
    if not (link.short_owner.record.entered and link.full_owner.record.entered):
        is_pet_with_surname = link.likeness is NameMatch.PET_NAME and len(link.short.words) > 1
        return link.likeness in _ENOUGH_ALONE or is_pet_with_surname
    # The author wrote two entries, so part of a name joins them only if nothing speaks against it.
    is_titled_part = link.likeness is NameMatch.GIVEN_NAME and link.short.title and not link.full.title
    is_unlike = (cosine is not None and cosine < _UNLIKE) or _differ(link.short_owner, link.full_owner)
    return link.likeness in _ENOUGH_ALONE and not (is_titled_part or is_unlike)


def _differ(one: EntityFeatures, other: EntityFeatures) -> bool:
    """Each ends the same statement in its own way: "lives in Karn", "lives in Orm"."""
    ours, theirs = _endings(one), _endings(other)
    return any(ours[opening].isdisjoint(theirs[opening]) for opening in ours.keys() & theirs.keys())


def _endings(entity: EntityFeatures) -> dict[tuple[str, ...], set[str]]:
    found = defaultdict(set)
    for said in entity.statements:
        *opening, last = words(said.text) or [""]
        if len(opening) > 1:
            found[tuple(opening)].add(last)
    return found
