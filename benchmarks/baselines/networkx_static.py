"""The static baseline on NetworkX, as the paper's reference code runs it. Tests hold Neo4j against this."""

import pickle
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import networkx as nx

from kgservice.graph.centrality import Centrality
from kgservice.graph.routes import Caps
from kgservice.methods.static import combined
from kgservice.vocabulary.relations import VAGUE

Stops = tuple[str, ...]
Search = Callable[[nx.Graph, str, str], list[Stops]]


def simple_graph(facts: Iterable[tuple[str, str, str, float | None]]) -> nx.Graph:
    """Of parallel edges, keep the best: specific, then heavy."""
    graph = nx.Graph()
    for head, relation, tail, weight in facts:
        rank = (relation in VAGUE, -(1.0 if weight is None else weight))
        if head != tail and (not graph.has_edge(head, tail) or rank < graph[head][tail]["rank"]):
            graph.add_edge(head, tail, rank=rank)
    return graph


def breadth_first(graph: nx.Graph, source: str, target: str) -> list[Stops]:
    """The search of `nx.all_shortest_paths`, but cut at 3 hops, and made once for all targets of a source."""
    before = _predecessors(graph, source)

    def leading_to(node: str) -> list[Stops]:
        return [(source,)] if node == source else [(*way, node) for last in before[node] for way in leading_to(last)]

    return leading_to(target) if target in before else []


@lru_cache(1)
def _predecessors(graph: nx.Graph, source: str) -> dict[str, list[str]]:
    return dict(nx.predecessor(graph, source, cutoff=3))


def from_both_ends(graph: nx.Graph, source: str, target: str) -> list[Stops]:
    """A search of our own on NetworkX's adjacency, as a harder baseline."""
    near, far = graph.adj[source].keys(), set(graph.adj[target])
    found: list[Stops] = [(source, target)] if target in near else [(source, one, target) for one in near & far]
    return found or [(source, one, two, target) for one in near for two in far.intersection(graph.adj[one])]


def routes(graph: nx.Graph, source: str, target: str, cap: int, search: Search) -> list[Stops]:
    if source not in graph or target not in graph:
        return []

    def rank(stops: Stops) -> tuple[int, float, Stops]:
        ranks = [graph[one][other]["rank"] for one, other in pairwise(stops)]
        weight = 0.0
        for _, part in ranks:  # One by one, as Cypher adds.
            weight += part
        return sum(vague for vague, _ in ranks), weight, stops

    return sorted(search(graph, source, target), key=rank)[:cap]


def centralities(graph: nx.Graph, wanted: Iterable[str]) -> dict[str, Centrality]:
    ranks = nx.pagerank(graph, tol=1e-10, max_iter=200)
    closeness = nx.closeness_centrality(graph)
    return {node: Centrality(ranks[node], closeness[node]) for node in wanted}


def scored_routes(graph: nx.Graph, links: Sequence[tuple[str, str]], caps: Caps, search: Search) -> dict[Stops, float]:
    found = [stops for source, target in links for stops in routes(graph, source, target, caps.routes, search)]
    if not found:
        return {}
    subgraph = nx.Graph(step for stops in found for step in pairwise(stops))
    core = list(subgraph)
    for node in core:
        best = sorted(graph[node].items(), key=lambda item: (item[1]["rank"], item[0]))[: caps.neighbours]
        subgraph.add_edges_from((node, other) for other, _ in best)
    importance = combined(centralities(subgraph, core))
    return {stops: sum(importance[stop] for stop in stops) / len(stops) for stops in found}


def prepare(file: str, search: str) -> Callable[..., int]:
    """Each pair comes as its links, so the concepts are found for free."""
    graph, chosen = pickle.loads(Path(file).read_bytes()), globals()[search]
    return lambda *pairs: sum(len(scored_routes(graph, links, Caps(), chosen)) for links in pairs)
