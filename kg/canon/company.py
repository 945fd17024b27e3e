"""Who is in which chapter, and who is tied to whom, in a view."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from kg.canon.facts import facts_about
from kg.canon.lens import Lens
from kg.model.bible import Entity, Fact, Position
from kg.model.vocabulary import BOND_CATEGORIES, Attribute, EntityType

_BOND_ATTRIBUTES = (Attribute.KIN, Attribute.ALLY, Attribute.ENEMY, Attribute.MEMBER, Attribute.KILLER)
_COMPANIONS_EACH = 2


@dataclass(frozen=True, slots=True)
class Showing:
    """An entity in one chapter."""

    # The first scene in which it is present, or failing that, mentioned.
    position: Position
    present: bool


@dataclass(frozen=True, slots=True)
class Companions:
    a: str
    b: str
    scenes: int
    # From 0 to 1, where neither is ever seen without the other.
    closeness: float


@dataclass(frozen=True, slots=True)
class Network:
    # Those with a bond or a companion, and the rest.
    cast: tuple[Entity, ...]
    loners: tuple[Entity, ...]
    bonds: tuple[Fact, ...]
    # Each character with the few who are most often in their scenes.
    companions: tuple[Companions, ...]


def cast_of(lens: Lens, *types: EntityType) -> list[Entity]:
    """Most-mentioned first."""
    return [entity for entity in lens.roster.entities.values() if entity.type in types]


def attendance(lens: Lens, entities: Sequence[Entity]) -> dict[str, dict[str, Showing]]:
    """By entity id, then by chapter id."""
    found: dict[str, dict[str, Showing]] = {entity.id: {} for entity in entities}
    for row in lens.read("view/presence", entities=lens.roster.ids(found)):
        chapters, stop = found[lens.roster.shown(row["entity"])], lens.outline.by_id[row["scene"]]
        earlier = chapters.get(stop.chapter.id)
        if earlier is None or row["present"] > earlier.present:
            chapters[stop.chapter.id] = Showing(stop.position, row["present"])
    return found


def _is_bond(fact: Fact) -> bool:
    tied = fact.category in BOND_CATEGORIES or fact.attribute in _BOND_ATTRIBUTES
    return tied and not fact.negated and fact.other is not None and fact.other != fact.entity


def network(lens: Lens, cast: Sequence[Entity]) -> Network:
    ids = {entity.id for entity in cast}
    bonds = tuple(f for f in facts_about(lens, ids) if _is_bond(f) and f.other and f.other.id in ids)
    present: dict[str, set[str]] = defaultdict(set)
    for row in lens.read("view/presence", entities=lens.roster.ids(ids)):
        if row["present"]:
            present[row["scene"]].add(lens.roster.shown(row["entity"]))
    companions = _companions(present)
    tied = {key for pair in companions for key in (pair.a, pair.b)}
    tied.update(named.id for fact in bonds for named in (fact.entity, fact.other) if named)
    return Network(
        tuple(entity for entity in cast if entity.id in tied),
        tuple(entity for entity in cast if entity.id not in tied),
        bonds,
        companions,
    )


def _companions(present: Mapping[str, set[str]]) -> tuple[Companions, ...]:
    alone = Counter(who for cast in present.values() for who in cast)
    shared = Counter(pair for cast in present.values() for pair in combinations(sorted(cast), 2))
    pairs = [Companions(a, b, n, n / math.sqrt(alone[a] * alone[b])) for (a, b), n in shared.items()]
    pairs.sort(key=lambda pair: (-pair.closeness, pair.a, pair.b))
    taken: Counter[str] = Counter()
    kept = []
    for pair in pairs:
        if min(taken[pair.a], taken[pair.b]) < _COMPANIONS_EACH:
            taken.update((pair.a, pair.b))
            kept.append(pair)
    return tuple(kept)
