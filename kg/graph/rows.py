"""Nodes on their way to the database, checked against their classes."""

import hashlib
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, cast

from kg.graph import nodes
from kg.graph.store import Record

_LINK = "_link"


def uid(story: str, label: str, key: str) -> str:
    return f"{story}/{label}/{key}"


@dataclass(frozen=True, slots=True)
class _Shape:
    labels: list[str]
    # The label that ids are unique within: Entity for a Character.
    family: str
    properties: dict[str, Any]
    required: frozenset[str]
    # (property, edge type, the target's label)
    links: tuple[tuple[str, str, str], ...]


@cache
def _shape(node: Any) -> _Shape:
    labels = list(dict.fromkeys(node.inherited_labels()))
    properties = {p.get_db_property_name(name): p for name, p in node.__all_properties__}
    links = []
    for name, link in node.__all_relationships__:
        link.lookup_node_class()
        target = link.definition["node_class"].__label__
        links.append((name.removesuffix(_LINK), link.definition["relation_type"], target))
    required = frozenset(name for name, p in properties.items() if p.required)
    return _Shape(labels, labels[-2], properties, required, tuple(links))


@cache
def links_by_label() -> dict[str, list[Record]]:
    """Each property that is also written as edges, with their type."""
    classes = [value for value in vars(nodes).values() if isinstance(value, type)]
    stored = [node for node in classes if issubclass(node, nodes.Loregraph) and "__label__" in vars(node)]
    return {
        node.__name__: [
            {"property": name, "type": edge} for name, edge, _ in _shape(cast(Hashable, node)).links
        ]
        for node in stored
        if node is not nodes.Loregraph
    }


class Row:
    """One node to be written: its class in kg.graph.nodes, and its properties. It is never changed."""

    __slots__ = ("_digest", "_shape", "family", "node", "values")

    def __init__(self, node: type[nodes.Loregraph], /, **values: Any) -> None:
        self.node = node
        self._shape = _shape(cast(Hashable, node))
        self.values = {name: value for name, value in values.items() if value is not None}
        self.family = self._shape.family
        self._digest: str | None = None

    def uid(self, story: str) -> str:
        return uid(story, self.family, self.values["id"])

    def digest(self) -> str:
        if self._digest is None:
            content = repr((self.node.__name__, self.values)).encode()
            self._digest = hashlib.blake2b(content, digest_size=8).hexdigest()
        return self._digest

    def deflate(self, story: str, digest: str | None = None) -> Record:
        shape = self._shape
        values = {**self.values, "uid": self.uid(story), "story": story}
        if digest:
            values["digest"] = digest
        if missing := shape.required - values.keys():
            raise TypeError(f"{self.node.__name__} lacks {sorted(missing)}")
        properties = {name: shape.properties[name].deflate(value) for name, value in values.items()}
        return {"labels": shape.labels, "properties": properties}

    def links(self, story: str, story_uid: str) -> Iterator[Record]:
        owner = self.uid(story)
        for name, edge, label in self._shape.links:
            value = story if name == "story" else self.values.get(name, ())
            for key in [value] if isinstance(value, str) else value:
                target = story_uid if name == "story" else uid(story, label, key)
                meant = [key] if label == "Entity" and edge != "SAME_AS" else None
                yield {"owner": owner, "type": edge, "target": target, "meant": meant}
