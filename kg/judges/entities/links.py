"""Which names of two entities match, and which other entities those names could mean."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product

from kg.judges.entities.features import EntityFeatures, are_distinct
from kg.judges.entities.naming import TYPOS, ComparedName, NameMatch, likeness
from kg.judges.entities.shortlist import Pair, pair_of
from kg.runtime.memo import Uncompared, memoize_each

# The log-odds that each kind of match adds.
_WEIGHTS = {
    NameMatch.SAME: 5.0,
    NameMatch.STYLED: 4.6,
    NameMatch.GIVEN_NAME: 4.5,
    NameMatch.MISSPELT: 4.4,
    NameMatch.PET_NAME: 4.3,
    NameMatch.SURNAME: 4.2,
    NameMatch.CLIPPED: 3.5,
    NameMatch.SHORTENED: 4.2,
    NameMatch.NEAR: 2.5,
}
_LISTED_ALIAS = 4.9
# Many answer to "the captain" or "Mr. Ash", so a match between aliases is weaker evidence.
_ALIAS_PENALTY = 1.5
_OTHER_FULL_NAME_PENALTY = 2.0
_REJECTED_BY_READER_PENALTY = 1.2
# A rival may fit this much worse and still be a rival.
_RIVAL_MARGIN = 0.35


@dataclass(frozen=True)
class NameLink:
    """One entity's name `short` may be a form of another entity's name `full`."""

    short_owner: EntityFeatures
    full_owner: EntityFeatures
    short: ComparedName
    full: ComparedName
    likeness: NameMatch

    @property
    def is_alias(self) -> bool:
        is_between_main_names = self.short is self.short_owner.name and self.full is self.full_owner.name
        return self.likeness is NameMatch.SAME and not is_between_main_names

    @property
    def is_by_main_name(self) -> bool:
        return self.short is self.short_owner.name

    @property
    def was_rejected_by_reader(self) -> bool:
        """The reader saw this match, and how the text uses both names, and still kept them apart."""
        sides = (self.short_owner.record, self.full_owner.record)
        is_partial = self.likeness not in (NameMatch.SAME, *TYPOS) and not self._is_respaced
        return is_partial and all(side.mentions and not side.entered for side in sides)

    @property
    def _is_respaced(self) -> bool:
        return self.short.key.replace(" ", "") == self.full.key.replace(" ", "")

    @cached_property
    def weight(self) -> float:
        weight = _LISTED_ALIAS if self.is_alias else _WEIGHTS[self.likeness]
        weight -= _REJECTED_BY_READER_PENALTY * self.was_rejected_by_reader
        return (
            weight
            - _ALIAS_PENALTY * (not self.is_by_main_name)
            - _OTHER_FULL_NAME_PENALTY * self.full_names_differ
        )

    @cached_property
    def full_names_differ(self) -> bool:
        """Both are "Mr. Ash", but one is Tom Ash and the other Ned Ash."""
        if min(len(self.short.words), len(self.full.words)) > 1 or not self.short.is_personal:
            return False
        ours, theirs = (
            [n for n in side.names if len(n.words) > 1] for side in (self.short_owner, self.full_owner)
        )
        return bool(ours and theirs) and not any(
            likeness(one, other) or likeness(other, one) for one, other in product(ours, theirs)
        )


class NameLinks:
    """The name links of every shortlisted pair of entities."""

    def __init__(self, features: Mapping[str, EntityFeatures], pairs: Iterable[Pair]) -> None:
        self._all = {
            pair: found for pair in pairs if (found := _links(pair, *map(features.__getitem__, pair)))
        }
        self._from: dict[str, dict[str, NameLink]] = defaultdict(dict)
        self._touching: dict[str, list[list[NameLink]]] = defaultdict(list)
        for pair, links in sorted(self._all.items()):
            for entity in pair:
                self._touching[entity].append(links)
            for link in links:
                self._from[link.short_owner.id].setdefault(link.full_owner.id, link)

    def pairs(self) -> set[Pair]:
        return set(self._all)

    def between(self, one: EntityFeatures, other: EntityFeatures) -> list[NameLink]:
        """The strongest first."""
        return self._all.get(pair_of(one.id, other.id), [])

    def rivals(self, link: NameLink) -> list[EntityFeatures]:
        """The others whom the name fits as well, and who cannot be the same as its match."""
        around = [self._touching[owner.id] for owner in (link.short_owner, link.full_owner)]
        key = link.short_owner, link.full_owner, link.short.text, link.full.text
        return _rivals(key, around, Uncompared(partial(self._rivals, link)))

    def _rivals(self, link: NameLink) -> list[EntityFeatures]:
        sides = [(link.short_owner, link.full_owner)]
        if link.likeness is NameMatch.SAME and not link.is_alias:
            sides.append((link.full_owner, link.short_owner))
        minimum = link.weight - _RIVAL_MARGIN
        return [
            other.full_owner
            for short_owner, full_owner in sides
            for _, other in sorted(self._from[short_owner.id].items())
            if other.full_owner is not full_owner
            and other.weight >= minimum
            and not are_distinct(short_owner, other.full_owner)
            if not self.may_be_one(full_owner, other.full_owner)
        ]

    def may_be_one(self, one: EntityFeatures, other: EntityFeatures) -> bool:
        return not are_distinct(one, other) and any(
            link.is_by_main_name and link.likeness not in TYPOS and not link.full_names_differ
            for link in self.between(one, other)
        )


@memoize_each
def _links(_pair: Pair, one: EntityFeatures, other: EntityFeatures) -> list[NameLink]:
    return links_between(one, other)


@memoize_each
def _rivals(
    _link: Hashable, _around: list[list[list[NameLink]]], find: Uncompared[Callable[[], list[EntityFeatures]]]
) -> list[EntityFeatures]:
    """A link's rivals follow from all the links of its two entities."""
    return find.value()


def links_between(one: EntityFeatures, other: EntityFeatures) -> list[NameLink]:
    """The strongest first."""
    return sorted((*_one_way(one, other), *_one_way(other, one)), key=lambda link: -link.weight)


def _one_way(short_owner: EntityFeatures, full_owner: EntityFeatures) -> Iterator[NameLink]:
    for short, full in product(short_owner.names, full_owner.names):
        if found := likeness(short, full):
            yield NameLink(short_owner, full_owner, short, full, found)
