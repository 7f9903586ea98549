"""PageRank and closeness of small graphs, by Graph Data Science."""

import secrets
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from kgservice.errors import GraphError
from kgservice.graph.connection import Connection
from kgservice.graph.store import gds_version

PREFIX = "kgservice-"


class Subgraph(NamedTuple):
    edges: Iterable[tuple[str, str]]
    wanted: Collection[str]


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


def centralities(connection: Connection, graphs: Sequence[Subgraph]) -> list[dict[str, Centrality]]:
    """Measure each graph's wanted nodes. It is taken as undirected, without parallel edges or self-loops.

    A call to GDS costs 50 ms however small its graph, so several lie side by side in one projection.
    """
    simple = [sorted({(min(edge), max(edge)) for edge in graph.edges if edge[0] != edge[1]}) for graph in graphs]
    # Numbered in a fixed order, so that sums round alike each time; the wanted ones come first.
    wanted = [(part, name) for part, graph in enumerate(graphs) for name in sorted(graph.wanted)]
    number = {node: index for index, node in enumerate(wanted)}
    ends = [
        number.setdefault((part, name), len(number))
        for part, edges in enumerate(simple)
        for edge in edges
        for name in edge
    ]
    sizes = Counter(part for part, _ in number)
    found: list[dict[str, Centrality]] = [{} for _ in graphs]
    for node, (rank, closeness) in _measure(connection, ends, len(wanted)).items():
        part, name = wanted[node]
        # Each measure is scaled to the size of its own graph.
        found[part][name] = Centrality(rank / sizes[part], closeness * (len(number) - 1) / (sizes[part] - 1))
    return found


def _measure(connection: Connection, ends: list[int], wanted: int) -> dict[int, Centrality]:
    if not ends:
        return {}
    graph = PREFIX + secrets.token_hex(8)
    try:
        [row] = connection.read("gds_centralities", graph=graph, ends=ends, wanted=wanted)
    except BaseException:  # Otherwise the query itself has dropped the projection.
        with suppress(GraphError):
            connection.read("gds_drop", graph=graph)
        raise
    closeness = dict(row["closeness"])
    return {node: Centrality(rank, closeness[node]) for node, rank in row["pagerank"]}
