"""Answers about the story as a whole, and how it moves."""

from collections.abc import Iterable
from dataclasses import replace

from kg.canon import facts, prose, ranking, scenes, time_travel
from kg.canon.asking.asked import Asked
from kg.canon.asking.positions import reached, stop_before
from kg.model.answers import Line
from kg.model.bible import Fact
from kg.model.errors import BadInputError
from kg.model.text import listed
from kg.model.vocabulary import EntityType

_LONG_LIST = 40


def world(asked: Asked) -> Iterable[Line]:
    return prose.world_lines(time_travel.world(asked.lens))


def state(asked: Asked) -> Iterable[Line]:
    return prose.state_lines(time_travel.state(asked.lens, asked.entities[0].id))


def timeline(asked: Asked) -> Iterable[Line]:
    return prose.timeline_lines(time_travel.timeline(asked.lens, asked.entities[0].id))


def first_appearance(asked: Asked) -> Iterable[Line]:
    entries = time_travel.timeline(asked.lens, asked.entities[0].id)
    return prose.timeline_lines(entry for entry in entries if entry.fact is None)


def conflicts(asked: Asked) -> Iterable[Line]:
    found = [c for c in facts.conflicts(asked.lens) if _concerns(asked, c.facts[0])]
    return (
        prose.conflict_lines(found)
        if found
        else [Line(f"No facts clash {prose.at(asked.lens.position)}.", 0)]
    )


def _concerns(asked: Asked, fact: Fact) -> bool:
    return all(entity.id in (fact.entity.id, fact.other and fact.other.id) for entity in asked.entities)


def changes(asked: Asked) -> Iterable[Line]:
    ends = [stops[-1] for position in asked.positions if (stops := reached(asked.lens, position))]
    if not ends:
        raise BadInputError("This view has not reached that position, so it cannot say what changes there.")
    return _changes_since(asked, min(ends, key=lambda stop: stop.order).id)


def changes_within(asked: Asked) -> Iterable[Line]:
    stops = reached(asked.lens, asked.positions[0])
    if not stops:
        return changes(asked)
    before = stop_before(asked.lens, stops)
    return _changes_since(asked, before.id) if before else world(asked)


def _changes_since(asked: Asked, earlier: str) -> Iterable[Line]:
    found = time_travel.difference(asked.lens, earlier)
    found = replace(
        found,
        new_entities=() if asked.entities else found.new_entities,
        gained=tuple(fact for fact in ranking.ranked(found.gained) if _concerns(asked, fact)),
        ended=tuple(fact for fact in ranking.ranked(found.ended) if _concerns(asked, fact)),
    )
    yield from prose.difference_lines(found)
    if not (found.new_entities or found.gained or found.ended):
        yield Line("None is in the bible.")


def living(asked: Asked) -> Iterable[Line]:
    word = asked.words["life"].lower()
    dead = word.startswith("d")
    lives = ("dead", "ghost") if dead else ("alive", "returned")
    states = [s for s in time_travel.world(asked.lens).states if s.entity.type is EntityType.CHARACTER]
    states = [state for state in states if state.life in lives]
    # "Who dies in chapter 3" is about that chapter alone.
    if word == "dies" and asked.stops:
        here = {stop.position for stop in asked.stops}
        states = [state for state in states if state.life_fact and state.life_fact.since in here]
    lines = [
        prose.fact_line(s.life_fact) if s.life_fact else Line(s.entity.name, item=s.entity.id) for s in states
    ]
    return prose.capped(f"{'Dead' if dead else 'Alive'} {prose.at(asked.lens.position)}", lines, _LONG_LIST)


def present(asked: Asked) -> Iterable[Line]:
    for scene in scenes.scenes(asked.lens, (stop.id for stop in asked.stops or asked.lens.stops()[-1:])):
        if scene.present:
            yield Line(f"Present in {scene.position.label}: {listed(one.name for one in scene.present)}.", 0)
