"""The static baseline: shortest paths in the stored facts, ranked by centrality (Becker et al., 2021, 3.3)."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain, pairwise

from kgservice.graph.centrality import Centrality, Subgraph, centralities
from kgservice.graph.connection import Connection
from kgservice.graph.routes import Caps, Route, RouteFinder
from kgservice.iteration import batched
from kgservice.methods.base import Link, Question, Wanted
from kgservice.records import Edge, Path, rounded
from kgservice.settings import WORKERS

SUBGRAPHS_PER_PROJECTION = 12  # Closeness slows with the square of a projection's size.


class StaticPaths:
    """A question's subgraph is its links' shortest paths, and the neighbours of each concept on them."""

    def __init__(self, connection: Connection, caps: Caps | None = None, avoided: Sequence[str] = ()) -> None:
        self._connection = connection
        self._finder = RouteFinder(connection, caps or Caps(), avoided)

    def paths(self, wanted: Wanted) -> list[list[Path]]:
        routes = self._finder.routes(_ends(link) for _, link in wanted)
        on_routes: dict[Question, set[tuple[str, str]]] = defaultdict(set)
        for question, link in wanted:
            on_routes[question].update(step for route in routes[_ends(link)] for step in pairwise(route.stops))
        neighbours = self._finder.neighbours(stop for steps in on_routes.values() for step in steps for stop in step)

        def subgraph(steps: set[tuple[str, str]]) -> Subgraph:
            stops = {stop for step in steps for stop in step}
            return Subgraph([*steps, *((stop, other) for stop in stops for other in neighbours[stop])], stops)

        with ThreadPoolExecutor(WORKERS) as pool:
            groups = batched(map(subgraph, on_routes.values()), SUBGRAPHS_PER_PROJECTION)
            measures = chain.from_iterable(pool.map(partial(centralities, self._connection), groups))
            importances = dict(zip(on_routes, map(combined, measures), strict=True))
        return [list(_paths(question, link, routes[_ends(link)], importances[question])) for question, link in wanted]


def combined(measures: Mapping[str, Centrality]) -> dict[str, float]:
    """The paper names both measures but not how it joins them. Here each is a share of its largest value."""
    top_rank = max((measure.pagerank for measure in measures.values()), default=1)
    top_closeness = max((measure.closeness for measure in measures.values()), default=1)
    return {name: (rank / top_rank + closeness / top_closeness) / 2 for name, (rank, closeness) in measures.items()}


def _ends(link: Link) -> tuple[str, str]:
    return link.source.name, link.target.name


def _paths(question: Question, link: Link, routes: Sequence[Route], importance: Mapping[str, float]) -> Iterator[Path]:
    """A path or an edge scores the mean importance of its concepts."""
    for stops, steps in routes:
        edges = [
            Edge(head, relation, tail, rounded((importance[head] + importance[tail]) / 2), origin, status, weight)
            for head, relation, tail, origin, status, weight in steps
        ]
        if all(map(question.admits, edges)):
            yield link.path(edges, sum(importance[stop] for stop in stops) / len(stops))
