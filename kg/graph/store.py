"""The connection to Neo4j."""

import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import neo4j
from neo4j import exceptions

from kg.graph.queries import cypher
from kg.model.errors import UnavailableError
from kg.runtime import files
from kg.runtime.connection import ConnectionSettings

Record = dict[str, Any]
T = TypeVar("T")

_RETRY_SECONDS = 5
_CONNECT_SECONDS = 10
_OLDEST_SERVER = (5, 26)
# With its edges, its indexes and its part of the transaction log.
_BYTES_A_NODE = 6_000

# With no handler, Python would print the driver's warning about each retry. Failures are raised instead.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class Transaction:
    def __init__(self, transaction: neo4j.ManagedTransaction) -> None:
        self._transaction = transaction

    def run(self, query: str, /, **parameters: object) -> list[Record]:
        """Run the query of that name in cypher/."""
        return self.run_text(cypher(query), **parameters)

    def run_text(self, text: str, /, **parameters: object) -> list[Record]:
        return _records(self._transaction.run(text, parameters))


def _records(result: neo4j.Result) -> list[Record]:
    keys = result.keys()
    return [dict(zip(keys, record, strict=True)) for record in result]


class Store:
    """Runs named queries on Neo4j and explains its failures. Safe to share between threads."""

    def __init__(self, connection: ConnectionSettings) -> None:
        self._connection = connection
        # With bookmarks, a read that a cluster sends to another member still sees our writes.
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager()
        with self._explained():
            self._driver = neo4j.GraphDatabase.driver(
                connection.uri,
                auth=(connection.username, connection.password),
                connection_timeout=_CONNECT_SECONDS,
                max_transaction_retry_time=_RETRY_SECONDS,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
                fetch_size=-1,
            )
            # Such as "Neo4j 5.26.30".
            self.server = self._driver.get_server_info().agent.replace("/", " ")
        if _version(self.server) < _OLDEST_SERVER:
            self.close()
            raise UnavailableError(
                f"{connection.uri} is {self.server}, and Loregraph needs 5.26 or later. Upgrade it, or unset "
                "NEO4J_URI to use the local server."
            )

    def read(self, query: str, /, **parameters: object) -> list[Record]:
        return self._query(query, parameters, neo4j.RoutingControl.READ)

    def read_latest(self, query: str, /, **parameters: object) -> list[Record]:
        """Ask a cluster's leader. Its bookmark makes our later reads see other processes' writes too."""
        return self._query(query, parameters, neo4j.RoutingControl.WRITE)

    def write(self, work: Callable[[Transaction], T]) -> T:
        """Run `work` in one transaction. It is run again after a deadlock or a change of leader."""
        with self._explained(), self._session() as session:
            return session.execute_write(lambda tx: work(Transaction(tx)))

    def require_room(self, nodes: int) -> None:
        """Refuse to write that many if the local server's disk might not hold them."""
        if self._connection.folder:
            files.require_room(self._connection.folder, nodes * _BYTES_A_NODE)

    def close(self) -> None:
        self._driver.close()

    def _query(self, query: str, parameters: Record, routing: neo4j.RoutingControl) -> list[Record]:
        """A managed transaction too, but of one round trip less than a session's."""
        with self._explained():
            return self._driver.execute_query(
                cypher(query),
                parameters,
                routing_=routing,
                database_=self._connection.database,
                bookmark_manager_=self._bookmarks,
                result_transformer_=_records,
            )

    def _session(self) -> neo4j.Session:
        return self._driver.session(database=self._connection.database, bookmark_manager=self._bookmarks)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        uri = self._connection.uri
        try:
            yield
        except exceptions.AuthError as error:
            raise UnavailableError(
                f"Neo4j at {uri} refused the login. Check NEO4J_USERNAME and NEO4J_PASSWORD."
            ) from error
        except exceptions.ConfigurationError as error:
            raise UnavailableError(
                f"{uri} is not a Neo4j address. Set NEO4J_URI to one like bolt://localhost:7687."
            ) from error
        except exceptions.IncompleteCommit as error:
            raise UnavailableError(
                f"Neo4j at {uri} went away at the moment of saving. The change is there whole or not at all: "
                "`kg history` shows which."
            ) from error
        except (exceptions.ServiceUnavailable, exceptions.SessionExpired) as error:
            raise UnavailableError(
                f"Neo4j at {uri} cannot be reached. No change is left half made. Check `kg db status`, or "
                "NEO4J_URI if you set it, then try again."
            ) from error
        except exceptions.Neo4jError as error:
            if advice := _advice(error):
                raise UnavailableError(f"Neo4j at {uri} {advice}") from error
            raise


def _version(server: str) -> tuple[int, ...]:
    found = re.search(r" (\d+)\.(\d+)", server)
    return tuple(map(int, found.groups())) if found else _OLDEST_SERVER


def _advice(error: exceptions.Neo4jError) -> str | None:
    code = error.code or ""
    if "Memory" in code:
        return "ran out of memory, and nothing was changed. Run `kg db stop`, set KG_HEAP=4g and try again."
    if code.endswith("CredentialsExpired"):
        return (
            "wants a new password before it can be used. Log in once with Neo4j Browser to choose one, then "
            "set NEO4J_PASSWORD to it."
        )
    if code.endswith("Security.Forbidden"):
        return "does not allow this login to do that. Give NEO4J_USERNAME the right to write and to index."
    if code.endswith("AuthenticationRateLimit"):
        return "has had too many wrong passwords. Check NEO4J_PASSWORD, wait a few seconds, and try again."
    if code.endswith("DatabaseNotFound"):
        return "has no such database. Check NEO4J_DATABASE."
    if re.search("critical error|Could not append transaction", error.message or ""):
        return (
            "has halted, most likely on a full disk. No change is left half made. Make room, restart it "
            "(for the local one, run `kg db stop`), then try again."
        )
    if isinstance(error, exceptions.TransientError | exceptions.DatabaseError):
        cause = (error.message or code).splitlines()[0]
        return f"failed ({cause}). Check its free disk space and its log, then try again."
    return None
