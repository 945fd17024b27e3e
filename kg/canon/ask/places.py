"""Answers about where people and things are, and who has what."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from kg.canon.ask.asked import Asked
from kg.canon.base import result_text
from kg.canon.views import time_travel
from kg.canon.views.facts import facts_about
from kg.canon.views.view_filter import ViewFilter
from kg.model.answers import Line
from kg.model.bible import Fact
from kg.model.text import listed, sentence
from kg.model.vocabulary import WHEREABOUTS_ATTRIBUTES, Attribute

# A thing's whereabouts, then those of what it is in or who holds it.
Chain = Sequence[Fact]


def _chain_lines(chain: Chain, lead: str) -> Iterable[Line]:
    if chain:
        first, *outer = chain
        said = [sentence(first.entity.name, first.text), *(sentence(f.entity.name, f.text) for f in outer)]
        yield Line(f"{lead}: {'; '.join(said)}.", 0)
        yield from map(result_text.fact_line, chain)


def _now(asked: Asked) -> str:
    at = result_text.at(asked.view_filter.position)
    return at[0].upper() + at[1:]


def where(asked: Asked) -> Iterable[Line]:
    state = time_travel.state(asked.view_filter, asked.entities[0].id)
    yield from _chain_lines(state.whereabouts, _now(asked))
    if state.whereabouts:
        yield from map(result_text.fact_line, filter(None, [state.life_fact]))
        yield from _staleness(asked.view_filter, state.whereabouts[-1])


def _staleness(view_filter: ViewFilter, last_told: Fact) -> Iterable[Line]:
    """Stories leave most journeys untold."""
    rows = view_filter.read("view/appearances", entities=view_filter.cast.ids([last_told.entity.id]))
    stops = [view_filter.outline.by_id[row["mention"]["scene"]] for row in rows if row["mention"]["present"]]
    latest = max(stops, key=lambda stop: stop.world_order, default=None)
    told = [view_filter.outline.by_id[cited.position.scene].world_order for cited in last_told.evidence]
    if latest and told and latest.world_order > max(told):
        yield Line(
            f"{last_told.entity.name} appears as late as {latest.position.label}, and may have moved.", 0
        )


def where_first(asked: Asked) -> Iterable[Line]:
    return _chain_lines(next(iter(_trail(asked.view_filter, asked.entities[0].id)), ()), "At first")


def where_before(asked: Asked) -> Iterable[Line]:
    thing, place = asked.entities
    trail = [
        chain
        for chain in _trail(asked.view_filter, thing.id)
        if chain[-1].other and chain[-1].value != "unknown"
    ]
    # Where it has come there more than once, the latest time is meant.
    for before, after in reversed(list(pairwise(trail))):
        if place.id in _stations(after) - _stations(before):
            return _chain_lines(before, "Before that")
    return ()


def _stations(chain: Chain) -> set[str]:
    return {fact.other.id for fact in chain if fact.other}


def _trail(view_filter: ViewFilter, thing: str) -> list[Chain]:
    """Each place that a thing has been, whether it went there or was carried."""
    moves: list[Fact] = []
    followed: set[str] = set()
    fresh = {thing}
    while fresh:
        followed |= fresh
        facts = facts_about(view_filter, fresh, ended=True)
        moves += [f for f in facts if f.attribute in WHEREABOUTS_ATTRIBUTES and not f.negated]
        fresh = _stations(moves) - followed
    latest: dict[str, Fact] = {}
    trail: list[Chain] = []
    for move in sorted(moves, key=lambda fact: _moment(view_filter, fact)):
        latest[move.entity.id] = move
        if (chain := time_travel.whereabouts_chain(thing, latest)) and [chain] != trail[-1:]:
            trail.append(chain)
    return trail


def _moment(view_filter: ViewFilter, fact: Fact) -> tuple[float, int]:
    order = view_filter.outline.by_id[fact.since.scene].world_order if fact.since else float("-inf")
    return order, fact.evidence[0].start if fact.evidence else 0


def holder(asked: Asked) -> Iterable[Line]:
    state = time_travel.state(asked.view_filter, asked.entities[0].id)
    yield from _chain_lines(state.whereabouts, _now(asked))
    owners = [
        f for f in state.relationships if f.attribute == Attribute.OWNS and f.entity.id != state.entity.id
    ]
    yield from result_text.capped("Owned by", [*map(result_text.fact_line, owners)], None)


def holding(asked: Asked) -> Iterable[Line]:
    state = time_travel.state(asked.view_filter, asked.entities[0].id)
    if state.holding:
        things = listed(fact.entity.name for fact in state.holding)
        yield Line(f"{_now(asked)}, {state.entity.name} is holding: {things}.", 0)
        yield from map(result_text.fact_line, state.holding)
    owned = [
        f for f in state.relationships if f.attribute == Attribute.OWNS and f.entity.id == state.entity.id
    ]
    yield from result_text.capped("Owns", [*map(result_text.fact_line, owned)], result_text.SHORT_LIST)


def occupants(asked: Asked) -> Iterable[Line]:
    place = asked.entities[0]
    there = [
        s.whereabouts[0]
        for s in time_travel.world(asked.view_filter).states
        if place.id in _stations(s.whereabouts)
    ]
    heading = f"{place.name} {result_text.at(asked.view_filter.position)}"
    return result_text.capped(heading, [*map(result_text.fact_line, there)], result_text.SHORT_LIST)
