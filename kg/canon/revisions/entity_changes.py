"""Compare the entities of two bibles, and what the author entered about them."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping

from kg.graph.store import Record
from kg.model.bible import Named
from kg.model.draft_changes import Noted, Renamed
from kg.model.moments import BACKGROUND
from kg.model.text import listed, shorten
from kg.model.vocabulary import Origin

Nodes = Mapping[str, Record]


class EntityComparison:
    """The entities that a newer bible gained, lost, renamed or describes differently."""

    def __init__(self, old: Nodes, new: Nodes, *, same_text: bool) -> None:
        """`old` and `new` are the Entity nodes by id. With `same_text`, only notes can have changed."""
        self._same_text = same_text
        self._old, self._new = _groups(old), _groups(new)
        gained = {key: new[key] for key in self._new if key not in old}
        lost = {(old[key]["name"], old[key]["type"]): key for key in self._old if key not in new}
        # An entry in a story file gives its own id to the entity that it describes.
        old_ids = {key: was for key, n in gained.items() if (was := lost.pop((n["name"], n["type"]), None))}
        self._old_ids = {key: key for key in self._new if key in self._old} | old_ids
        self.gained = tuple(Named(key, node["name"]) for key, node in gained.items() if key not in old_ids)
        self.lost = tuple(
            Named(key, old[key]["name"])
            for key in self._old
            if key not in new and key not in old_ids.values()
        )

    def renamed(self) -> Iterator[Renamed]:
        for key, was in self._old_ids.items():
            if (before := self._old[was][0]["name"]) != (after := self._new[key][0]["name"]):
                yield Renamed(key, before, after)

    def entries(self) -> Iterator[Noted]:
        for key, was in self._old_ids.items():
            if differences := list(self._differences(self._old[was], self._new[key])):
                yield Noted(key, f"{self._new[key][0]['name']}: {'; '.join(differences)}", None)

    def _differences(self, old: list[Record], new: list[Record]) -> Iterator[str]:
        if self._same_text:
            had, has = ({group[0]["name"], *(group[0].get("aliases") or ())} for group in (old, new))
            if has - had:
                yield f"also called {listed(sorted(has - had))}"
            if had - has:
                yield f"no longer called {listed(sorted(had - has))}"
        if old[0]["type"] != new[0]["type"] and new[0]["origin"] == Origin.AUTHOR:
            yield f"its type is now {new[0]['type']}"
        before, after = _notes(old), _notes(new)
        for name in dict.fromkeys([*after, *before]):
            if before.get(name) != after.get(name):
                yield f'{name} "{shorten(after[name])}"' if name in after else f"{name} removed"
        was_known, is_known = (any(node.get("told") == BACKGROUND for node in g) for g in (old, new))
        if self._same_text and was_known != is_known:
            yield "readers know the entry from the start" if is_known else "the entry is for you only"


def entered_changes(old: Nodes, new: Nodes, what: str) -> Iterator[Noted]:
    """The beliefs or dependencies of the author's that are in only one of the two."""
    for nodes, others, verb in ((new, old, "added"), (old, new, "removed")):
        for key, node in nodes.items():
            if node["origin"] == Origin.AUTHOR and key not in others:
                yield Noted(key, f'{what} "{node["name"]}" {verb}', None)


def _groups(entities: Nodes) -> dict[str, list[Record]]:
    """Each entity that is not merged into another, followed by those merged into it."""
    return {
        key: [node, *(entities[member] for member in node.get("members") or ())]
        for key, node in entities.items()
        if "same_as" not in node
    }


def _notes(group: list[Record]) -> dict[str, str]:
    values: dict[str, list[str]] = defaultdict(list)
    for node in group:
        properties = node.get("properties") or {}
        properties = json.loads(properties) if isinstance(properties, str) else properties
        for name, value in {"synopsis": node.get("synopsis"), **properties}.items():
            if value:
                values[name].append(value)
    return {name: " / ".join(dict.fromkeys(found)) for name, found in values.items()}
