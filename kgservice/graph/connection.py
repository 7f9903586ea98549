"""A connection to Neo4j that runs the queries of `cypher/`, and speaks in our own errors."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from kgservice.cypher import query
from kgservice.errors import GraphError, ServerFailedError
from kgservice.graph.address import Address
from kgservice.imports import hiding

with hiding("numpy", "pandas", "pyarrow"):
    import neo4j
    from neo4j.exceptions import AuthError, ConfigurationError, DriverError, Neo4jError
    from neo4j.graph import Node, Path, Relationship

Outcome = TypeVar("Outcome")
Row = dict[str, Any]

ROWS_WORTH_PLANNING = 100
FAILURES = "Neo.DatabaseError.Transaction.", "Neo.TransientError.General.DatabaseUnavailable"


class _Unlogged(list[object]):
    """The driver spells out all parameters for its log, even when that is off. For vectors, this triples a load."""

    def __repr__(self) -> str:
        return f"[{len(self)} items]"


def _unlogged(parameters: Mapping[str, object]) -> Row:
    return {name: _Unlogged(value) if isinstance(value, list) else value for name, value in parameters.items()}


def _rows(result: neo4j.Result) -> Iterator[Row]:
    keys = result.keys()
    return (dict(zip(keys, record, strict=True)) for record in result)


class Transaction:
    def __init__(self, transaction: neo4j.ManagedTransaction) -> None:
        self._transaction = transaction

    def run(self, name: str, /, **parameters: object) -> list[Row]:
        return list(_rows(self._transaction.run(query(name), _unlogged(parameters))))

    def link(self, name: str, relation: str, rows: Sequence[object], /, **parameters: object) -> int:
        """Run a query that merges `$rows` as edges of type `$($relation)`, and return how many are new."""
        text = query(name)
        # Merging is three times as fast with the type in the query's text, which is then planned anew.
        if len(rows) >= ROWS_WORTH_PLANNING and re.fullmatch(r"[A-Za-z0-9_/ ]+", relation):
            text = text.replace("$($relation)", f"`{relation}`")
        summary = self._transaction.run(text, _unlogged({**parameters, "relation": relation, "rows": rows})).consume()
        return summary.counters.relationships_created


class Connection:
    def __init__(self, address: Address) -> None:
        self.address = address
        try:
            self._driver = neo4j.GraphDatabase.driver(
                address.uri,
                auth=(address.user, address.password),
                notifications_min_severity="OFF",
                telemetry_disabled=True,
                connection_timeout=10,
                max_transaction_retry_time=0,
                fetch_size=10_000,
            )
        except (ConfigurationError, ValueError) as error:
            raise GraphError(f"KG_NEO4J_URI should look like bolt://HOST:7687. {error}") from error

    def close(self) -> None:
        self._driver.close()

    def read(self, name: str, /, **parameters: object) -> list[Row]:
        return list(self.stream(query(name), parameters))

    def write(self, work: Callable[[Transaction], Outcome]) -> Outcome:
        """Run `work` in one transaction. Writers take turns, since two would deadlock on shared edges."""

        def in_turn(managed: neo4j.ManagedTransaction) -> Outcome:
            transaction = Transaction(managed)
            transaction.run("store_lock")
            return work(transaction)

        with self._session(write=True) as session:
            return session.execute_write(in_turn)

    def stream(
        self,
        text: str,
        parameters: Mapping[str, object],
        *,
        write: bool = False,
        on_change: Callable[[], None] | None = None,
    ) -> Iterator[Row]:
        """Run any query. Unless `write` is set, the server refuses one that would change something."""
        with self._session(write=write) as session:
            result = session.run(text, _unlogged(parameters))
            yield from _rows(result)
            if on_change and result.consume().counters.contains_updates:
                on_change()

    @contextmanager
    def _session(self, *, write: bool) -> Iterator[neo4j.Session]:
        mode = neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS
        try:
            with self._driver.session(database=self.address.database, default_access_mode=mode) as session:
                yield session
        except AuthError as error:
            raise GraphError(f"Neo4j at {self.address.uri} refused the login. {self._login_hint}") from error
        except Neo4jError as error:
            if (error.code or "").startswith(FAILURES):
                raise ServerFailedError(
                    f"Neo4j has failed, as it does when its disk is full: {error.message}\n"
                    "Make room, and run the command again."
                ) from error
            if error.code == "Neo.ClientError.Statement.AccessMode":
                raise GraphError("This query would change the graph. Add --write to allow that.") from error
            raise GraphError(f"Neo4j says: {error.message}") from error
        except (DriverError, OSError, ValueError) as error:  # ValueError is a host name that is unknown.
            hint = "Run the command again to restart it." if self.address.browser else "Check KG_NEO4J_URI."
            raise GraphError(f"Cannot reach Neo4j at {self.address.uri}. {hint}") from error

    @property
    def _login_hint(self) -> str:
        if self.address.browser:
            return "If you changed its password, put the new one in the file that `kg db status` names."
        return "Check KG_NEO4J_USER and KG_NEO4J_PASSWORD."


def plain(value: Any) -> Any:
    """Return a value of the driver's as one that JSON can hold."""
    match value:
        case float() if not math.isfinite(value):
            return str(value)
        case None | str() | int() | float():
            return value
        case Node():
            return plain(dict(value))
        case Relationship():
            head, tail = (node and node.get("name") for node in value.nodes)
            ends = {"head": head, "relation": value.type, "tail": tail}
            return {name: part for name, part in ends.items() if part} | plain(dict(value))
        case Path():
            return [plain(edge) for edge in value.relationships]
        case list():
            return [plain(item) for item in value]
        case dict():
            return {key: plain(item) for key, item in value.items()}
    return str(value)
