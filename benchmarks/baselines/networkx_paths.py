"""NetworkX's own search for the paths of up to three edges, on a pickled graph. It does not rank them."""

import pickle
from collections.abc import Callable, Collection
from pathlib import Path

import networkx as nx

HUB = 1000


class Paths:
    """As in kgservice, a path passes no hub. Without that, one search takes minutes."""

    def __init__(self, file: str) -> None:
        self.graph: nx.Graph = pickle.loads(Path(file).read_bytes())
        self._hubs = {node for node, degree in self.graph.degree if degree > HUB}

    def count(self, source: str, targets: Collection[str]) -> int:
        avoided = self._hubs - {source, *targets}
        view = nx.subgraph_view(self.graph, filter_node=lambda node: node not in avoided)
        return sum(1 for _ in nx.all_simple_paths(view, source, targets, 3))


def prepare(file: str) -> Callable[[str, str], int]:
    paths = Paths(file)
    return lambda source, target: paths.count(source, [target])
