"""The terms nearest to a word, a phrase or a set of them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from threading import Thread

import numpy as np

from kgservice.cypher import query
from kgservice.errors import KgError, UnknownTermError
from kgservice.graph.connection import Connection
from kgservice.graph.embeddings import all_embeddings
from kgservice.graph.knowledge import Knowledge
from kgservice.iteration import batched
from kgservice.lookups.terms import Term, require_known, unknown
from kgservice.models.shelf import Models
from kgservice.vectors.index import Batches, VectorIndex
from kgservice.vectors.numberbatch import STOP_WORDS, Numberbatch
from kgservice.vectors.space import unit
from kgservice.vocabulary.blocklist import Blocklist
from kgservice.vocabulary.terms import concept_uri, lemma, split_uri

STAND_IN = "Numberbatch is not loaded, so MiniLM stands in for it. `kg load numberbatch` adds it."


@dataclass(frozen=True)
class Neighbour:
    term: str
    uri: str
    cosine: float
    vectors: str
    note: str | None = None  # What stands in for something that has no vector.


class Similarity:
    def __init__(
        self, connection: Connection, knowledge: Knowledge, blocklist: Blocklist, models: Models, space_name: str
    ) -> None:
        self._connection = connection
        self._knowledge = knowledge
        self._blocklist = blocklist
        self._models = models
        self._space_name = space_name

    def neighbours(self, typed: Sequence[str], top: int) -> list[Neighbour]:
        """One list for all the terms together, without them, and with one word form of each neighbour."""
        terms = [Term.parse(text, self._blocklist) for text in typed]
        vectors, asked, notes = self._vectors(terms)
        centre = unit(np.sum(vectors, axis=0))
        depth = 2 * top + 10
        while True:
            seen = {lemma(term, terms[0].language) for term in asked}
            found = []
            for uri, cosine in self._nearest(centre, depth):
                term, language = split_uri(uri)
                key = lemma(term, language)
                if language == terms[0].language and key not in seen and not self._blocklist.blocks_term(term):
                    seen.add(key)
                    found.append(Neighbour(term, uri, round(cosine, 3), self._space_name, " ".join(notes) or None))
            if len(found) >= top or depth >= len(self.index):
                return found[:top]
            depth *= 4

    def cosine(self, first: str, second: str) -> float:
        one, other = self._vectors([Term.parse(text, self._blocklist) for text in (first, second)])[0]
        return round(float(one @ other), 3)

    def is_ready(self, seconds: float) -> bool:
        """Wait so long for the index, whose building then goes on in the background."""
        self._builder.join(seconds)
        return not self._builder.is_alive()

    @cached_property
    def _builder(self) -> Thread:
        def build() -> None:
            with suppress(KgError):  # The look-up meets it again, and reports it.
                _ = self.index

        thread = Thread(target=build, daemon=True)
        thread.start()
        return thread

    @cached_property
    def index(self) -> VectorIndex:
        def count(what: str) -> int:
            return int(self._connection.read("store_counts")[0][what])

        if self._knowledge.dimensions:
            return VectorIndex(
                "numberbatch",
                self._knowledge.vectors,
                lambda: count("vectors"),
                lambda: all_embeddings(self._connection),
            )
        return VectorIndex(
            "minilm", self._knowledge.facts or "empty", lambda: count("concepts"), self._embedded_concepts
        )

    def _vectors(self, terms: list[Term]) -> tuple[list[np.ndarray], list[str], list[str]]:
        return self._from_numberbatch(terms) if self._knowledge.dimensions else self._from_minilm(terms)

    def _from_numberbatch(self, terms: list[Term]) -> tuple[list[np.ndarray], list[str], list[str]]:
        vectors, asked, notes = [], [], []
        readings = {
            language: Numberbatch(self._connection, self._knowledge.dimensions, language).readings(
                term.name for term in terms if term.language == language
            )
            for language in {term.language for term in terms}
        }
        for term in terms:
            vector, parts, missing = readings[term.language][term.name]
            if missing:
                if missing == [term.name]:
                    require_known(self._connection, self._blocklist, term)
                    raise UnknownTermError(
                        f"{term.name!r} is in the graph, but its vector is missing from Numberbatch."
                    )
                raise UnknownTermError(
                    f"{term.name!r} is unknown: its vector is missing, as is that of {missing[0]!r}."
                )
            if parts != [term.name]:
                stand_in = f"the mean of {' and '.join(map(repr, parts))}" if parts[1:] else repr(parts[0])
                notes.append(f"{term.name!r} has no vector; {stand_in} stands in for it.")
            vectors.append(vector)
            asked += [term.name, *parts]
        return vectors, asked, notes

    def _from_minilm(self, terms: list[Term]) -> tuple[list[np.ndarray], list[str], list[str]]:
        """MiniLM gives any string a vector, so it is the graph that says what is a word."""
        for term in terms:
            words = {lemma(word) for word in term.name.split() if word not in STOP_WORDS}
            known = self._knowledge.names({term.lemma, *words}).keys()
            if term.language != "en" or not (term.lemma in known or (words and words <= known)):
                raise unknown(self._connection, self._blocklist, term)
        names = [term.name for term in terms]
        return self._models.minilm.embed(names), names, [STAND_IN]

    def _nearest(self, centre: np.ndarray, depth: int) -> list[tuple[str, float]]:
        if self._knowledge.dimensions:
            return self.index.nearest(centre, depth)
        # Decisions add and remove concepts. That is settled here, so that they cost no rebuild.
        decided = self._models.minilm.vectors(
            end for d in self._knowledge.decisions.values() for end in (d.head, d.tail)
        )
        nearest = [(concept_uri(name), float(vector @ centre)) for name, vector in decided.items()]
        indexed = self.index.nearest(centre, depth)
        floor = indexed[-1][1] if len(indexed) == depth else -1.0
        nearest = [*indexed, *(entry for entry in nearest if entry[1] >= floor)]
        known = self._knowledge.names(lemma(split_uri(uri)[0]) for uri, _ in nearest)
        uris = {concept_uri(name) for names in known.values() for name in names}
        return sorted((entry for entry in nearest if entry[0] in uris), key=lambda entry: -entry[1])

    def _embedded_concepts(self) -> Batches:
        for rows in batched(self._connection.stream(query("concepts_of_facts"), {}), 5000):
            uris = [row["uri"] for row in rows]
            yield uris, np.array(self._models.minilm.embed([split_uri(uri)[0] for uri in uris]))
