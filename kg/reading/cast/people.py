"""Join the names of one person."""

from collections import defaultdict
from collections.abc import Mapping

from kg.reading.cast.cues import CHARACTER
from kg.reading.cast.kinds import decide_gender
from kg.reading.cast.sighting import Group, Name, Sighting


def join_people(forms: Mapping[Name, list[Sighting]]) -> list[Group]:
    groups: list[Group] = []
    by_word: dict[str, list[Group]] = defaultdict(list)
    for name in sorted(forms, key=lambda name: (-len(name.words), not name.title)):
        gender = decide_gender(forms[name])
        options = [
            group
            for group in (by_word[name.words[0]] if name.words else [])
            if len({gender, group.gender} - {None}) < 2
            and any(set(name.words) <= set(other.words) for other in group.names)
        ]
        if len(options) == 1 or (options and not name.title):
            group = max(options, key=lambda group: len(group.sightings))
        else:
            groups.append(group := Group(CHARACTER))
            for word in name.words:
                by_word[word].append(group)
        group.sightings += forms[name]
        group.gender = group.gender or gender
    return groups
