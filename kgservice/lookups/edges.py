"""Stored edges, found however a term is typed."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple, Self

from kgservice.cypher import query
from kgservice.errors import InputError
from kgservice.graph.connection import Connection
from kgservice.graph.store import store_state
from kgservice.lookups.terms import Term, require_known
from kgservice.records import USER, Statement
from kgservice.vocabulary.blocklist import Blocklist
from kgservice.vocabulary.relations import CONCEPTNET_RELATIONS, WEAK, relation_key, resolve_relation
from kgservice.vocabulary.terms import differ_in_number_only

PROVENANCE_TYPES = frozenset({"HAS_PAIR", "HAS_PATH", "USES", "REFINED", "WITHHOLDS"})
OWN_ORIGINS = ("conceptnet", "explainer", "corec", "comet", USER)


class Relations:
    """The relations that a user may name: ConceptNet's, and any that were stored."""

    def __init__(self, connection: Connection) -> None:
        stored = {row["relation"] for row in connection.read("relation_types")}
        self.valid = (stored - PROVENANCE_TYPES) | CONCEPTNET_RELATIONS

    def all(self, typed: str) -> list[str]:
        """Two sources may spell theirs differently."""
        meant = relation_key(resolve_relation(typed, self.valid))
        return sorted(name for name in self.valid if relation_key(name) == meant)

    def one(self, typed: str) -> str:
        meant = [typed] if typed in self.valid else self.all(typed)
        if len(meant) > 1:
            raise InputError(f"{typed!r} may mean {' or '.join(meant)}. Write one of them exactly.")
        return meant[0]


@dataclass(frozen=True)
class Filters:
    relations: Sequence[str] | None = None
    origins: Sequence[str] | None = None
    min_score: float | None = None  # Only predictions have a score to fail it.

    def resolved(self, connection: Connection) -> Self:
        """Return the filters in the graph's spelling. A name that is not there is an error, not an empty list."""
        state = store_state(connection)
        relations = [name for typed in self.relations or () for name in Relations(connection).all(typed)]
        origins = None
        if self.origins:
            known = {*OWN_ORIGINS, *state.sources, *(row["origin"] for row in connection.read("claim_origins"))}
            wanted = {origin.lower() for origin in self.origins}
            origins = sorted(origin for origin in known if origin.lower() in wanted)
            if strange := wanted - {origin.lower() for origin in origins}:
                raise InputError(f"Unknown origin {min(strange)!r}. Use one of: {', '.join(sorted(known))}.")
        return replace(self, relations=relations or None, origins=origins)


class Hop(NamedTuple):
    """An edge as it is walked from one of the lemmas that were asked for."""

    near: str
    far: str
    degree: int  # Of the far concept.
    forwards: bool
    edge: Statement

    @property
    def names(self) -> tuple[str, str]:
        """The word forms of the near end and the far end."""
        return (self.edge.head, self.edge.tail) if self.forwards else (self.edge.tail, self.edge.head)


def hops(
    connection: Connection,
    lemmas: Collection[str],
    language: str,
    filters: Filters,
    *,
    towards: Collection[str] | None = None,
) -> Iterator[Hop]:
    """Yield the edges of all word forms, best first, and not yet checked against the blocklist."""
    parameters = {"lemmas": list(lemmas), "language": language, "others": towards and list(towards)}
    for row in connection.stream(query("edges"), {**parameters, **vars(filters), "weak": sorted(WEAK)}):
        yield Hop._make([*row["hop"], Statement(*row["edge"])])


def known_edges(found: Iterable[Hop], blocklist: Blocklist) -> Iterator[Statement]:
    """The facts and accepted edges that may be shown."""
    return (
        edge for *_, edge in found if edge.status != "predicted" and not blocklist.blocks_edge(edge.head, edge.tail)
    )


@dataclass(frozen=True)
class EdgeList:
    shown: list[Statement]
    matches: int
    cut: bool


def find_edges(connection: Connection, blocklist: Blocklist, typed: str, filters: Filters, top: int | None) -> EdgeList:
    """Return the best `top` facts and the best `top` predictions, so that neither crowds the other out."""
    term = Term.parse(typed, blocklist)

    def rank(hop: Hop) -> tuple[str, bool, bool]:
        return hop.edge.status, hop.edge.relation in WEAK, not differ_in_number_only(hop.names[0], term.name)

    found = hops(connection, [term.lemma], term.language, filters.resolved(connection))
    edges = [hop.edge for hop in sorted(found, key=rank)]
    if not edges:
        require_known(connection, blocklist, term)
    shown, cut = [], False
    for predicted in (False, True):
        kind = (edge for edge in edges if (edge.status == "predicted") == predicted)
        allowed = (edge for edge in kind if not blocklist.blocks_edge(edge.head, edge.tail))
        shown += [*islice(allowed, top)]
        cut |= next(allowed, None) is not None
    return EdgeList(shown, len(edges), cut)
