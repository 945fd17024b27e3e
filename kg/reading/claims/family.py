"""Work out the book's families from every place where it shows a tie.

Any one reading may be wrong, so they are weighed together. A tie is a fact only if the narration shows
it, or speech takes it for granted ("Dad", "my sister Ann"). What a character asserts only supports it.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import combinations, product

from kg.reading.book import Book, BookScene
from kg.reading.claims.family_evidence import FamilyEvidence
from kg.reading.claims.kinship import CHILD, PARENT, SIBLING, SPOUSE, KinRole, Tie, gender_of, role_of
from kg.reading.claims.ties import TieReading
from kg.reading.encoder.linear import LinearModel

MIN_TIE_CHANCE, _SURE = 0.6, 0.85
# A tie that makes one family of two implies many others, so it needs more.
_MIN_CHANCE_TO_JOIN_FAMILIES = 0.9
_MIN_CHANCE_TO_CITE = 0.5
_MIN_STATED_CHANCE = 0.75
# The product of its premises' chances. One doubtful tie would otherwise spread through a whole family.
_MIN_INFERRED_CHANCE = 0.6
# How much a name close by counts toward citing a reading, beside the network's chance.
_NEARNESS_WEIGHT = 0.3
_MOST_CITATIONS = 5


class FamilyTree:
    """The family ties that the book supports, with their citations and the ties inferred from them."""

    def __init__(
        self, book: Book, readings: Iterable[TieReading], same: Iterable[frozenset[str]] = ()
    ) -> None:
        """`same` are the pairs that the text says are one person. No tie is inferred between them."""
        self._entities = book.entities
        readings = list(readings)
        self.evidence = FamilyEvidence(book, readings)
        self._shown_evidence = cache(lambda: FamilyEvidence(book, (one for one in readings if one.is_shown)))
        self._readings = self.evidence.readings
        self.chances = {tie: LinearModel.TIE.chance(self.evidence.features(tie)) for tie in self._readings}
        self._stated = {tie: _stated_chance(own) for tie, own in self._readings.items()}
        # The readings that each accepted tie cites, in reading order.
        self.cited: dict[Tie, list[TieReading]] = {}
        self._relatives: dict[tuple[str, KinRole], dict[str, TieReading]] = defaultdict(dict)
        same, ranked = list(same), sorted(self.chances.items(), key=lambda item: -item[1])
        # What follows from the sure ties comes before the doubtful ones, so that it can rule them out.
        for takes_sure in (True, False):
            for tie, chance in ranked:
                if (chance >= _SURE or self._is_stated(tie)) == takes_sure:
                    self._add(tie, chance)
            self._infer(same)

    def relative(self, owner: str, word: str, scene: BookScene) -> str | None:
        """The one person who has been shown, by the end of that scene, to be the owner's "father"."""
        role, gender = role_of(word), gender_of(word)
        known = self._relatives.get((owner, role), {}) if role else {}
        fitting = [who for who in known if gender is None or self._entities[who].gender in (None, gender)]
        is_shown = len(fitting) == 1 and known[fitting[0]].candidate.position[0] <= scene.index
        return fitting[0] if is_shown else None

    def _add(self, tie: Tie, chance: float) -> None:
        if self._is_accepted(tie, chance) and (cited := self._cite(tie)):
            self.cited[tie] = cited
            self.chances[tie] = max(self.chances[tie], self._stated[tie])
            self._record(cited[0])

    def _is_accepted(self, tie: Tie, chance: float) -> bool:
        if self._is_stated(tie):
            return True
        if chance < MIN_TIE_CHANCE or not self._is_possible(tie):
            return False
        return chance >= _MIN_CHANCE_TO_JOIN_FAMILIES or not self._joins_families(tie)

    def _is_possible(self, tie: Tie) -> bool:
        """ "Mrs. Ash" has her name by marriage, so she is not the sister of Mr. Ash."""
        if tie.role == SIBLING and self.evidence.have_a_couples_titles(tie):
            return False
        return not any(self._excludes(known, tie) for known in self.cited)

    def _joins_families(self, tie: Tie) -> bool:
        """Whether it makes siblings of two people who each have other siblings, or other parents."""
        if tie.role != SIBLING:
            return False
        one, other = (self._family_of_birth(who) for who in (tie.relative, tie.owner))
        return bool(one and other) and one.isdisjoint(other) and not self._share_a_surname(tie)

    def _family_of_birth(self, who: str) -> set[str]:
        sides = (side for tie in self.cited for side in (tie, tie.converse))
        return {side.relative for side in sides if side.owner == who and side.role in (PARENT, SIBLING)}

    def _share_a_surname(self, tie: Tie) -> bool:
        return not self.evidence.surnames[tie.relative].isdisjoint(self.evidence.surnames[tie.owner])

    def _is_stated(self, tie: Tie) -> bool:
        """A stated tie is kept even if it conflicts with another."""
        return self._stated[tie] >= _MIN_STATED_CHANCE

    def _excludes(self, one: Tie, other: Tie) -> bool:
        if one == other or not {one.relative, one.owner} & {other.relative, other.owner}:
            return False
        if {one.relative, one.owner} == {other.relative, other.owner}:
            return {one.role.name, other.role.name} != {"spouse", "cousin"}
        # One father and one mother. People do marry again, but seldom.
        return any(
            a.owner == b.owner
            and a.role == b.role
            and a.role in (PARENT, SPOUSE)
            and self._is_same_sex(a.relative, b.relative)
            for a, b in product((one, one.converse), (other, other.converse))
        )

    def _is_same_sex(self, one: str, other: str) -> bool:
        gender = self._entities[one].gender
        return gender is not None and gender == self._entities[other].gender

    def _cite(self, tie: Tie) -> list[TieReading]:
        shown = self._citable(tie)
        if not (clear := [reading for reading in shown if reading.chance >= _MIN_CHANCE_TO_CITE]):
            # Citing a vague "his father" would give away what a speaker claims only later.
            is_claimed = any(reading.chance >= _MIN_CHANCE_TO_CITE for reading in self._readings[tie])
            return [max(shown, key=_citation_score)] if shown and not is_claimed else []
        by_scene = {reading.candidate.position[0]: reading for reading in reversed(clear)}
        return list(by_scene.values())[::-1][:_MOST_CITATIONS]

    def _citable(self, tie: Tie) -> list[TieReading]:
        """The readings that may be cited. If the tie needs a speaker's claim, none from before that claim."""
        shown = [reading for reading in self._readings[tie] if reading.is_shown]
        claimed = [
            reading.candidate.position
            for reading in self._readings[tie]
            if not reading.is_shown and reading.chance >= _MIN_CHANCE_TO_CITE
        ]
        if not (shown and claimed) or self._is_stated(tie):
            return shown
        if LinearModel.TIE.chance(self._shown_evidence().features(tie)) >= MIN_TIE_CHANCE:
            return shown
        return [reading for reading in shown if reading.candidate.position[0] >= min(claimed)[0]]

    def _record(self, reading: TieReading) -> None:
        for tie in (reading.tie, reading.tie.converse):
            self._relatives[tie.owner, tie.role].setdefault(tie.relative, reading)

    def _infer(self, same: Iterable[frozenset[str]]) -> None:
        """Add inferred ties. Each cites the later of its two premises, where a reader could first know it."""
        pairs = {frozenset((tie.relative, tie.owner)) for tie in self.cited}.union(same)
        for _ in range(2):
            for tie, premises in list(self._inferences()):
                is_new = tie.relative != tie.owner and frozenset((tie.relative, tie.owner)) not in pairs
                chance = math.prod(self.chances[premise.tie.key] for premise in premises)
                if not is_new or chance < _MIN_INFERRED_CHANCE:
                    continue
                if not self._is_possible(tie.key):
                    continue
                if chance < _MIN_CHANCE_TO_JOIN_FAMILIES and self._surnames_differ(tie.relative, tie.owner):
                    continue
                later = max(premises, key=lambda reading: reading.candidate.position)
                reading = TieReading(tie, later.candidate, is_shown=True)
                pairs.add(frozenset((tie.relative, tie.owner)))
                self.cited[tie.key], self.chances[tie.key] = [reading], chance
                self._record(reading)

    def _inferences(self) -> Iterator[tuple[Tie, tuple[TieReading, TieReading]]]:
        def of(who: str, role: KinRole) -> list[tuple[str, TieReading]]:
            return list(self._relatives.get((who, role), {}).items())

        for who in dict.fromkeys(owner for owner, _ in self._relatives):
            for (a, one), (b, other) in (
                *combinations(of(who, CHILD), 2),
                *combinations(of(who, SIBLING), 2),
            ):
                yield Tie(a, SIBLING, b), (one, other)
            for (parent, one), (sibling, other) in product(of(who, PARENT), of(who, SIBLING)):
                yield Tie(parent, PARENT, sibling), (one, other)
            for (a, one), (b, other) in combinations(of(who, PARENT), 2):
                if not self._is_same_sex(a, b) and not self._surnames_differ(a, b):
                    yield Tie(a, SPOUSE, b), (one, other)
            for (spouse, one), (child, other) in product(of(who, SPOUSE), of(who, CHILD)):
                if (
                    self.evidence.surnames[spouse] & self.evidence.surnames[child]
                    and Tie(spouse, PARENT, child).key in self._readings
                ):
                    yield Tie(spouse, PARENT, child), (one, other)

    def _surnames_differ(self, a: str, b: str) -> bool:
        one, other = self.evidence.surnames[a], self.evidence.surnames[b]
        return bool(one and other) and one.isdisjoint(other)


def _stated_chance(readings: Iterable[TieReading]) -> float:
    """The chance of the best reading in which the narration gives the tie with both names."""
    shown = (reading.candidate for reading in readings if reading.is_shown)
    stated = (
        one.chance
        for one in shown
        if one.chance
        and all(party and one.context.is_name(party.token) for party in (one.subject, one.other))
        and one.context.speech(one.anchor) is None
    )
    return max(stated, default=0.0)


def _citation_score(reading: TieReading) -> float:
    nearness = max(
        reading.features.get(feature, 0) for feature in ("near before", "near after", "spoken to", "guessed")
    )
    return reading.chance + _NEARNESS_WEIGHT * reading.role_chance * nearness
