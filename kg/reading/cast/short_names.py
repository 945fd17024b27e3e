"""Join the long and short names of places, things and factions: "Ashby Park" and "Ashby"."""

from collections import defaultdict
from collections.abc import Sequence

from kg.reading.cast.cues import FACTION, LOCATION, noun_type
from kg.reading.cast.occurrence import FoldedName, OccurrenceGroup

# A place keeps its identity without these: "Ashby Park" is "Ashby". "Ashby Street" is another place.
_DROPPABLE_NOUNS = frozenset(
    "house park hall manor lodge castle grange abbey court city town village inn hotel farm".split()
)
# "Ash's Bank" is also plain "Ash's".
_BUSINESSES = frozenset("bank hotel inn tavern shop".split())
_DOMINANT_SHARE = 0.75


def join_short_names(groups: Sequence[OccurrenceGroup]) -> list[OccurrenceGroup]:
    _join_variants(groups)
    by_short_name: dict[tuple[str, ...], list[OccurrenceGroup]] = defaultdict(list)
    for group in groups:
        for short in {short for name in group.names for short in _short_names(name)}:
            by_short_name[short].append(group)
    merged_into: dict[OccurrenceGroup, OccurrenceGroup] = {}
    for group in groups:
        options = {
            other: None
            for name in group.names
            if group.type is not LOCATION or not group.occurrences[0].text.islower()
            for other in (merged_into.get(long, long) for long in by_short_name[name.words])
            if other.type is group.type and other is not group and other.occurrences
        }
        options = _dominant(options) or options
        # "Ashby Park" and "Ashby House" are both "Ashby", but "the Park" may be any park.
        is_same_place = all(_is_long_name_of(other, group) for other in options)
        for other in options if is_same_place or len(options) == 1 else ():
            if None in (group.known, other.known):
                group.occurrences += other.occurrences
                group.known = other.known if group.known is None else group.known
                other.occurrences, merged_into[other] = [], group
    return [group for group in groups if group.occurrences]


def _join_variants(groups: Sequence[OccurrenceGroup]) -> None:
    """Names that differ only in number, punctuation or the order around "and" are one."""
    usual: dict[object, OccurrenceGroup] = {}
    for group in sorted(groups, key=lambda group: -len(group.occurrences)):
        first = group.occurrences[0]
        words = " ".join(first.name.words).replace("-", " ").replace("'", "").split()
        if len(words) > 1 or group.type is FACTION:
            words[-1] = words[-1].removesuffix("s")
        key = tuple(sorted(first.name.words) if "and" in words else words)
        owner = usual.setdefault((group.type, first.name.title, key), group)
        if owner is not group and group.known is None and not first.text.islower():
            owner.occurrences += group.occurrences
            group.occurrences = []


def _dominant(options: dict[OccurrenceGroup, None]) -> dict[OccurrenceGroup, None]:
    """The option with most of the occurrences, if any: a rare "Weavers' Guild" does not get "the Guild"."""
    total = sum(len(group.occurrences) for group in options)
    if all(name.words[-1] in _DROPPABLE_NOUNS for group in options for name in group.names):
        return {}
    return {group: None for group in options if len(group.occurrences) >= _DOMINANT_SHARE * total}


def _is_long_name_of(long: OccurrenceGroup, short: OccurrenceGroup) -> bool:
    return any(
        name.words[-1] in _DROPPABLE_NOUNS and FoldedName("", name.words[:-1]) in short.names
        for name in long.names
    )


def _short_names(name: FoldedName) -> list[tuple[str, ...]]:
    words = name.words
    if len(words) < 2:
        return []
    if "of" in words[1:]:
        at = words.index("of")
        return [words[:at], words[at + 1 :]] if words[at - 1] in _DROPPABLE_NOUNS else [words[:at]]
    if len(words) == 2 and words[0].endswith("'s") and words[-1] in _BUSINESSES:
        return [(words[0].removesuffix("'s"),), words[-1:]]
    if words[-1] in _DROPPABLE_NOUNS:
        return [words[:-1], words[-1:]]
    return [words[-1:]] if noun_type(words[-1]) else []
