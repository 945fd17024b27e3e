"""Who is tied to whom in a view. The graph's edges find the facts, and their evidence says which hold."""

from collections.abc import Collection, Iterable

from kg.canon.views.facts import facts_with_ids, once_each
from kg.canon.views.view_filter import ViewFilter
from kg.model.bible import Fact
from kg.model.vocabulary import Attribute, is_relationship


def facts_on_edges(view_filter: ViewFilter, entities: Iterable[str], *, ended: bool = False) -> list[str]:
    """The ids of the facts that may tie these entities to others. Some may not be in the view."""
    [row] = view_filter.read(
        "view/relationships",
        entities=view_filter.cast.ids(entities),
        # An edge's end may lie on another branch.
        ended=ended or view_filter.outline.routes.branches,
    )
    return list(row["facts"])


def ties(view_filter: ViewFilter, entities: Collection[str], *, ended: bool = False) -> list[Fact]:
    """Their relationships, and who killed whom or was born where, in either direction and as told."""
    wanted = set(map(view_filter.cast.shown, entities))
    facts = facts_with_ids(view_filter, facts_on_edges(view_filter, wanted, ended=ended), ended=ended)
    return [fact for fact in facts if joins_two(fact) and not wanted.isdisjoint(_ends(fact))]


def relationships(view_filter: ViewFilter, entities: Collection[str], *, ended: bool = False) -> list[Fact]:
    """The facts that relate these entities to others, in either direction, in the order told."""
    found = ties(view_filter, entities, ended=ended)
    return once_each(fact for fact in found if is_relationship(fact.category, fact.attribute))


def memberships(view_filter: ViewFilter, factions: Collection[str], *, ended: bool = False) -> list[Fact]:
    """Each fact's `entity` is a member of its `other`, which is one of the factions."""
    wanted = set(map(view_filter.cast.shown, factions))
    return [
        fact
        for fact in relationships(view_filter, wanted, ended=ended)
        if fact.attribute == Attribute.MEMBER and fact.other and fact.other.id in wanted
    ]


def path(view_filter: ViewFilter, start: str, end: str) -> list[Fact] | None:
    """A shortest chain of relationships between two entities, by id, in either direction. None if none.

    It goes a step at a time, since a path through the stored edges could join the two sides of a disguise.
    """
    start, end = view_filter.cast.shown(start), view_filter.cast.shown(end)
    # From either end: each entity that has been reached, with the facts that lead to it.
    reached: tuple[dict[str, list[Fact]], ...] = ({start: []}, {end: []})
    latest = [{start}, {end}]
    while not (met := reached[0].keys() & reached[1].keys()):
        side = int(len(latest[1]) < len(latest[0]))
        if not latest[side]:
            return None
        further: dict[str, list[Fact]] = {}
        for fact in relationships(view_filter, latest[side]):
            for near, far in (_ends(fact), _ends(fact)[::-1]):
                if near in latest[side] and far not in reached[side]:
                    further.setdefault(far, [*reached[side][near], fact])
        reached[side].update(further)
        latest[side] = set(further)
    return min(([*reached[0][key], *reversed(reached[1][key])] for key in sorted(met)), key=len)


def path_between(view_filter: ViewFilter, start: str, end: str) -> list[Fact] | None:
    """As `path`, by name."""
    return path(view_filter, view_filter.cast.find(start).id, view_filter.cast.find(end).id)


def joins_two(fact: Fact) -> bool:
    """Whether it affirms something of its entity and a different one."""
    return not fact.negated and fact.other is not None and fact.other != fact.entity


def _ends(fact: Fact) -> tuple[str, str]:
    return fact.entity.id, (fact.other or fact.entity).id
