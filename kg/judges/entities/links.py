"""How the names of two entities join them, and who else those names could mean."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import product

from kg.judges.entities.naming import SLIPS, ComparedName, NameMatch, likeness
from kg.judges.entities.profile import EntityFeatures, are_two
from kg.judges.entities.shortlist import Pair, pair_of

# Log-odds that each likeness adds.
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
# Many answer to "the captain" or "Mr. Ash", so a likeness between lesser names says less.
_LESSER_NAME = 1.5
_OTHER_FULL_NAME = 2.0
_KEPT_APART_IN_READING = 1.2
# A rival may fit this much worse and still be a rival.
_RIVAL_MARGIN = 0.35


@dataclass(frozen=True, slots=True)
class NameLink:
    """`vague` goes by `short`, which may stand for `exact`'s name `full`."""

    vague: EntityFeatures
    exact: EntityFeatures
    short: ComparedName
    full: ComparedName
    likeness: NameMatch

    @property
    def is_alias(self) -> bool:
        is_between_main_names = self.short is self.vague.name and self.full is self.exact.name
        return self.likeness is NameMatch.SAME and not is_between_main_names

    @property
    def is_by_main_name(self) -> bool:
        return self.short is self.vague.name

    @property
    def was_weighed_in_reading(self) -> bool:
        """The reader saw this likeness, and how the text uses both names, and still kept them apart."""
        sides = (self.vague.dossier, self.exact.dossier)
        is_partial = self.likeness not in (NameMatch.SAME, *SLIPS) and not self._is_respaced
        return is_partial and all(side.mentions and not side.entered for side in sides)

    @property
    def _is_respaced(self) -> bool:
        return self.short.key.replace(" ", "") == self.full.key.replace(" ", "")

    @property
    def weight(self) -> float:
        weight = _LISTED_ALIAS if self.is_alias else _WEIGHTS[self.likeness]
        weight -= _KEPT_APART_IN_READING * self.was_weighed_in_reading
        return weight - _LESSER_NAME * (not self.is_by_main_name) - _OTHER_FULL_NAME * self.full_names_differ

    @property
    def full_names_differ(self) -> bool:
        """Both are "Mr. Ash", but one is Tom Ash and the other Ned Ash."""
        if min(len(self.short.words), len(self.full.words)) > 1 or not self.short.is_personal:
            return False
        ours, theirs = ([n for n in side.names if len(n.words) > 1] for side in (self.vague, self.exact))
        return bool(ours and theirs) and not any(
            likeness(one, other) or likeness(other, one) for one, other in product(ours, theirs)
        )


class NameLinks:
    def __init__(self, profiles: Mapping[str, EntityFeatures], pairs: Iterable[Pair]) -> None:
        self._all = {pair: found for pair in pairs if (found := _links(*map(profiles.__getitem__, pair)))}
        self._from: dict[str, dict[str, NameLink]] = defaultdict(dict)
        for links in self._all.values():
            for link in links:
                self._from[link.vague.id].setdefault(link.exact.id, link)

    def pairs(self) -> set[Pair]:
        return set(self._all)

    def between(self, one: EntityFeatures, other: EntityFeatures) -> list[NameLink]:
        """The strongest first."""
        return self._all.get(pair_of(one.id, other.id), [])

    def rivals(self, link: NameLink) -> list[EntityFeatures]:
        """The others whom the name fits as well, and who cannot be the same as its match."""
        sides = [(link.vague, link.exact)]
        if link.likeness is NameMatch.SAME and not link.is_alias:
            sides.append((link.exact, link.vague))
        least = link.weight - _RIVAL_MARGIN
        return [
            other.exact
            for vague, exact in sides
            for _, other in sorted(self._from[vague.id].items())
            if other.exact is not exact and other.weight >= least and not are_two(vague, other.exact)
            if not self.may_be_one(exact, other.exact)
        ]

    def may_be_one(self, one: EntityFeatures, other: EntityFeatures) -> bool:
        return not are_two(one, other) and any(
            link.is_by_main_name and link.likeness not in SLIPS and not link.full_names_differ
            for link in self.between(one, other)
        )


def _links(one: EntityFeatures, other: EntityFeatures) -> list[NameLink]:
    return sorted((*_one_way(one, other), *_one_way(other, one)), key=lambda link: -link.weight)


def _one_way(vague: EntityFeatures, exact: EntityFeatures) -> Iterator[NameLink]:
    for short, full in product(vague.names, exact.names):
        if found := likeness(short, full):
            yield NameLink(vague, exact, short, full, found)
