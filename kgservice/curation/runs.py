"""The stored runs, and forgetting one."""

from collections.abc import Iterator
from functools import partial

from kgservice.errors import NotFoundError
from kgservice.graph.adhoc import run_cypher
from kgservice.graph.claims import settle
from kgservice.graph.connection import Connection, Row, Transaction
from kgservice.loaders.results import RESULT
from kgservice.records import Result

BATCH_SIZE = 2000


def list_runs(connection: Connection) -> Iterator[Row]:
    return run_cypher(connection, "run_statistics", {}, write=False)


def require_run(connection: Connection, run_id: str) -> None:
    if not connection.read("run_state", run=run_id):
        raise NotFoundError(f"There is no run {run_id!r} in the graph. `kg runs` lists them.")


def stored_results(connection: Connection, run_id: str, offset: int, limit: int) -> list[Result]:
    """A run's pairs in the order of its input, with today's decisions applied. The graph keeps no `meta`."""
    require_run(connection, run_id)
    rows = connection.read("run_results", run=run_id, offset=offset, limit=limit)
    return [RESULT.validate_python(row) for row in rows]


def forget(connection: Connection, run_id: str) -> int:
    """Return how many edges went. The run's own node goes last, so that after a kill it can be forgotten again."""
    require_run(connection, run_id)
    removed = 0
    while (count := connection.write(partial(_forget_some, run_id))) is not None:
        removed += count
    return removed


def _forget_some(run_id: str, transaction: Transaction) -> int | None:
    [part] = transaction.run("run_forget_some", run=run_id, limit=BATCH_SIZE)
    if not part["parts"]:
        transaction.run("run_delete", run=run_id)
        return None
    return settle(transaction, part["claims"])[1]
