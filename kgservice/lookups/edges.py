"""Stored edges, found however a term is typed."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from kgservice.errors import InputError
from kgservice.graph.connection import Connection
from kgservice.graph.store import store_state
from kgservice.lookups.terms import Term, require_known
from kgservice.records import OWN_ORIGINS, Statement
from kgservice.vocabulary.blocklist import Blocklist
from kgservice.vocabulary.relations import CONCEPTNET_RELATIONS, WEAK, relation_key, resolve_relation
from kgservice.vocabulary.terms import differ_in_number_only

PROVENANCE_TYPES = frozenset({"HAS_PAIR", "HAS_PATH", "USES", "REFINED", "WITHHOLDS"})
NO_LIMIT = (1 << 31) - 1
SPARE_EDGES = 25  # In place of those that the blocklist takes.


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
        relations = [name for typed in self.relations or () for name in Relations(connection).all(typed)]
        origins = None
        if self.origins:
            known = {*OWN_ORIGINS, *store_state(connection).sources}
            known |= {row["origin"] for row in connection.read("claim_origins")}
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


class Kind(NamedTuple):
    best: list[Hop]
    matches: int


@dataclass(frozen=True)
class Neighbourhood:
    """The edges of lemmas in all their word forms: best first, and not yet checked against the blocklist."""

    connection: Connection
    language: str = "en"
    filters: Filters = Filters()

    def hops(self, lemmas: Collection[str], *, towards: Collection[str] | None = None) -> list[Hop]:
        return [hop for kind in self.kinds(lemmas, towards=towards) for hop in kind.best]

    def between(self, source: str, target: str) -> set[str]:
        """The lemmas that have an edge to both, whatever the filters."""
        [row] = self.connection.read("lemmas_between", source=source, target=target, language=self.language)
        return set(row["lemmas"])

    def kinds(
        self,
        lemmas: Collection[str],
        *,
        towards: Collection[str] | None = None,
        forms: Collection[str] = (),
        max_degree: int | None = None,
        limit: int | None = None,
    ) -> list[Kind]:
        """The facts and then the predictions, `limit` of each. Edges of these `forms` go before their equals."""
        rows = self.connection.read(
            "edges",
            lemmas=list(lemmas),
            language=self.language,
            others=None if towards is None else list(towards),
            forms=list(forms),
            max_degree=max_degree,
            limit=limit or NO_LIMIT,
            weak=sorted(WEAK),
            **vars(self.filters),
        )
        return [
            Kind([Hop._make([*hop[:4], Statement(*hop[4:])]) for hop in row["hops"]], row["matches"]) for row in rows
        ]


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
    around = Neighbourhood(connection, term.language, filters.resolved(connection))
    forms = [name for name in require_known(connection, blocklist, term) if differ_in_number_only(name, term.name)]

    def allowed(kind: Kind) -> list[Statement]:
        return [edge for *_, edge in kind.best if not blocklist.blocks_edge(edge.head, edge.tail)]

    kinds = around.kinds([term.lemma], forms=forms, limit=top and top + SPARE_EDGES)
    if top and any(len(kind.best) < kind.matches and len(allowed(kind)) <= top for kind in kinds):
        kinds = around.kinds([term.lemma], forms=forms)
    found = [*map(allowed, kinds)]
    shown = [edge for edges in found for edge in edges[:top]]
    return EdgeList(shown, sum(kind.matches for kind in kinds), cut=len(shown) < sum(map(len, found)))
