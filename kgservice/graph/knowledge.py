"""What the graph tells a method: its concepts, and what is known not to hold. Predictions are no part of it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from kgservice.files import digest
from kgservice.graph.connection import Connection
from kgservice.graph.store import store_state
from kgservice.records import Edge
from kgservice.vocabulary.relations import CN13, triple_key

CONCEPTNET = "conceptnet"


@dataclass(frozen=True)
class Knowledge:
    """The graph at one revision. With no arguments, it is the knowledge of no graph at all."""

    connection: Connection | None = None
    facts: str = ""  # A digest of all loads.
    sources: Sequence[str] = ()
    verdicts: Mapping[str, str] = field(default_factory=dict)  # By triple key.
    denied: frozenset[str] = frozenset()  # The keys of the triples that a Not* fact contradicts.

    @classmethod
    def read(cls, connection: Connection) -> Self:
        state = store_state(connection)
        denials = connection.read("denials", relations=[f"Not{relation}" for relation in CN13])
        return cls(
            connection,
            state.facts,
            state.sources,
            {row["triple"]: row["verdict"] for row in connection.read("decisions")},
            frozenset(triple_key(row["head"], row["relation"].removeprefix("Not"), row["tail"]) for row in denials),
        )

    @property
    def has_conceptnet(self) -> bool:
        return CONCEPTNET in self.sources

    @property
    def decisions(self) -> str:
        """A digest of all decisions."""
        return digest(dict(self.verdicts))

    def names(self, lemmas: Iterable[str]) -> dict[str, list[str]]:
        rows = self.connection.read("concepts_by_lemma", lemmas=list(lemmas)) if self.connection else []
        return {row["lemma"]: row["names"] for row in rows}

    def rules_out(self, edge: Edge) -> bool:
        key = triple_key(edge.head, edge.relation, edge.tail)
        if key in self.verdicts:
            return self.verdicts[key] == "rejected"
        return edge.status == "predicted" and key in self.denied
