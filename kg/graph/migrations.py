"""Bring a store up to this release's format."""

import re
from functools import partial
from pathlib import Path

from neo4j.exceptions import ClientError

from kg.graph.store import Store, Transaction
from kg.model.errors import NewerFormatError
from kg.runtime import folders

_INDEX = re.compile(r"\s*CREATE (?:FULLTEXT |VECTOR )?(?:INDEX|CONSTRAINT) (\w+)")


def newest_format() -> int:
    return max(_migrations())


def _migrations() -> dict[int, Path]:
    return {int(path.name[:3]): path for path in folders.shipped("schema").glob("[0-9]*.cypher")}


def migrate(store: Store) -> None:
    """Run the files schema/NNN_*.cypher that the store has not had. Each must be safe to run twice."""
    migrations = _migrations()
    version = store.read("store/version")[0]["version"]
    if version > max(migrations):
        raise NewerFormatError(
            f"The database is in format {version}, and this Loregraph knows only up to {max(migrations)}. "
            "Nothing was changed. Upgrade Loregraph."
        )
    for number, path in sorted(migrations.items()):
        if number > version:
            for statement in _statements(path):
                _apply(store, statement)
            store.write(partial(_record, version=number))


def index_names() -> set[str]:
    return {found[1] for statement in _all_statements() if (found := _INDEX.match(statement))}


def make_indexes(store: Store) -> None:
    for statement in _all_statements():
        if _INDEX.match(statement) or "db.awaitIndexes" in statement:
            _apply(store, statement)


def _all_statements() -> list[str]:
    return [statement for _, path in sorted(_migrations().items()) for statement in _statements(path)]


def _statements(path: Path) -> list[str]:
    text = re.sub(r"(?m)^\s*//.*$", "", path.read_text(encoding="utf-8"))
    return [statement for statement in re.split(r";\s*(?:\n|$)", text) if statement.strip()]


def _apply(store: Store, statement: str) -> None:
    try:
        store.write(lambda tx: tx.run_text(statement))
    except ClientError as error:
        # IF NOT EXISTS does not cover another process that is making the same index right now.
        if not (error.code or "").endswith("AlreadyExists"):
            raise


def _record(tx: Transaction, version: int) -> None:
    tx.run("store/set_version", version=version)
