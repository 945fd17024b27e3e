"""Split off namesakes: "the late Mr. Ash" and "the first Mrs. Ash" are not the living Mr. and Mrs. Ash."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from kg.reading.cast.cues import speaks
from kg.reading.cast.occurrence import NameOccurrence, OccurrenceGroup
from kg.reading.cast.person import MARRIED_TITLES

# These words mark an earlier holder of a married title.
_OF_A_PREDECESSOR = ("first", "previous", "dowager")


def split_namesakes(people: Iterable[OccurrenceGroup]) -> Iterator[OccurrenceGroup]:
    """Remove the namesakes' occurrences from `people`, and yield a group for each namesake."""
    for person in people:
        marked: dict[str, list[NameOccurrence]] = defaultdict(list)
        for occurrence in person.occurrences:
            if _is_set_apart(occurrence):
                marked[occurrence.before()].append(occurrence)
        for others in marked.values():
            if _talks_before_and_after(person, others[0]):
                person.occurrences = [
                    occurrence for occurrence in person.occurrences if occurrence not in others
                ]
                yield OccurrenceGroup(
                    person.type, [_with_epithet(occurrence) for occurrence in others], person.gender
                )


def _is_set_apart(occurrence: NameOccurrence) -> bool:
    if not occurrence.name.words or occurrence.before(2) != "the":
        return False
    is_wife = occurrence.name.title in MARRIED_TITLES and len(occurrence.name.words) == 1
    return occurrence.before() == "late" or (is_wife and occurrence.before() in _OF_A_PREDECESSOR)


def _talks_before_and_after(person: OccurrenceGroup, occurrence: NameOccurrence) -> bool:
    """Whether the person speaks both before and after this scene, and so is not "the late" one."""
    scenes = [one.scene.index for one in person.occurrences if speaks(one.head) and not one.spoken]
    return bool(scenes) and min(scenes) < occurrence.scene.index < max(scenes)


def _with_epithet(occurrence: NameOccurrence) -> NameOccurrence:
    first = occurrence.scene.parsed.tokens[occurrence.first.index - 2]
    return replace(
        occurrence,
        first=first,
        text=f"the {occurrence.before()} {occurrence.text}",
        known=None,
        is_description=False,
    )
