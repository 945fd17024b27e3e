"""Part a dead namesake from the living: "the late Mr. Ash" is not the Mr. Ash who is still talking."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from kg.reading.cast.cues import speaks
from kg.reading.cast.sighting import Group, Sighting


def part_the_late(people: Iterable[Group]) -> Iterator[Group]:
    """Takes those sightings out of `people`, and gives a group for each dead namesake."""
    for person in people:
        late = [
            sighting
            for sighting in person.sightings
            if (sighting.before(2), sighting.before()) == ("the", "late") and sighting.name.words
        ]
        if late and _talks_before_and_after(person, late[0]):
            person.sightings = [sighting for sighting in person.sightings if sighting not in late]
            yield Group(person.type, [_with_epithet(sighting) for sighting in late], person.gender)


def _talks_before_and_after(person: Group, sighting: Sighting) -> bool:
    """A memoir may call someone "the late" before it brings them on, and a novel does once they die."""
    scenes = [one.scene.index for one in person.sightings if speaks(one.head) and not one.spoken]
    return bool(scenes) and min(scenes) < sighting.scene.index < max(scenes)


def _with_epithet(sighting: Sighting) -> Sighting:
    first = sighting.scene.parsed.tokens[sighting.first.index - 2]
    return replace(sighting, first=first, text=f"the late {sighting.text}", known=None, is_description=False)
