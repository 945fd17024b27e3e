"""Part a namesake from the one on stage: "the late Mr. Ash" and "the first Mrs. Ash" are other people."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from kg.reading.cast.cues import speaks
from kg.reading.cast.person import WIFELY_TITLES
from kg.reading.cast.sighting import Group, NameOccurrence

# A title that passes from one woman to the next is told apart by these.
_OF_A_PREDECESSOR = ("first", "previous", "dowager")


def part_namesakes(people: Iterable[Group]) -> Iterator[Group]:
    """Takes those sightings out of `people`, and gives a group for each namesake."""
    for person in people:
        marked: dict[str, list[NameOccurrence]] = defaultdict(list)
        for sighting in person.sightings:
            if _is_set_apart(sighting):
                marked[sighting.before()].append(sighting)
        for others in marked.values():
            if _talks_before_and_after(person, others[0]):
                person.sightings = [sighting for sighting in person.sightings if sighting not in others]
                yield Group(person.type, [_with_epithet(sighting) for sighting in others], person.gender)


def _is_set_apart(sighting: NameOccurrence) -> bool:
    if not sighting.name.words or sighting.before(2) != "the":
        return False
    is_wife = sighting.name.title in WIFELY_TITLES and len(sighting.name.words) == 1
    return sighting.before() == "late" or (is_wife and sighting.before() in _OF_A_PREDECESSOR)


def _talks_before_and_after(person: Group, sighting: NameOccurrence) -> bool:
    """A memoir may call someone "the late" before it brings them on, and a novel does once they die."""
    scenes = [one.scene.index for one in person.sightings if speaks(one.head) and not one.spoken]
    return bool(scenes) and min(scenes) < sighting.scene.index < max(scenes)


def _with_epithet(sighting: NameOccurrence) -> NameOccurrence:
    first = sighting.scene.parsed.tokens[sighting.first.index - 2]
    return replace(
        sighting,
        first=first,
        text=f"the {sighting.before()} {sighting.text}",
        known=None,
        is_description=False,
    )
