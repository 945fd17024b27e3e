"""Generate a story many times the size of one that is stored, by way of its backup.

Each copy follows the last, with its own cast: every name has the copy's mark, and every id is new.
All other words stay, so a common word has as many times the hits.
It is for reading only: its drafts are the original's.
"""

import json
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import kg
from kg.canon.base.backups import back_up
from kg.canon.base.terms import terms
from kg.model.ids import content_id, is_generated
from kg.model.moments import END, GAP, STRIDE
from kg.model.progress import SILENT

Node = dict[str, Any]

_MOMENTS = ("told", "when", "since", "until", "until_told", "verdict_told", "same_as_told")
_MOMENTS += ("lie_told", "end_told", "end_when")
_ONLY_ONCE = {"Story", "Change", "Draft"}
_NO_IDS = {"name", "text", "quote", "title", "terms", "segments", "draft"}


def generate(library: kg.Library, original: str, name: str, times: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "backup.zip")
        back_up(library._store, path, SILENT, only=original)
        with zipfile.ZipFile(path) as archive:
            contents = json.loads(archive.read("loregraph-backup.json"))
            nodes = [json.loads(line) for line in archive.open("story-1.jsonl")]
        count = len(nodes)
        with zipfile.ZipFile(path, "w") as archive:
            with archive.open("story-1.jsonl", "w", force_zip64=True) as member:
                member.writelines(json.dumps(node).encode() + b"\n" for node in nodes)
                for number in range(1, times):
                    for node in _Copy(nodes, number).nodes():
                        member.write(json.dumps(node).encode() + b"\n")
                        count += 1
            contents["stories"] = [contents["stories"][0] | {"nodes": count}]
            archive.writestr("loregraph-backup.json", json.dumps(contents))
        library.restore(path, name=name)


def copied_id(key: str, number: int) -> str:
    """A generated id keeps its form, since views treat the author's own ids differently."""
    if not number:
        return key
    return content_id(key.partition("-")[0], key, number) if is_generated(key) else f"{key}x{number}"


class _Copy:
    def __init__(self, nodes: list[Node], number: int) -> None:
        self._nodes = [node for node in nodes if not _ONLY_ONCE.intersection(node["labels"])]
        self._number = number
        self._mark = f"x{number}"
        self._ids = {node["properties"]["id"] for node in self._nodes}
        self._keys = number * (max(s["order"] for s in self._of("Scene")) + GAP)
        self._chapters = number * sum("number" in chapter for chapter in self._of("Chapter"))
        names = (alias["name"] for alias in self._of("Alias"))
        self._name_terms = {
            term for name in names if " " not in name and name.istitle() for term in terms(name)
        }

    def nodes(self) -> Iterator[Node]:
        for node in self._nodes:
            values = self._marked(node["properties"])
            if "Scene" in node["labels"]:
                values["order"] += self._keys
                values["world_order"] += self._keys
            elif "Source" in node["labels"]:
                values["order"] += self._number
            elif "Chapter" in node["labels"] and "number" in values:
                values["number"] += self._chapters
            if {"Alias", "Entity", "Source"}.intersection(node["labels"]):
                values["name"] = " ".join(word + self._mark for word in values["name"].split())
            edges = [[kind, key and self._key(key), self._edge(on)] for kind, key, on in node["edges"]]
            yield node | {"key": self._key(node["key"]), "properties": values, "edges": edges}

    def _key(self, key: str) -> str:
        label, _, stored_id = key.partition("/")
        return f"{label}/{copied_id(stored_id, self._number)}"

    def _of(self, label: str) -> list[Node]:
        return [node["properties"] for node in self._nodes if label in node["labels"]]

    def _marked(self, properties: Node) -> Node:
        return {name: self._value(name, value) for name, value in properties.items()}

    def _edge(self, properties: Node) -> Node:
        chapters = (name for name in ("since", "until") if properties.get(name))
        return self._marked(properties) | {name: properties[name] + self._chapters for name in chapters}

    def _value(self, name: str, value: Any) -> Any:
        if isinstance(value, list):
            return [self._value(name, item) for item in value]
        if name in _MOMENTS and 0 < value < END:
            return value + self._keys * STRIDE
        if name.endswith("terms"):
            return " ".join(term + self._mark * (term in self._name_terms) for term in value.split(" "))
        return copied_id(value, self._number) if name not in _NO_IDS and value in self._ids else value
