"""Answers about who someone is."""

from collections.abc import Iterable

from kg.canon.ask import trust
from kg.canon.ask.asked import Asked
from kg.canon.base import result_text
from kg.canon.views import profiles
from kg.model.answers import Line
from kg.model.text import listed

_PROFILE_FACTS = 8


def profile(asked: Asked) -> Iterable[Line]:
    found = profiles.profile(asked.view_filter, asked.entities[0].id)
    entity = found.entity
    aliases = f", also called {listed(entity.aliases)}" if entity.aliases else ""
    if not (found.synopsis or found.facts or found.claims or entity.properties or aliases):
        return []
    lines = [
        Line(f"{entity.name} ({entity.type}){aliases}. {found.synopsis}".strip(), 0, item=entity.id),
        *(Line(f"{name}: {value}") for name, value in entity.properties.items()),
        *map(result_text.fact_line, found.facts[:_PROFILE_FACTS]),
    ]
    return trust.with_claims(lines, found.claims)


def identity(asked: Asked) -> Iterable[Line]:
    one, other = asked.entities
    if one != other:
        at = result_text.at(asked.view_filter.position)
        return [
            Line(f"{trust.NO_SIGN} that they are one: the bible has {one.name} and {other.name} {at}.", 0)
        ]
    aliases = f", also called {listed(one.aliases)}" if one.aliases else ""
    return [Line(f"Yes. Both are {one.name}{aliases}.", 0, item=one.id)]
