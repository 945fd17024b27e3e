"""Bring a store up to this release's format."""

import re
from functools import partial
from pathlib import Path

from neo4j.exceptions import ClientError

from kg.graph.store import Store, Transaction
from kg.model.errors import NewerFormatError
from kg.runtime import folders


def migrate(store: Store) -> None:
    """Run the files schema/NNN_*.cypher that the store has not had. Each must be safe to run twice."""
    migrations = {int(path.name[:3]): path for path in folders.shipped("schema").glob("[0-9]*.cypher")}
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
