"""Answers about where people and things are, and who has what."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from kg.canon.ask import trust
from kg.canon.ask.asked import Asked
from kg.canon.ask.sightings import last_appearance
from kg.canon.base import result_text
from kg.canon.base.outline import OutlineScene
from kg.canon.views import time_travel
from kg.canon.views.facts import facts_about
from kg.canon.views.view_filter import ViewFilter
from kg.model.answers import Line
from kg.model.bible import Fact
from kg.model.text import listed
from kg.model.vocabulary import WHEREABOUTS_ATTRIBUTES, Attribute, EntityType

# A thing's whereabouts, then those of what it is in or who holds it.
Chain = Sequence[Fact]


def _chain_lines(chain: Chain, lead: str) -> Iterable[Line]:
    if chain:
        yield Line(f"{lead}{_likely_unless(trust.is_sure(chain))}: {trust.stated(chain)}.", 0)
        yield from map(result_text.fact_line, chain)


def _likely_unless(sure: bool) -> str:
    return "" if sure else ", likely"


def _now(asked: Asked) -> str:
    at = result_text.at(asked.view_filter.position)
    return at[0].upper() + at[1:]


def _whereabouts_lines(asked: Asked, chain: Chain) -> Iterable[Line]:
    """Stories leave most journeys untold, so a later scene makes it only where something was last seen."""
    for fact in chain:
        if later := _overtaken_by(asked.view_filter, fact):
            yield Line(
                f"Last seen in {fact.evidence[-1].position.label}: {trust.stated(chain)}. "
                f"That is likely out of date, as {fact.entity.name} is in {later.position.label} too.",
                0,
            )
            yield from map(result_text.fact_line, chain)
            return
    yield from _chain_lines(chain, _now(asked))


def _overtaken_by(view_filter: ViewFilter, fact: Fact) -> OutlineScene | None:
    """The last scene with the fact's subject, if that comes after the fact was last told."""
    if fact.entered or not fact.evidence:
        return None
    is_person = view_filter.cast.entities[fact.entity.id].type is EntityType.CHARACTER
    seen = last_appearance(view_filter, fact.entity.id, in_person=is_person)
    told = max(view_filter.outline.by_id[cited.position.scene].world_order for cited in fact.evidence)
    return seen[0] if seen and seen[0].world_order > told else None


def where(asked: Asked) -> Iterable[Line]:
    state = time_travel.state(asked.view_filter, asked.entities[0].id)
    if state.whereabouts:
        yield from _whereabouts_lines(asked, state.whereabouts)
        yield from map(result_text.fact_line, filter(None, [state.life_fact]))
    elif seen := last_appearance(asked.view_filter, state.entity.id, in_person=True):
        scene, quote = seen
        yield Line(f"{trust.NO_ANSWER}. {state.entity.name} was last seen in {scene.position.label}.", 0)
        yield from [Line("", 1, quote)] * bool(quote)


def where_first(asked: Asked) -> Iterable[Line]:
    return _chain_lines(
        next(iter(_past_whereabouts(asked.view_filter, asked.entities[0].id)), ()), "At first"
    )


def where_before(asked: Asked) -> Iterable[Line]:
    thing, place = asked.entities
    trail = [
        chain
        for chain in _past_whereabouts(asked.view_filter, thing.id)
        if chain[-1].other and chain[-1].value != "unknown"
    ]
    # Where it has come there more than once, the latest time is meant.
    for before, after in reversed(list(pairwise(trail))):
        if place.id in _containers(after) - _containers(before):
            return _chain_lines(before, "Before that")
    return ()


def _containers(chain: Chain) -> set[str]:
    """The places, containers and holders in a chain."""
    return {fact.other.id for fact in chain if fact.other}


def _past_whereabouts(view_filter: ViewFilter, thing: str) -> list[Chain]:
    """Each place that a thing has been, whether it went there or was carried."""
    moves: list[Fact] = []
    followed: set[str] = set()
    fresh = {thing}
    while fresh:
        followed |= fresh
        facts = facts_about(view_filter, fresh, ended=True)
        moves += [f for f in facts if f.attribute in WHEREABOUTS_ATTRIBUTES and not f.negated]
        fresh = _containers(moves) - followed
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
    # In "Does Mara have the key?" the thing comes last.
    state = time_travel.state(asked.view_filter, asked.entities[-1].id)
    owners = [
        f for f in state.relationships if f.attribute == Attribute.OWNS and f.entity.id != state.entity.id
    ]
    if not state.whereabouts:
        return trust.fact_answer(asked.view_filter, owners)
    owned_by = result_text.capped("Owned by", [*map(result_text.fact_line, owners)], None)
    return [*_whereabouts_lines(asked, state.whereabouts), *owned_by]


def holding(asked: Asked) -> Iterable[Line]:
    state = time_travel.state(asked.view_filter, asked.entities[0].id)
    owned = [
        f for f in state.relationships if f.attribute == Attribute.OWNS and f.entity.id == state.entity.id
    ]
    if not state.holding:
        return trust.fact_answer(asked.view_filter, owned, sure=False)
    things = listed(fact.entity.name for fact in state.holding)
    likely = _likely_unless(_is_current(asked, state.holding))
    opening = Line(f"{_now(asked)}{likely}, {state.entity.name} is holding: {things}.", 0)
    owns = result_text.capped("Owns", [*map(result_text.fact_line, owned)], result_text.SHORT_LIST)
    return [opening, *map(result_text.fact_line, state.holding), *owns]


def occupants(asked: Asked) -> Iterable[Line]:
    place = asked.entities[0]
    states = time_travel.world(asked.view_filter).states
    there = [state.whereabouts[0] for state in states if place.id in _containers(state.whereabouts)]
    names = listed(fact.entity.name for fact in there[: result_text.SHORT_LIST])
    opening = f"{_now(asked)}{_likely_unless(_is_current(asked, there))}, in {place.name}: {names}."
    return result_text.capped(opening, [*map(result_text.fact_line, there)], result_text.SHORT_LIST)


def _is_current(asked: Asked, found: Sequence[Fact]) -> bool:
    return trust.is_sure(found) and not any(_overtaken_by(asked.view_filter, fact) for fact in found)
