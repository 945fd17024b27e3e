"""The state of a story's world at a position, and how it changes."""

from dataclasses import dataclass

from kg.model.bible import Citation, Entity, Fact, Named, Position


@dataclass(frozen=True, slots=True)
class State:
    entity: Entity
    # "alive" for a character who has appeared, "unknown" for one who is only spoken of, None for a thing,
    # until a fact says otherwise: dead, ghost, returned, destroyed.
    life: str | None
    life_fact: Fact | None
    # Where it is, or who holds it, then where that is: a key, in a box, held by Tam, at the mill.
    whereabouts: tuple[Fact, ...]
    # The last link of `whereabouts`, if that is a place.
    place: Named | None
    holding: tuple[Fact, ...]
    relationships: tuple[Fact, ...]


@dataclass(frozen=True, slots=True)
class World:
    position: Position | None
    # Every entity so far, most-mentioned first.
    states: tuple[State, ...]
    # In the order that they happened.
    events: tuple[Fact, ...]


@dataclass(frozen=True, slots=True)
class TimelineEntry:
    position: Position | None
    text: str
    fact: Fact | None
    evidence: Citation | None


@dataclass(frozen=True, slots=True)
class Difference:
    before: Position | None
    after: Position | None
    new_entities: tuple[Entity, ...]
    gained: tuple[Fact, ...]
    ended: tuple[Fact, ...]
