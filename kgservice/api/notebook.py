"""Records as a notebook shows them. It is plain SVG, so it also shows where scripts do not run."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from importlib.resources import files
from typing import Any

import jinja2
import networkx

from kgservice.records import Result

MAX_ROWS = 12
MAX_EDGES = 24
STEP = 190  # Pixels between neighbours.
MARGIN = 30
LETTER = 7.2  # The width of one, about.
NODE_HEIGHT = 26
BEND = 44  # Between edges with the same ends.

Point = complex


def as_html(
    records: list[Any], graph: networkx.MultiDiGraph, table: Callable[[list[Any]], list[Mapping[str, Any]]]
) -> str:
    shown = records[:MAX_ROWS]
    results = [record for record in shown if isinstance(record, Result)]
    rows = [] if results else table(shown)
    drawn = graph.edge_subgraph(list(graph.edges)[:MAX_EDGES])
    places = _places(drawn)
    template: jinja2.Template = jinja2.Template(
        files(__package__).joinpath("notebook.html").read_text("utf-8"), autoescape=True
    )
    return template.render(
        results=results,
        rows=rows,
        columns=[name for name in (rows[0] if rows else ()) if any(row.get(name) is not None for row in rows)],
        total=len(records),
        shown=len(shown),
        edges_left=graph.size() - drawn.size(),
        nodes=[(name, place, _width(name)) for name, place in places.items()],
        arrows=list(_arrows(drawn, places)),
        width=max((place.real + _width(name) / 2 for name, place in places.items()), default=0) + MARGIN,
        height=max((place.imag for place in places.values()), default=0) + MARGIN,
        node_height=NODE_HEIGHT,
    )


def _width(name: str) -> float:
    return LETTER * len(str(name)) + 18


def _places(graph: networkx.MultiDiGraph) -> dict[str, Point]:
    """Each connected part as a tree from left to right, below the part before."""
    places: dict[str, Point] = {}
    top = float(MARGIN)
    plain = networkx.Graph(graph)
    for part in networkx.connected_components(plain):
        hub = max(sorted(part, key=str), key=plain.degree)
        ends = sorted((node for node in part if plain.degree(node) == 1), key=str)
        layers = list(networkx.bfs_layers(plain, ends[0] if ends and plain.degree(hub) < 3 else hub))
        height, left = max(map(len, layers)) * (NODE_HEIGHT + 20), float(MARGIN)
        for layer in layers:
            widest = max(map(_width, layer))
            for row, name in enumerate(layer):
                places[name] = complex(left + widest / 2, top + height * (row + 0.5) / len(layer) - NODE_HEIGHT / 2)
            left += widest + STEP
        top += height + 10
    return places


def _arrows(graph: networkx.MultiDiGraph, places: Mapping[str, Point]) -> Iterator[dict[str, Any]]:
    earlier: Counter[frozenset[str]] = Counter()
    for head, tail, edge in graph.edges(data=True):
        start, end = places[head], places[tail]
        number = earlier[frozenset((head, tail))]
        earlier[frozenset((head, tail))] += 1
        aside = math.ceil(number / 2) * (-1) ** number * BEND
        via = (start + end) / 2 + (aside * 1j if start.real != end.real else aside + 2 * STEP / 3)
        start, end = _rim(start, via, _width(head)), _rim(end, via, _width(tail))
        yield {**edge, "start": start, "via": via, "end": end, "label": (start + 2 * via + end) / 4}


def _rim(centre: Point, towards: Point, width: float) -> Point:
    """The middle of the node's side that faces `towards`."""
    return centre + math.copysign(width / 2 + 2, (towards - centre).real)
