"""Read a story's nodes for a backup, and load them for a restore."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import UTC
from itertools import islice
from typing import Any

from neo4j.exceptions import ClientError
from neo4j.time import DateTime

from kg.graph.store import Record, Store, Transaction
from kg.graph.stories import StoryKey
from kg.model.backups import StoredNode
from kg.model.errors import ConflictError

_BATCH = 2_000
_SHARED_LABEL = "Loregraph"


class InvalidNodesError(Exception):
    """The nodes are not those of one whole story."""


def stored_nodes(read: Callable[..., list[Record]], story: StoryKey) -> Iterator[StoredNode]:
    """Always in the same order, and without the story's id, which a restore gives anew."""
    yield from (_stored(row, story) for row in read("backup/story", uid=story.uid))
    after = f"{story.id}/"
    while rows := read("backup/nodes", story=story.id, after=after, limit=_BATCH):
        yield from (_stored(row, story) for row in rows)
        after = rows[-1]["uid"]


def _stored(row: Record, story: StoryKey) -> StoredNode:
    def key(uid: str) -> str:
        return "" if uid == story.uid else uid.removeprefix(f"{story.id}/")

    own = ("uid", "story", "vector") if key(row["uid"]) else ("uid", "story", "id")
    values = {name: value for name, value in sorted(row["properties"].items()) if name not in own}
    times = {name: value for name, value in values.items() if isinstance(value, DateTime) and value.tzinfo}
    edges = [(kind, key(target), _plain(properties)) for kind, target, properties in row["edges"]]
    return StoredNode.model_construct(
        key=key(row["uid"]),
        labels=sorted(set(row["labels"]) - {_SHARED_LABEL}),
        properties=_plain({name: value for name, value in values.items() if name not in times}),
        times={name: value.to_native().astimezone(UTC) for name, value in times.items()},
        edges=sorted(edges, key=repr),
    )


def _plain(properties: Mapping[str, Any]) -> Record:
    """A value of a kind that we never write, such as a date added in Browser, is kept as text."""

    def plain(value: object) -> object:
        if type(value) is list:
            return list(map(plain, value))
        return value if isinstance(value, str | int | float) else str(value)

    return {name: plain(value) for name, value in sorted(properties.items())}


class StagedStory:
    """A story being restored. It takes many transactions, and is hidden from readers until `publish`."""

    def __init__(self, store: Store, story: StoryKey) -> None:
        self._store = store
        self.story = story
        self.uid = f"staged/{story.id}"

    def create(self, nodes: Iterator[StoredNode]) -> None:
        own = self._properties(next(nodes)) | {"id": self.story.id, "name": self.story.name}
        if own.get("revision") != self.story.revision or "changed" not in own:
            raise InvalidNodesError
        self._store.write(lambda tx: tx.run("backup/begin", properties=own))
        rows = ({"labels": [_SHARED_LABEL, *n.labels], "properties": self._properties(n)} for n in nodes)
        for batch in _batches(rows):
            self._write("write/create", batch)

    def link(self, nodes: Iterable[StoredNode]) -> None:
        rows = (
            {"owner": self._uid(node.key), "type": kind, "target": self._uid(key), "properties": properties}
            for node in nodes
            for kind, key, properties in node.edges
        )
        for batch in _batches(rows):
            if self._write("backup/link", batch)[0]["created"] != len(batch):
                raise InvalidNodesError

    def publish(self, tx: Transaction) -> None:
        _require_staged(tx.run("backup/publish", story=self.story.id, uid=self.story.uid))

    def _write(self, query: str, rows: Sequence[Record]) -> list[Record]:
        def work(tx: Transaction) -> list[Record]:
            _require_staged(tx.run("backup/heartbeat", story=self.story.id))
            return tx.run(query, rows=rows)

        try:
            return self._store.write(work)
        except ClientError as error:
            raise InvalidNodesError from error

    def _uid(self, key: str) -> str:
        return f"{self.story.id}/{key}" if key else self.uid

    def _properties(self, node: StoredNode) -> Record:
        return {**node.properties, **node.times, "uid": self._uid(node.key), "story": self.story.id}


def _require_staged(rows: Sequence[Record]) -> None:
    if not rows:
        raise ConflictError("The restore stood still for too long, and nothing was restored. Run it again.")


def _batches(rows: Iterator[Record]) -> Iterator[list[Record]]:
    while batch := list(islice(rows, _BATCH)):
        yield batch
