"""Stored edges, found however a term is typed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from kgservice.cypher import query
from kgservice.errors import InputError
from kgservice.graph.connection import Connection
from kgservice.records import Statement
from kgservice.vocabulary.blocklist import Blocklist
from kgservice.vocabulary.terms import MAX_TERM_LENGTH, lemma, split_uri, term_uri


@dataclass(frozen=True)
class Term:
    name: str
    language: str = "en"

    @classmethod
    def parse(cls, typed: str, blocklist: Blocklist) -> Self:
        if not 0 < len(typed.strip()) <= MAX_TERM_LENGTH:
            raise InputError(f"A term needs 1 to {MAX_TERM_LENGTH} characters.")
        term = cls(*split_uri(term_uri(typed.strip())))
        if blocklist.blocks_term(term.name):
            raise InputError(f"{typed!r} is on the blocklist, so nothing is shown for it.")
        return term

    @property
    def lemma(self) -> str:
        return lemma(self.name, self.language)


@dataclass(frozen=True)
class Filters:
    relations: Sequence[str] | None = None
    origins: Sequence[str] | None = None
    min_score: float | None = None


def stored_edges(
    connection: Connection, blocklist: Blocklist, term: Term, filters: Filters, *, other: Term | None = None
) -> Iterator[Statement]:
    """Yield a term's edges, best first."""
    parameters = {
        "lemma": term.lemma,
        "language": term.language,
        "other": other and other.lemma,
        **vars(filters),
    }
    for row in connection.stream(query("edges"), parameters):
        if not blocklist.blocks_edge(row["head"], row["tail"]):
            yield Statement(**row)
