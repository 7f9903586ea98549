"""The graph's English facts as arrays, between lemmas."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from spacy.lang.en.stop_words import STOP_WORDS

from kgservice.cypher import query
from kgservice.graph.connection import Connection
from kgservice.qa.relations import COUNT, UNSEARCHED, merged
from kgservice.records import Triple
from kgservice.text.candidates import MEANINGFUL
from kgservice.vocabulary.blocklist import Blocklist
from kgservice.vocabulary.terms import lemma, split_uri

# They link anything to anything. The last five are the paper's.
EMPTY_WORDS = (STOP_WORDS - MEANINGFUL) | {"thing", "likely", "take", "make", "object", "person", "people"}


@dataclass(frozen=True)
class Triples:
    terms: list[str]
    relations: list[str]
    rows: np.ndarray  # Head, relation and tail, as places in the two lists. Shape: (triples, 3).

    @classmethod
    def of(cls, triples: Iterable[Triple], blocklist: Blocklist, start: "Triples | None" = None) -> Self:
        """Without the triples that the search leaves out. The numbering goes on from that of `start`."""
        terms = dict(start.numbers) if start else {}
        relations = {name: number for number, name in enumerate(start.relations)} if start else {}
        numbers = (
            names.setdefault(name, len(names))
            for head, relation, tail in triples
            if head != tail
            and relation not in UNSEARCHED
            and not (head in EMPTY_WORDS or tail in EMPTY_WORDS or blocklist.blocks_edge(head, tail))
            for names, name in ((terms, head), (relations, relation), (terms, tail))
        )
        rows = np.fromiter(numbers, np.int32).reshape(-1, 3)
        return cls([*terms], [*relations], rows)

    @classmethod
    def read(cls, connection: Connection, blocklist: Blocklist) -> Self:
        """Sorted, so that the same facts give the same answers, in whatever order they were stored."""
        found = cls.of(_stored(connection), blocklist)
        terms, relations = (np.argsort(np.argsort(np.array(names, object))) for names in (found.terms, found.relations))
        head, relation, tail = found.rows.T
        rows = np.stack([terms[head], relations[relation], terms[tail]], 1).astype(np.int32)
        return cls(sorted(found.terms), sorted(found.relations), rows[np.lexsort(rows.T)])

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {term: number for number, term in enumerate(self.terms)}

    @property
    def merged(self) -> np.ndarray:
        """The rows with the 17 relations in place of the stored ones, and their ends exchanged where that needs it."""
        head, relation, tail = self.rows.T
        is_inverse, relation = np.divmod(np.array([*map(merged, self.relations)], int)[relation], COUNT)
        return np.stack([np.where(is_inverse, tail, head), relation, np.where(is_inverse, head, tail)], 1)


def _stored(connection: Connection) -> Iterator[Triple]:
    def key(end: str) -> str:
        return lemma(split_uri(end)[0]) if end.startswith("/c/") else end

    for row in connection.stream(query("facts_english"), {"unwanted": sorted(UNSEARCHED)}):
        yield from ((key(row["head"]), relation, key(tail)) for relation, tail in row["edges"])
