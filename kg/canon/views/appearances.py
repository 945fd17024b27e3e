"""Who is in which chapter, and who is tied to whom, in a view."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from kg.canon.views.relationships import ties
from kg.canon.views.view_filter import ViewFilter
from kg.model.bible import Entity, Fact, Position
from kg.model.vocabulary import BOND, BOND_CATEGORIES, Attribute, EntityType

_BOND_ATTRIBUTES = (Attribute.KIN, Attribute.ALLY, Attribute.ENEMY, BOND, Attribute.MEMBER, Attribute.KILLER)
_COMPANIONS_EACH = 2


@dataclass(frozen=True, slots=True)
class ChapterPresence:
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
class SocialGraph:
    # `cast` has those with a bond or a companion, and `loners` the rest.
    cast: tuple[Entity, ...]
    loners: tuple[Entity, ...]
    bonds: tuple[Fact, ...]
    # Each character with the few who are most often in their scenes.
    companions: tuple[Companions, ...]


def cast_of(view_filter: ViewFilter, *types: EntityType) -> list[Entity]:
    """Most-mentioned first."""
    return [entity for entity in view_filter.cast.entities.values() if entity.type in types]


def presence_by_scene(view_filter: ViewFilter, entities: Iterable[str]) -> dict[str, dict[str, bool]]:
    """For each entity, the ids of its scenes in the order told, and whether it is there or only spoken of."""
    found: dict[str, dict[str, bool]] = {entity: {} for entity in entities}
    for row in view_filter.read("view/presence", entities=view_filter.cast.ids(found)):
        scenes = found[view_filter.cast.shown(row["entity"])]
        scenes[row["scene"]] = scenes.get(row["scene"]) or row["present"]
    return found


def attendance(view_filter: ViewFilter, entities: Sequence[Entity]) -> dict[str, dict[str, ChapterPresence]]:
    """By entity id, then by chapter id."""
    found: dict[str, dict[str, ChapterPresence]] = {entity.id: {} for entity in entities}
    for row in view_filter.read("view/presence", entities=view_filter.cast.ids(found)):
        chapters, scene = (
            found[view_filter.cast.shown(row["entity"])],
            view_filter.outline.by_id[row["scene"]],
        )
        earlier = chapters.get(scene.chapter.id)
        if earlier is None or row["present"] > earlier.present:
            chapters[scene.chapter.id] = ChapterPresence(scene.position, row["present"])
    return found


def _is_bond(fact: Fact) -> bool:
    return fact.category in BOND_CATEGORIES or fact.attribute in _BOND_ATTRIBUTES


def network(view_filter: ViewFilter, cast: Sequence[Entity]) -> SocialGraph:
    ids = {entity.id for entity in cast}
    bonds = tuple(
        f for f in ties(view_filter, ids) if _is_bond(f) and f.other and {f.entity.id, f.other.id} <= ids
    )
    present: dict[str, set[str]] = defaultdict(set)
    for row in view_filter.read("view/presence", entities=view_filter.cast.ids(ids)):
        if row["present"]:
            present[row["scene"]].add(view_filter.cast.shown(row["entity"]))
    companions = _companions(present)
    tied = {key for pair in companions for key in (pair.a, pair.b)}
    tied.update(named.id for fact in bonds for named in (fact.entity, fact.other) if named)
    return SocialGraph(
        tuple(entity for entity in cast if entity.id in tied),
        tuple(entity for entity in cast if entity.id not in tied),
        bonds,
        companions,
    )


def _companions(present: Mapping[str, set[str]]) -> tuple[Companions, ...]:
    totals = Counter(who for cast in present.values() for who in cast)
    shared = Counter(pair for cast in present.values() for pair in combinations(sorted(cast), 2))
    pairs = [Companions(a, b, n, n / math.sqrt(totals[a] * totals[b])) for (a, b), n in shared.items()]
    pairs.sort(key=lambda pair: (-pair.closeness, pair.a, pair.b))
    taken: Counter[str] = Counter()
    kept = []
    for pair in pairs:
        if min(taken[pair.a], taken[pair.b]) < _COMPANIONS_EACH:
            taken.update((pair.a, pair.b))
            kept.append(pair)
    return tuple(kept)
