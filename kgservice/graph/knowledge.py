"""What the graph tells a method: its concepts, and what is known to hold or not. Predictions are no part of it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from kgservice.errors import InputError
from kgservice.graph.connection import Connection
from kgservice.graph.store import store_state
from kgservice.records import CONCEPTNET, Decision, Edge, Triple
from kgservice.vocabulary.relations import SYMMETRIC, triple_key
from kgservice.vocabulary.terms import lemma

LEMMAS_BESIDE = 5
HUB_EDGES = 5000


@dataclass(frozen=True)
class Knowledge:
    """The graph at one revision. With no arguments, it is the knowledge of no graph at all."""

    connection: Connection | None = None
    facts: str = ""  # A digest of all loads of facts.
    sources: Sequence[str] = ()
    vectors: str = ""  # The same for Numberbatch.
    dimensions: int = 0  # Of Numberbatch, once it is loaded.
    decisions: Mapping[str, Decision] = field(default_factory=dict)  # By triple key.
    revision: int = 0

    @classmethod
    def read(cls, connection: Connection) -> Self:
        state = store_state(connection)
        return cls(
            connection,
            state.facts,
            state.sources,
            state.vectors,
            state.dimensions or 0,
            {row.pop("triple"): Decision(**row) for row in connection.read("decisions")},
            state.revision,
        )

    @cached_property
    def denied(self) -> frozenset[str]:
        """The keys of the triples that a Not* fact contradicts."""
        rows = self.connection.read("denials") if self.connection else []
        return frozenset(triple_key(row["head"], row["relation"].removeprefix("Not"), row["tail"]) for row in rows)

    @property
    def is_current(self) -> bool:
        """A restored backup may have the same revision and other loads."""
        state = store_state(self.connection) if self.connection else self
        return (state.revision, state.facts, state.vectors) == (self.revision, self.facts, self.vectors)

    @property
    def has_facts(self) -> bool:
        return bool(self.sources or self.decisions)

    @property
    def has_conceptnet(self) -> bool:
        return CONCEPTNET in self.sources

    def with_facts(self, user: str) -> Connection:
        """Return the connection for something that is of no use on an empty graph."""
        if not self.connection:
            raise InputError(f"{user} needs the graph, which is switched off. Drop --no-graph, or graph=False.")
        if not self.sources:
            raise InputError(f"{user} searches the graph's facts, and there are none. Run `kg load conceptnet`.")
        return self.connection

    def names(self, lemmas: Iterable[str]) -> dict[str, list[str]]:
        rows = self.connection.read("concepts_by_lemma", lemmas=list(set(lemmas))) if self.connection else []
        return {row["lemma"]: row["names"] for row in rows}

    def names_beside(self, lemmas: Iterable[str]) -> dict[str, list[str]]:
        beside = defaultdict(list)
        if self.connection:
            for row in self.connection.read("lemmas_beside", lemmas=list(set(lemmas)), count=LEMMAS_BESIDE):
                beside[row["sought"]].append(row["name"])
        return beside

    def stating(self, triples: Iterable[Triple]) -> dict[Triple, list[Edge]]:
        """Return the facts and accepted edges that state each triple, in any word form."""
        distinct = list(set(triples))
        keys = [[lemma(head), relation, lemma(tail), relation in SYMMETRIC] for head, relation, tail in distinct]
        return dict(zip(distinct, self._edges("facts_stating", len(keys), triples=keys), strict=True))

    def between(self, sides: Sequence[Sequence[Sequence[str]]], *, unwanted: Iterable[str]) -> list[list[Edge]]:
        """For each two lists of lemmas, return the facts and accepted edges that join them."""
        own = any(source != CONCEPTNET for source in self.sources)
        return self._edges("facts_between", len(sides), sides=sides, unwanted=sorted(unwanted), own=own, hub=HUB_EDGES)

    def _edges(self, query: str, count: int, **parameters: object) -> list[list[Edge]]:
        if not self.connection:
            return [[] for _ in range(count)]
        return [
            [Edge(head, relation, tail, 0, *rest) for head, relation, tail, *rest in row["edges"]]
            for row in self.connection.read(query, **parameters)
        ]

    def undecided(self) -> Self:
        return replace(self, decisions={})

    def verdict(self, key: str) -> str | None:
        return self.decisions[key].verdict if key in self.decisions else None

    def rules_out(self, edge: Edge) -> bool:
        key = triple_key(edge.head, edge.relation, edge.tail)
        if verdict := self.verdict(key):
            return verdict == "rejected"
        return edge.status == "predicted" and key in self.denied
