"""What the whole book shows of each family tie that some sentence may state."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache

from kg.model.names import TITLES
from kg.model.vocabulary import EntityType
from kg.reading.book import Book
from kg.reading.claims.kinship import CHILD, PARENT, SIBLING, SPOUSE, KinRole, Tie, role_of
from kg.reading.claims.ties import TieReading
from kg.reading.encoder.linear import Features, log

_FORMAL_TITLES = ("mr", "mrs", "miss", "ms", "dr")
_COUPLES = ({"mr", "mrs"}, {"dr", "mrs"}, {"sir", "lady"}, {"lord", "lady"}, {"king", "queen"})


class FamilyEvidence:
    """Groups the readings of each tie, and computes the tie model's features from them."""

    def __init__(self, book: Book, readings: Iterable[TieReading]) -> None:
        self._entities = book.entities
        self.readings: dict[Tie, list[TieReading]] = defaultdict(list)
        # For each (person, role): the chance that each place mentions such a relative, and the votes for who
        # it is.
        places: dict[tuple[str, KinRole], dict[object, float]] = defaultdict(dict)
        self._votes: dict[tuple[str, KinRole], Counter[str]] = defaultdict(Counter)
        self._by_pair: dict[frozenset[str], float] = defaultdict(float)
        for reading in readings:
            relative, role, owner = reading.tie
            self.readings[reading.tie.key].append(reading)
            places[owner, role][reading.candidate.position] = reading.role_chance
            self._votes[owner, role][relative] += reading.chance  # type: ignore[assignment]
            self._by_pair[frozenset((relative, owner))] += reading.chance
        self._slot_totals = {slot: sum(own.values()) for slot, own in places.items()}
        self._scenes: dict[str, set[int]] = defaultdict(set)
        for scene in book.scenes:
            for entity in {mention.entity for mention in scene.found.mentions}:
                self._scenes[entity].add(scene.index)
        self._people = sum(entity.type is EntityType.CHARACTER for entity in book.entities.values())
        self.surnames = {key: _surnames(*entity.names) for key, entity in book.entities.items()}

    def features(self, tie: Tie) -> Features:
        readings = self.readings[tie]
        best, second, *_ = [*sorted((reading.chance for reading in readings), reverse=True), 0.0]
        total = sum(reading.chance for reading in readings)
        sides = [side for side in (tie, tie.converse) if any(reading.tie == side for reading in readings)]
        slot_total = sum(self._slot_totals[side.owner, side.role] for side in sides) + 0.3
        rival = max(
            (v for s in sides for who, v in self._votes[s.owner, s.role].items() if who != s.relative),
            default=0,
        )
        scenes = [self._scenes[who] for who in (tie.relative, tie.owner)]
        kind = (
            "parent"
            if tie.role in (PARENT, CHILD)
            else tie.role.name
            if tie.role in (SPOUSE, SIBLING)
            else ""
        )
        features: dict[str, float] = defaultdict(float)
        for reading in readings:
            for name, value in reading.features.items():
                features[name] += reading.role_chance * value
        return {
            "log best": log(best),
            "best": best,
            "second": second,
            "total": math.log1p(total),
            "share": total / slot_total,
            "log share": log(total / slot_total),
            "log asked": math.log(slot_total),
            "lead over a rival": (total - rival) / (total + rival + 0.3),
            "other ties of the pair": math.log1p(max(self._by_pair[frozenset(tie[::2])] - total, 0)),
            "both ways": len(sides) > 1
            and min(self._votes[s.owner, s.role][s.relative] for s in sides) ** 0.5,
            "both have one": all(
                self._slot_totals.get((s.owner, s.role), 0) > 0.5 for s in (tie, tie.converse)
            ),
            "shared scenes": len(scenes[0] & scenes[1]) / max(min(map(len, scenes)), 1),
            "log people": math.log(max(self._people, 1)),
            f"role {kind}": 1,
            f"surnames {self._surname_match(tie)}": 1,
            f"surnames {self._surname_match(tie)} of {kind}": 1,
            f"couple's titles of {kind}": self.have_a_couples_titles(tie),
            "unnamed": any(self._entities[who].names[0].islower() for who in (tie.relative, tie.owner)),
            "named for another tie": any(
                role_of(self._entities[s.relative].names[0].lower()) not in (None, s.role) for s in sides
            ),
            "named for the tie": any(
                role_of(self._entities[s.relative].names[0].lower()) == s.role for s in sides
            ),
            **{f"share {name}": value / slot_total for name, value in features.items()},
            **{f"any {name}": min(value, 1) for name, value in features.items()},
        }

    def _surname_match(self, tie: Tie) -> str:
        one, other = self.surnames[tie.relative], self.surnames[tie.owner]
        return "alike" if one & other else "unlike" if one and other else "unknown"

    def have_a_couples_titles(self, tie: Tie) -> bool:
        one, other = (_words(*self._entities[who].names) for who in (tie.relative, tie.owner))
        return any(a[-1] == b[-1] and {a[0], b[0]} in _COUPLES for a in one for b in other)


@lru_cache(maxsize=16_384)
def _words(*names: str) -> list[list[str]]:
    return [words for name in names if len(words := name.lower().replace(".", "").split()) > 1]


@lru_cache(maxsize=16_384)
def _surnames(*names: str) -> set[str]:
    """An entity's surnames. A single word after "Aunt" or "Sir" is a given name, and is left out."""
    split = _words(*names)
    return {
        words[-1] for words in split if len(words) > 2 or words[0] not in TITLES or words[0] in _FORMAL_TITLES
    } - {words[0] for words in split}
