"""An entry's properties and synopsis, where the manuscript has it otherwise."""

import re
from collections import defaultdict
from collections.abc import Iterator

from kg.canon.derive.cast import CastMember
from kg.canon.derive.facts import FactGroup
from kg.canon.derive.slips.changes_over_time import is_changing
from kg.canon.derive.slips.found import FoundSide, FoundSlip
from kg.canon.derive.slips.story import CheckedStory
from kg.canon.derive.slips.traits import traits_in
from kg.judges.attributes import interpret
from kg.judges.statements import parse_statement
from kg.judges.traits import traits_of
from kg.model.slips import SlipKind
from kg.model.text import name_key, sentence

_OF_PROPERTY = 0.9
# A synopsis may be describing someone else.
_OF_SYNOPSIS = 0.7

_PROPERTIES = {
    key: wording
    for keys, wording in {
        "eyes, eye colour, eye color": "has {} eyes",
        "hair, hair colour, hair color": "has {} hair",
        "birthplace, place of birth, born, born in": "was born in {}",
        "height, handedness, species, race": "is {}",
    }.items()
    for key in keys.split(", ")
}
_IN_SYNOPSIS = [
    (re.compile(pattern), wording)
    for pattern, wording in (
        (r"\b(\w+)(?: eyes|-eyed)\b", "has {} eyes"),
        (r"\b(\w+)(?: hair|-haired)\b", "has {} hair"),
        (r"\b[Ee]yes(?: are|:) (\w+)", "has {} eyes"),
        (r"\b[Hh]air(?: is|:) (\w+)", "has {} hair"),
        (r"\b[Bb]orn (?:in|at) ([A-Z]\w+(?: [A-Z]\w+)*)", "was born in {}"),
        (r"\b((?:[Ll]eft|[Rr]ight)-handed|an only child)\b", "is {}"),
    )
]


def contradicted_notes(story: CheckedStory) -> Iterator[FoundSlip]:
    read: dict[str, list[FactGroup]] = defaultdict(list)
    entered: dict[str, list[object]] = defaultdict(list)
    written = {key: one for key, one in story.cast.members.items() if one.synopsis or one.properties}
    for fact in story.facts if written else ():
        if any(member.entry for member in fact.members):
            entered[story.who(fact.subject)] += (trait.key for _, trait in traits_in(story, fact.first))
        if fact.first.span and not is_changing(story, fact.first):
            read[story.who(fact.subject)].append(fact)
    for key, member in written.items():
        who = story.who(key)
        # A table's "Eyes" is an entered fact too, whose clash is already a slip.
        seen = set(entered[who])
        for text, confidence in _noted(member):
            for noted in traits_of(parse_statement(interpret(text)[0])).values():
                rivals = [
                    story.side(fact)
                    for fact in read[who]
                    for _, trait in traits_in(story, fact.first)
                    if trait.key == noted.key and trait.allows.isdisjoint(noted.allows)
                ]
                if rivals and noted.key not in seen:
                    summary = f"{story.name(who)}: {noted.name} differs from the entry"
                    sides = [FoundSide(sentence(story.name(who), text)), *rivals]
                    yield FoundSlip(
                        SlipKind.NOTES, who, f"noted {noted.name}", summary, confidence, sides, noted.name
                    )
                seen.add(noted.key)


def _noted(member: CastMember) -> Iterator[tuple[str, float]]:
    for name, value in member.properties.items():
        if wording := _PROPERTIES.get(name_key(name)):
            yield wording.format(value if "born" in wording else value.lower()), _OF_PROPERTY
    for pattern, wording in _IN_SYNOPSIS if member.synopsis else ():
        if match := pattern.search(member.synopsis or ""):
            yield wording.format(match[1] if "born" in wording else match[1].lower()), _OF_SYNOPSIS
