"""Records as a notebook shows them. The drawing is plain SVG, so it also shows where scripts do not run."""

from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import Any, NamedTuple

import jinja2

from kgservice.records import Result
from kgservice.vocabulary.terms import is_at_head

MAX_ROWS = 12
LETTER = 7.2  # The width of one in pixels, about.

Edge = Mapping[str, Any]


class Piece(NamedTuple):
    """A concept, or an arrow between two."""

    left: float
    right: float
    label: str
    edge: Edge | None = None
    forwards: bool = True


def as_html(
    title: str, records: Sequence[Any], rows: Sequence[Mapping[str, Any]], chains: Sequence[tuple[str, Sequence[Edge]]]
) -> str:
    """A chain is its first concept and its edges. Each is drawn on a line of its own, where none can hide another."""
    lines = [_pieces(*chain) for chain in chains[:MAX_ROWS]]
    results = [record for record in records[:MAX_ROWS] if isinstance(record, Result)]
    template: jinja2.Template = jinja2.Template(
        files(__package__).joinpath("notebook.html").read_text("utf-8"), autoescape=True
    )
    return template.render(
        title=title,
        results=results,
        rows=() if results else rows,
        columns=[name for name in (rows[0] if rows else ()) if any(row.get(name) is not None for row in rows)],
        total=len(records),
        shown=len(rows),
        lines=lines,
        chains=len(chains),
        width=max((line[-1].right for line in lines), default=0) + 10,
    )


def _pieces(here: str, edges: Sequence[Edge]) -> list[Piece]:
    pieces: list[Piece] = []

    def add(label: str, margin: int, edge: Edge | None = None, forwards: bool = True) -> None:
        left = pieces[-1].right if pieces else 10
        pieces.append(Piece(left, left + LETTER * len(label) + margin, label, edge, forwards))

    add(here, 20)
    for edge in edges:
        forwards = is_at_head(here, edge["head"], edge["tail"])
        add(edge["relation"], 60, edge, forwards)
        add(here := edge["tail" if forwards else "head"], 20)
    return pieces
