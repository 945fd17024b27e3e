"""What is true at a position: one entity, the whole world, a timeline, and the difference between two."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from kg.canon.derive.questions import UNKNOWN
from kg.canon.facts import facts_about, facts_involving
from kg.canon.lens import Lens
from kg.canon.scenes import stops_at
from kg.model.bible import Entity, Fact, Named, Position
from kg.model.errors import BadInputError
from kg.model.text import sentence
from kg.model.time_travel import Difference, State, TimelineEntry, World
from kg.model.vocabulary import (
    BOND_CATEGORIES,
    STATE_ATTRIBUTES,
    WHEREABOUTS_ATTRIBUTES,
    Attribute,
    Category,
    EntityType,
)


class _Holding:
    """The facts that hold in a view, by the part that they play in a state."""

    def __init__(self, lens: Lens, facts: Sequence[Fact]) -> None:
        self._lens = lens
        self.where: dict[str, Fact] = {}
        self._life: dict[str, Fact] = {}
        self._held: dict[str, list[Fact]] = defaultdict(list)
        self._bonds: dict[str, list[Fact]] = defaultdict(list)
        self.add(facts)

    def add(self, facts: Sequence[Fact], *, only_whereabouts: bool = False) -> None:
        for fact in (fact for fact in facts if not fact.negated):
            if fact.attribute in WHEREABOUTS_ATTRIBUTES:
                self.where[fact.entity.id] = fact
            if only_whereabouts:
                continue
            if fact.attribute == Attribute.LIFE:
                self._life[fact.entity.id] = fact
            elif fact.other and fact.attribute == Attribute.HOLDER and fact.value != UNKNOWN:
                self._held[fact.other.id].append(fact)
            elif fact.other and fact.other != fact.entity and _is_bond(fact):
                self._bonds[fact.entity.id].append(fact)
                self._bonds[fact.other.id].append(fact)

    def state(self, entity: Entity) -> State:
        life = self._life.get(entity.id)
        chain = chain_of(entity.id, self.where)
        last = chain[-1] if chain else None
        place = (
            last.other if last and last.attribute == Attribute.LOCATION and last.value != UNKNOWN else None
        )
        held, bonds = tuple(self._held[entity.id]), tuple(self._bonds[entity.id])
        return State(entity, life.value if life else self._presumed(entity), life, chain, place, held, bonds)

    def _presumed(self, entity: Entity) -> str | None:
        if entity.type is not EntityType.CHARACTER:
            return None
        return "alive" if self._lens.roster.has_appeared(entity.id) else UNKNOWN


def _is_bond(fact: Fact) -> bool:
    return (
        fact.category in BOND_CATEGORIES
        or fact.attribute in (Attribute.OWNS, Attribute.HOME)
        or fact.category is Category.OTHER
    )


def chain_of(entity: str, where: Mapping[str, Fact]) -> tuple[Fact, ...]:
    links: dict[str, Fact] = {}
    while entity in where and entity not in links:
        fact = links[entity] = where[entity]
        if not fact.other or fact.value == UNKNOWN:
            break
        entity = fact.other.id
    return tuple(links.values())


def state(lens: Lens, name: str) -> State:
    entity = lens.roster.find(name)
    holding = _Holding(lens, facts_involving(lens, [entity.id]))
    asked = {entity.id}
    while (
        (chain := chain_of(entity.id, holding.where)) and (outer := chain[-1].other) and outer.id not in asked
    ):
        asked.add(outer.id)
        holding.add(facts_about(lens, [outer.id]), only_whereabouts=True)
    return holding.state(entity)


def world(lens: Lens) -> World:
    facts = facts_about(lens, lens.roster.entities, ended=True)
    holding = _Holding(lens, [fact for fact in facts if fact.holds])
    events = [fact for fact in facts if fact.category in (Category.EVENT, Category.LIFE) and not fact.negated]
    events.sort(key=lambda fact: _order(lens, fact.since, world_time=True))
    return World(lens.position, tuple(map(holding.state, lens.roster.entities.values())), tuple(events))


def timeline(lens: Lens, name: str) -> list[TimelineEntry]:
    entity = lens.roster.find(name)
    entries = []
    mentions = [
        row["mention"] for row in lens.read("view/appearances", entities=lens.roster.ids([entity.id]))
    ]
    mentions.sort(key=lambda mention: mention["when" if lens.world_time else "told"])
    for mention in [*mentions[:1], *[m for m in mentions if m["present"]][:1]]:
        text = f"{entity.name} {'first appears' if mention['present'] else 'is first mentioned'}"
        entries.append(
            TimelineEntry(lens.outline.by_id[mention["scene"]].position, text, None, lens.cite(mention))
        )
    for fact in facts_involving(lens, [entity.id], ended=True):
        said = sentence(fact.entity.name, fact.text)
        entries.append(TimelineEntry(fact.since, said, fact, next(iter(fact.evidence), None)))
        # A state's end is told by the one that follows it.
        if fact.until and fact.attribute not in STATE_ATTRIBUTES:
            entries.append(TimelineEntry(fact.until, f"No longer so: {said}", fact, None))

    def place(entry: TimelineEntry) -> tuple[float, int]:
        offset = entry.evidence.start if entry.evidence and entry.evidence.position == entry.position else 0
        return _order(lens, entry.position, world_time=lens.world_time), offset

    return sorted(dict.fromkeys(entries), key=place)


def _order(lens: Lens, position: Position | None, *, world_time: bool) -> float:
    if position is None:
        return float("-inf")
    stop = lens.outline.by_id[position.scene]
    return stop.world_order if world_time else stop.order


def difference(lens: Lens, earlier: str | int) -> Difference:
    """What has changed since the end of `earlier`."""
    before = lens.moved_to(stops_at(lens, earlier)[-1].id if lens.spoiler_safe else earlier)
    if (before.bounds.told, before.bounds.when) > (lens.bounds.told, lens.bounds.when):
        raise BadInputError(f'"{earlier}" is the later of the two positions. Give the earlier one first.')
    held = {fact.id for fact in facts_about(before, before.roster.entities)}
    known = {fact.id for fact in facts_about(before, before.roster.entities, ended=True)}
    now = facts_about(lens, lens.roster.entities, ended=True)
    met: set[Named | None] = {lens.roster.named(key) for key in before.roster.entities}
    return Difference(
        before.position,
        lens.position,
        tuple(entity for entity in lens.roster.entities.values() if Named(entity.id, entity.name) not in met),
        tuple(fact for fact in now if fact.holds and fact.id not in known),
        tuple(fact for fact in now if not fact.holds and fact.id in held),
    )
