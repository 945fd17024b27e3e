"""Answers about the story as a whole, and how it changes from one position to another."""

from collections.abc import Iterable
from dataclasses import replace

from kg.canon.ask import trust
from kg.canon.ask.asked import Asked
from kg.canon.ask.positions import reached_scenes, scene_before
from kg.canon.base import result_text
from kg.canon.views import facts, ranking, scenes, time_travel
from kg.model.answers import Line
from kg.model.bible import Fact
from kg.model.errors import BadInputError
from kg.model.text import listed


def world(asked: Asked) -> Iterable[Line]:
    return result_text.world_lines(time_travel.world(asked.view_filter))


def state(asked: Asked) -> Iterable[Line]:
    return result_text.state_lines(time_travel.state(asked.view_filter, asked.entities[0].id))


def timeline(asked: Asked) -> Iterable[Line]:
    return result_text.timeline_lines(time_travel.timeline(asked.view_filter, asked.entities[0].id))


def first_appearance(asked: Asked) -> Iterable[Line]:
    entries = time_travel.timeline(asked.view_filter, asked.entities[0].id)
    return result_text.timeline_lines(entry for entry in entries if entry.fact is None)


def conflicts(asked: Asked) -> Iterable[Line]:
    found = [c for c in facts.conflicts(asked.view_filter) if _concerns(asked, c.facts[0])]
    return (
        result_text.conflict_lines(found)
        if found
        else [Line(f"{trust.NO_SIGN} of facts that clash {result_text.at(asked.view_filter.position)}.", 0)]
    )


def _concerns(asked: Asked, fact: Fact) -> bool:
    return all(entity.id in (fact.entity.id, fact.other and fact.other.id) for entity in asked.entities)


def changes(asked: Asked) -> Iterable[Line]:
    ends = [
        found[-1] for position in asked.positions if (found := reached_scenes(asked.view_filter, position))
    ]
    if not ends:
        raise BadInputError("This view has not reached that position, so it cannot say what changes there.")
    return _changes_since(asked, min(ends, key=lambda one: one.order).id)


def changes_within(asked: Asked) -> Iterable[Line]:
    found = reached_scenes(asked.view_filter, asked.positions[0])
    if not found:
        return changes(asked)
    before = scene_before(asked.view_filter, found)
    return _changes_since(asked, before.id) if before else world(asked)


def _changes_since(asked: Asked, earlier: str) -> Iterable[Line]:
    found = time_travel.difference(asked.view_filter, earlier)
    found = replace(
        found,
        new_entities=() if asked.entities else found.new_entities,
        gained=tuple(fact for fact in ranking.ranked(found.gained) if _concerns(asked, fact)),
        ended=tuple(fact for fact in ranking.ranked(found.ended) if _concerns(asked, fact)),
    )
    yield from result_text.difference_lines(found)
    if not (found.new_entities or found.gained or found.ended):
        yield Line("None was read, which does not mean that nothing happens.")


def present(asked: Asked) -> Iterable[Line]:
    for scene in scenes.scenes(
        asked.view_filter, (one.id for one in asked.scenes or asked.view_filter.visible_scenes()[-1:])
    ):
        if scene.present:
            yield Line(f"Present in {scene.position.label}: {listed(one.name for one in scene.present)}.", 0)
