"""Commit one revision of a story: only the differences, whole or not at all."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from kg.graph import nodes
from kg.graph.edges import EdgeUpdate
from kg.graph.rows import Row, uid
from kg.graph.store import Record, Store, Transaction
from kg.graph.stories import StoryKey
from kg.model.errors import UnavailableError

_BATCH = 5_000


class StaleRevisionError(Exception):
    """Someone else committed first. Nothing was written."""


@dataclass(slots=True)
class GraphDiff:
    created: list[tuple[Row, str]] = field(default_factory=list)
    updated: list[tuple[Row, str]] = field(default_factory=list)
    deleted: list[str] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.created or self.updated or self.deleted)

    def labels(self) -> set[str]:
        written = {row.family for row, _ in self.created + self.updated}
        return written.union(gone.split("/")[1] for gone in self.deleted)


def difference(
    store: Store, story: StoryKey, rows: Sequence[Row], *, saved: Sequence[Row] | None, rewrite: bool
) -> GraphDiff:
    """What must be written for the story's derived nodes to be exactly `rows`.

    `saved` are the rows of its current revision, if the caller has them. The store is then not read.
    """
    if saved is None or rewrite:
        stored = dict(store.read("write/digests", story=story.id)[0]["digests"])
    else:
        kept = set(saved).intersection(rows)
        stored = {row.uid(story.id): row.digest() for row in saved if row not in kept}
        rows = [row for row in rows if row not in kept]
    found = GraphDiff()
    for row in rows:
        digest = row.digest()
        old = stored.pop(row.uid(story.id), None)
        if rewrite or old != digest:
            (found.created if old is None else found.updated).append((row, digest))
    found.deleted = list(stored)
    return found


def commit(
    store: Store,
    story: StoryKey,
    change: GraphDiff,
    *,
    records: Sequence[Row],
    withdrawn: Sequence[str],
    amended: Mapping[str, str],
    reader: str,
) -> None:
    """Write the revision after `story.revision`.

    `records` are the nodes that no later draft replaces: decisions, drafts and the audit trail.
    `amended` has new bodies for standing decisions, by id.
    """
    store.require_room(len(change.created) + len(change.updated))
    created = [row.deflate(story.id, digest) for row, digest in change.created]
    updated = [row.deflate(story.id, digest) for row, digest in change.updated]
    kept = [row.deflate(story.id) for row in records]
    written = [row for row, _ in change.created + change.updated]
    links = [link for row in [*written, *records] for link in row.links(story.id, story.uid)]
    replaced = [row["properties"]["uid"] for row in updated] + change.deleted
    entities = [row.uid(story.id) for row in written if issubclass(row.node, nodes.Entity)]
    entities += [gone for gone in change.deleted if gone.startswith(uid(story.id, "Entity", ""))]

    def work(tx: Transaction) -> None:
        [claimed] = tx.run(
            "write/next_revision", uid=story.uid, story=story.id, name=story.name, reader=reader
        )
        if (claimed["story"], claimed["revision"]) != (story.id, story.revision + 1):
            raise StaleRevisionError
        edges = EdgeUpdate(tx, story.id, changes_scenes=not change.labels().isdisjoint(("Chapter", "Scene")))
        for old in _in_batches(tx, "write/unlink", replaced):
            edges.note(old["label"], old["values"])
        for row in written:
            edges.note(row.family, row.values)
        _in_batches(tx, "write/create", created)
        _in_batches(tx, "write/update", updated)
        _in_batches(tx, "write/keep", kept)
        _in_batches(tx, "write/link", links)
        if withdrawn:
            tx.run("write/withdraw", story=story.id, decisions=list(withdrawn))
        if amended:
            tx.run("write/amend", story=story.id, bodies=dict(amended))
        for subject in tx.run("identity/rewire", story=story.id, changed=entities)[0]["subjects"]:
            edges.note("Fact", {"subject": subject})
        _in_batches(tx, "write/delete", change.deleted)
        # An earlier release, such as that of format 1, may have drawn other edges from the same nodes.
        edges.redraw(everything=claimed["earlier_reader"] != reader)
        # In a transaction of its own, so that readers see it before any of this one.
        store.write(lambda other: other.run("write/begin_commit", **marker))

    marker = {"uid": story.uid, "story": story.id, "revision": story.revision + 1}
    store.write(work)
    # The revision is saved. If the Commit node is left behind, the next reader deletes it.
    with suppress(UnavailableError):
        store.write(lambda tx: tx.run("write/end_commit", **marker))


def _in_batches(tx: Transaction, query: str, rows: Sequence[object]) -> list[Record]:
    return [
        record for at in range(0, len(rows), _BATCH) for record in tx.run(query, rows=rows[at : at + _BATCH])
    ]
