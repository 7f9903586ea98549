"""Opening the graph: which server, and whether its database is ours."""

from contextlib import closing, suppress
from dataclasses import dataclass

from kgservice.cypher import query
from kgservice.errors import GraphError, ServerFailedError
from kgservice.files import digest
from kgservice.graph.address import Address
from kgservice.graph.connection import Connection, Transaction
from kgservice.graph.server import PrivateServer

FORMAT = 1


@dataclass(frozen=True)
class StoreState:
    format: int
    revision: int  # Raised by each load or decision that changes something.
    facts: str  # A digest of the facts that were loaded: the same loads give the same one on any machine.
    sources: list[str]
    vectors: str  # The same for Numberbatch.
    dimensions: int | None


def connect() -> Connection:
    """Connect to a store whose data model is ours."""
    connection = connect_to_server()
    store_state(connection)
    return connection


def connect_to_server() -> Connection:
    """Connect to the outside server, or else to the private one, starting it if need be."""
    if address := Address.outside():
        return Connection(address)
    with suppress(ServerFailedError):
        return _connect_to_private()
    with PrivateServer().lock():
        with suppress(ServerFailedError):  # Another process may have restarted it meanwhile.
            return _connect_to_private()
        PrivateServer().stop(patience=0)
        return _connect_to_private()


def _connect_to_private() -> Connection:
    connection = Connection(PrivateServer().start())
    if not connection.read("store_state"):
        if not gds_version(connection):
            raise GraphError("Neo4j started without Graph Data Science. Delete the cache's neo4j-* folder.")
        with PrivateServer().lock():
            initialise(connection)
    return connection


def store_state(connection: Connection) -> StoreState:
    rows = connection.read("store_state")
    if not rows:
        raise GraphError(f"{connection.address.uri} is not set up for kgservice. Run `kg db init` first.")
    state = StoreState(**rows[0])
    if state.format > FORMAT:
        raise GraphError(f"The graph has format {state.format}, newer than {FORMAT}. Upgrade kgservice.")
    return state


def record_load(transaction: Transaction, content: str, source: str | None) -> None:
    """Raise the revision for a load. `content` is a digest of what it brought."""
    [state] = transaction.run("store_state")
    transaction.run("store_loaded", facts=digest(state["facts"], content), source=source)


def initialise(connection: Connection) -> bool:
    """Create the constraints, the indexes and the store's own node. Return False if they were there."""
    if connection.read("store_state"):
        return False
    if labels := [row["label"] for row in connection.read("store_foreign_labels")]:
        raise GraphError(
            f"{connection.address.uri} already has {', '.join(f':{label}' for label in labels)} nodes of its "
            "own, which kgservice would mix with its data. Use an empty database (KG_NEO4J_DATABASE)."
        )
    for statement in query("store_schema").split(";")[:-1]:
        list(connection.stream(statement, {}, write=True))
    list(connection.stream(query("store_create"), {"format": FORMAT}, write=True))
    return True


def gds_version(connection: Connection) -> str | None:
    if not connection.read("gds_installed"):
        return None
    version: str = connection.read("gds_version")[0]["version"]
    return version


def describe() -> dict[str, object]:
    """Report on the server and its store, without starting anything."""
    server, outside = PrivateServer(), Address.outside()
    address = outside or server.address()
    private = {} if outside else {"folder": str(server.folder), "password_file": str(server.password_file)}
    if address is None:
        return {"running": False, **private}
    with closing(Connection(address)) as connection:
        states = connection.read("store_state")
        report = {
            "running": True,
            "uri": address.uri,
            "browser": address.browser,
            "user": address.user,
            **private,
            "gds": gds_version(connection) or "missing",
            "initialised": bool(states),
        }
        if states:
            report |= {name: states[0][name] for name in ("format", "revision", "sources")}
            report |= connection.read("store_counts")[0]
    return {name: value for name, value in report.items() if value is not None}
