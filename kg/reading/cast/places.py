"""Join the long and short names of places, things and factions: "Ashby Park" and "Ashby"."""

from collections import defaultdict
from collections.abc import Sequence

from kg.reading.cast.cues import FACTION, LOCATION, noun_type
from kg.reading.cast.sighting import FoldedName, Group

# A house and its grounds go by one name. A street or a bay is another place than its namesake.
_SEATS = frozenset(
    "house park hall manor lodge castle grange abbey court city town village inn hotel farm".split()
)
# "Ash's Bank" is also plain "Ash's".
_BUSINESSES = frozenset("bank hotel inn tavern shop".split())
_DOMINANT_SHARE = 0.75


def join_short_names(groups: Sequence[Group]) -> list[Group]:
    _join_variants(groups)
    by_short_name: dict[tuple[str, ...], list[Group]] = defaultdict(list)
    for group in groups:
        for short in {short for name in group.names for short in _short_names(name)}:
            by_short_name[short].append(group)
    heirs: dict[Group, Group] = {}
    for group in groups:
        options = {
            other: None
            for name in group.names
            if group.type is not LOCATION or not group.sightings[0].text.islower()
            for other in (heirs.get(long, long) for long in by_short_name[name.words])
            if other.type is group.type and other is not group and other.sightings
        }
        options = _dominant(options) or options
        # "Ashby Park" and "Ashby House" are both "Ashby", but "the Park" may be any park.
        is_seat = all(_is_seat_of(other, group) for other in options)
        for other in options if is_seat or len(options) == 1 else ():
            if None in (group.known, other.known):
                group.sightings += other.sightings
                group.known = other.known if group.known is None else group.known
                other.sightings, heirs[other] = [], group
    return [group for group in groups if group.sightings]


def _join_variants(groups: Sequence[Group]) -> None:
    """Names that differ only in number, punctuation or the order around "and" are one."""
    usual: dict[object, Group] = {}
    for group in sorted(groups, key=lambda group: -len(group.sightings)):
        first = group.sightings[0]
        words = " ".join(first.name.words).replace("-", " ").replace("'", "").split()
        if len(words) > 1 or group.type is FACTION:
            words[-1] = words[-1].removesuffix("s")
        key = tuple(sorted(first.name.words) if "and" in words else words)
        owner = usual.setdefault((group.type, first.name.title, key), group)
        if owner is not group and group.known is None and not first.text.islower():
            owner.sightings += group.sightings
            group.sightings = []


def _dominant(options: dict[Group, None]) -> dict[Group, None]:
    """One passing "Weavers' Guild" does not take "the Guild" from the one that the book is about."""
    total = sum(len(group.sightings) for group in options)
    if all(name.words[-1] in _SEATS for group in options for name in group.names):
        return {}
    return {group: None for group in options if len(group.sightings) >= _DOMINANT_SHARE * total}


def _is_seat_of(long: Group, short: Group) -> bool:
    return any(
        name.words[-1] in _SEATS and FoldedName("", name.words[:-1]) in short.names for name in long.names
    )


def _short_names(name: FoldedName) -> list[tuple[str, ...]]:
    words = name.words
    if len(words) < 2:
        return []
    if "of" in words[1:]:
        at = words.index("of")
        return [words[:at], words[at + 1 :]] if words[at - 1] in _SEATS else [words[:at]]
    if len(words) == 2 and words[0].endswith("'s") and words[-1] in _BUSINESSES:
        return [(words[0].removesuffix("'s"),), words[-1:]]
    if words[-1] in _SEATS:
        return [words[:-1], words[-1:]]
    return [words[-1:]] if noun_type(words[-1]) else []
