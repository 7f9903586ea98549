"""Shortest paths and neighbours among the facts. Caps, with a fixed order, keep hubs from stalling a search."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from kgservice.graph.connection import Connection
from kgservice.iteration import batched
from kgservice.memo import BatchMemo
from kgservice.records import Status
from kgservice.settings import WORKERS
from kgservice.vocabulary.relations import VAGUE
from kgservice.vocabulary.terms import concept_uri

Key = TypeVar("Key")
Step = tuple[str, str, str, str, Status, float | None]  # Head, relation, tail, origin, status and weight.

KEYS_PER_QUERY = 200


@dataclass(frozen=True)
class Caps:
    routes: int = 10  # Between two concepts: those with the fewest vague edges, then the heaviest.
    neighbours: int = 10  # Of a concept, in the same order.


class Route(NamedTuple):
    stops: list[str]
    steps: list[Step]  # Of parallel edges, the best.


class RouteFinder:
    def __init__(self, connection: Connection, caps: Caps, avoided: Sequence[str] = ()) -> None:
        """No route or neighbourhood holds a concept with one of the `avoided` lemmas."""
        self._avoided = list(avoided)
        self._connection = connection
        self._caps = caps
        self.routes = BatchMemo(self._routes, capacity=20_000)
        self.neighbours = BatchMemo(self._neighbours, capacity=100_000)

    def _routes(self, ends: Sequence[tuple[str, str]]) -> list[list[Route]]:
        found = self._ask("static_routes", ends, lambda pair: [*map(concept_uri, pair)], self._caps.routes)
        return [[Route(*route) for route in routes] for routes in found]

    def _neighbours(self, names: Sequence[str]) -> list[list[str]]:
        return self._ask("static_neighbours", names, concept_uri, self._caps.neighbours)

    def _ask(self, name: str, keys: Sequence[Key], uris: Callable[[Key], object], cap: int) -> list[Any]:
        """Neo4j runs a query on one core, so the keys are spread over several."""

        def ask(some: Iterable[Key]) -> list[Any]:
            keys = [*map(uris, some)]
            rows = self._connection.read(name, keys=keys, cap=cap, vague=sorted(VAGUE), avoided=self._avoided)
            return [row["found"] for row in rows]

        with ThreadPoolExecutor(WORKERS) as pool:
            return [found for part in pool.map(ask, batched(keys, KEYS_PER_QUERY)) for found in part]
