"""PageRank and closeness of a small graph, by Graph Data Science."""

import secrets
from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import NamedTuple

from kgservice.errors import GraphError
from kgservice.graph.connection import Connection
from kgservice.graph.store import gds_version

PREFIX = "kgservice-"


class Centrality(NamedTuple):
    pagerank: float
    closeness: float


def prepare_gds(connection: Connection) -> None:
    """Check that it is there, and drop any projection that a killed process left behind."""
    if not gds_version(connection):
        raise GraphError(
            f"The static methods need the Graph Data Science plugin, which {connection.address.uri} lacks. "
            "Install it there, or choose another --method."
        )
    connection.read("gds_drop_stale", prefix=PREFIX)


def centralities(
    connection: Connection, edges: Iterable[tuple[str, str]], wanted: Collection[str]
) -> dict[str, Centrality]:
    """Measure the `wanted` nodes. The graph is taken as undirected, without parallel edges or self-loops."""
    simple = {(one, other) if one < other else (other, one) for one, other in edges if one != other}
    if not simple:
        return {}
    # Numbered in a fixed order, so that sums round alike each time; the wanted ones come first.
    names = [*sorted(wanted), *sorted({name for edge in simple for name in edge}.difference(wanted))]
    number = {name: index for index, name in enumerate(names)}
    ends = [number[name] for edge in sorted(simple) for name in edge]
    graph = PREFIX + secrets.token_hex(8)
    try:
        [row] = connection.read("gds_centralities", graph=graph, ends=ends, wanted=len(wanted))
    except BaseException:  # Otherwise the query itself has dropped the projection.
        with suppress(GraphError):
            connection.read("gds_drop", graph=graph)
        raise
    closeness = dict(row["closeness"])
    return {names[node]: Centrality(rank, closeness[node]) for node, rank in row["pagerank"]}
