"""Edges as ConceptNet's API finds them: by exact URIs and their prefixes, a page at a time."""

from collections.abc import Mapping
from typing import NamedTuple

from kgservice.errors import InputError
from kgservice.graph.connection import Connection
from kgservice.records import Status
from kgservice.vocabulary.blocklist import Blocklist
from kgservice.vocabulary.relations import SYMMETRIC, spelled

SPARES = 20  # For those that the blocklist drops.


class End(NamedTuple):
    uri: str
    name: str
    sense: str


class Assertion(NamedTuple):
    start: End
    end: End
    relation: str
    status: Status
    origin: str
    weight: float | None
    score: float | None


def find_assertions(
    connection: Connection, blocklist: Blocklist, criteria: Mapping[str, str], count: int, *, predictions: bool
) -> list[Assertion]:
    """The first `count` that match. The criteria are `rel`, and two of `start`, `end`, `node` and `other`."""
    ends = [(role, criteria[role].rstrip("/")) for role in ("start", "end", "node", "other") if role in criteria]
    if len(ends) > 2:
        raise InputError("An edge has two ends. Give two of start, end, node and other at most.")
    # The search starts from a term, and not from a whole language.
    (role, near), (far_role, far) = sorted([*ends, ("", ""), ("", "")][:2], key=lambda end: not _term(end[1]))
    relation = spelled(criteria["rel"].rstrip("/")) if criteria.get("rel") else None
    if not (_term(near) or relation):
        raise InputError("Give a term as start, end, node or other, as in node=/c/en/dog, or a relation as rel.")
    parameters = {
        "anchor": _term(near),
        "relation": relation,
        "near": f"{near}/",
        "far": f"{far}/",
        "near_is": role if role in ("start", "end") else {"start": "end", "end": "start"}.get(far_role),
        "symmetric": sorted(SYMMETRIC),
        "statuses": ["fact", "accepted", "predicted"] if predictions else ["fact"],
    }
    limit = count + SPARES
    while True:
        rows = connection.read("assertions", **parameters, limit=limit)
        found = (Assertion(End(*row.pop("start")), End(*row.pop("end")), **row) for row in rows)
        allowed = [edge for edge in found if not blocklist.blocks_edge(edge.start.name, edge.end.name)]
        if len(allowed) >= count or len(rows) < limit:
            return allowed[:count]
        limit *= 4


def _term(uri: str) -> str | None:
    """
    >>> _term("/c/en/dog/n"), _term("/c/en")
    ('/c/en/dog', None)
    """
    parts = uri.split("/")
    return "/".join(parts[:4]) if len(parts) > 3 else None
