"""What is true at a position: one entity, the whole world, a timeline, and the difference between two."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from kg.canon.derive.questions import UNKNOWN
from kg.canon.views.facts import facts_about, facts_involving
from kg.canon.views.relationships import facts_on_edges, joins_two
from kg.canon.views.scenes import find_scenes
from kg.canon.views.view_filter import ViewFilter
from kg.model.bible import Entity, Fact, Named, Position
from kg.model.errors import BadInputError
from kg.model.text import sentence
from kg.model.time_travel import Difference, State, TimelineEntry, World
from kg.model.vocabulary import (
    STATE_ATTRIBUTES,
    WHEREABOUTS_ATTRIBUTES,
    Attribute,
    Category,
    EntityType,
    is_relationship,
)


class _CurrentFacts:
    """The facts that hold in a view, by the part that they play in a state."""

    def __init__(self, view_filter: ViewFilter, facts: Sequence[Fact]) -> None:
        self._view_filter = view_filter
        self._where: dict[str, Fact] = {}
        self._life: dict[str, Fact] = {}
        self._held: dict[str, list[Fact]] = defaultdict(list)
        self._relationships: dict[str, list[Fact]] = defaultdict(list)
        for fact in (fact for fact in facts if not fact.negated):
            if fact.attribute in WHEREABOUTS_ATTRIBUTES:
                self._where[fact.entity.id] = fact
            if fact.attribute == Attribute.LIFE:
                self._life[fact.entity.id] = fact
            elif fact.other and fact.attribute == Attribute.HOLDER and fact.value != UNKNOWN:
                self._held[fact.other.id].append(fact)
            elif fact.other and joins_two(fact) and is_relationship(fact.category, fact.attribute):
                self._relationships[fact.entity.id].append(fact)
                self._relationships[fact.other.id].append(fact)

    def state(self, entity: Entity) -> State:
        life = self._life.get(entity.id)
        chain = whereabouts_chain(entity.id, self._where)
        last = chain[-1] if chain else None
        place = (
            last.other if last and last.attribute == Attribute.LOCATION and last.value != UNKNOWN else None
        )
        held, bonds = tuple(self._held[entity.id]), tuple(self._relationships[entity.id])
        return State(entity, life.value if life else self._presumed(entity), life, chain, place, held, bonds)

    def _presumed(self, entity: Entity) -> str | None:
        if entity.type is not EntityType.CHARACTER:
            return None
        return "alive" if self._view_filter.cast.has_appeared(entity.id) else UNKNOWN


def whereabouts_chain(entity: str, where: Mapping[str, Fact]) -> tuple[Fact, ...]:
    links: dict[str, Fact] = {}
    while entity in where and entity not in links:
        fact = links[entity] = where[entity]
        if not fact.other or fact.value == UNKNOWN:
            break
        entity = fact.other.id
    return tuple(links.values())


def state(view_filter: ViewFilter, name: str) -> State:
    entity = view_filter.cast.find(name)
    rows = view_filter.read(
        "view/whereabouts",
        entities=view_filter.cast.ids([entity.id]),
        ended=view_filter.outline.routes.branches,
    )
    facts = facts_about(
        view_filter,
        (row["entity"] for row in rows),
        attributes=STATE_ATTRIBUTES,
        also=facts_on_edges(view_filter, [entity.id]),
    )
    return _CurrentFacts(view_filter, facts).state(entity)


def world(view_filter: ViewFilter) -> World:
    facts = facts_about(view_filter, view_filter.cast.entities, ended=True)
    current = _CurrentFacts(view_filter, [fact for fact in facts if fact.holds])
    events = [fact for fact in facts if fact.category in (Category.EVENT, Category.LIFE) and not fact.negated]
    events.sort(key=lambda fact: _order(view_filter, fact.since, world_time=True))
    return World(
        view_filter.position, tuple(map(current.state, view_filter.cast.entities.values())), tuple(events)
    )


def timeline(view_filter: ViewFilter, name: str) -> list[TimelineEntry]:
    entity = view_filter.cast.find(name)
    entries = []
    mentions = [
        row["mention"]
        for row in view_filter.read("view/appearances", entities=view_filter.cast.ids([entity.id]))
    ]
    mentions.sort(key=lambda mention: mention["when" if view_filter.world_time else "told"])
    for mention in [*mentions[:1], *[m for m in mentions if m["present"]][:1]]:
        text = f"{entity.name} {'first appears' if mention['present'] else 'is first mentioned'}"
        entries.append(
            TimelineEntry(
                view_filter.outline.by_id[mention["scene"]].position, text, None, view_filter.cite(mention)
            )
        )
    for fact in facts_involving(view_filter, [entity.id], ended=True):
        said = sentence(fact.entity.name, fact.text)
        entries.append(TimelineEntry(fact.since, said, fact, next(iter(fact.evidence), None)))
        # A state needs no entry for its end: the next state has one.
        if fact.until and fact.attribute not in STATE_ATTRIBUTES:
            entries.append(TimelineEntry(fact.until, f"No longer so: {said}", fact, None))

    def place(entry: TimelineEntry) -> tuple[float, int]:
        offset = entry.evidence.start if entry.evidence and entry.evidence.position == entry.position else 0
        return _order(view_filter, entry.position, world_time=view_filter.world_time), offset

    return sorted(dict.fromkeys(entries), key=place)


def _order(view_filter: ViewFilter, position: Position | None, *, world_time: bool) -> float:
    if position is None:
        return float("-inf")
    scene = view_filter.outline.by_id[position.scene]
    return scene.world_order if world_time else scene.order


def difference(view_filter: ViewFilter, earlier: str | int) -> Difference:
    """What has changed since the end of `earlier`."""
    before = view_filter.moved_to(
        find_scenes(view_filter, earlier)[-1].id if view_filter.spoiler_safe else earlier
    )
    if (before.bounds.told, before.bounds.when) > (view_filter.bounds.told, view_filter.bounds.when):
        raise BadInputError(f'"{earlier}" is the later of the two positions. Give the earlier one first.')
    held = {fact.id for fact in facts_about(before, before.cast.entities)}
    known = {fact.id for fact in facts_about(before, before.cast.entities, ended=True)}
    now = facts_about(view_filter, view_filter.cast.entities, ended=True)
    met: set[Named | None] = {view_filter.cast.named(key) for key in before.cast.entities}
    return Difference(
        before.position,
        view_filter.position,
        tuple(
            entity
            for entity in view_filter.cast.entities.values()
            if Named(entity.id, entity.name) not in met
        ),
        tuple(fact for fact in now if fact.holds and fact.id not in known),
        tuple(fact for fact in now if not fact.holds and fact.id in held),
    )
