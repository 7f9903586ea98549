"""ConceptNet Numberbatch (Speer et al., 2017), as it is stored in the graph."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from kgservice.graph.connection import Connection
from kgservice.memo import BatchMemo
from kgservice.vectors.space import unit
from kgservice.vocabulary.terms import concept_uri, lemma

# "not" is no stop word here: it changes what a phrase means.
STOP_WORDS = frozenset(
    {"a", "an", "the", "to", "of", "in", "on", "at", "for", "with", "by", "from", "and", "or", "be", "is", "are"}
    | {"i", "you", "he", "she", "it", "we", "they", "my", "your", "his", "her", "its", "our", "their", "one's"}
)


class Reading(NamedTuple):
    """How a phrase gets its vector."""

    vector: np.ndarray
    parts: list[str]  # The terms whose mean it is: the phrase itself, if it has a vector.
    missing: list[str]  # If there is any, the vector is zeros.


class Numberbatch:
    name = "numberbatch"
    related = 0.7  # The two thresholds of the CO-NNECT paper.
    same = 0.95

    def __init__(self, connection: Connection, dimensions: int, language: str = "en") -> None:
        self._connection = connection
        self._language = language
        self._zeros = np.zeros(dimensions, np.float32)
        self._stored = BatchMemo(self._fetch, capacity=200_000)
        self.readings = BatchMemo(self._read, capacity=100_000)

    def vectors(self, phrases: Iterable[str]) -> dict[str, np.ndarray]:
        return {phrase: reading.vector for phrase, reading in self.readings(phrases).items()}

    def _read(self, phrases: Sequence[str]) -> Iterator[Reading]:
        """Take the phrase's own vector, else that of its content words joined, else their mean."""
        words = {phrase: [w for w in phrase.split() if w not in STOP_WORDS] or [phrase] for phrase in phrases}
        terms = [term for phrase in phrases for term in (phrase, " ".join(words[phrase]), *words[phrase])]
        fetched = self._stored(form for term in terms for form in self._forms(term))
        stored = {form: vector for form, vector in fetched.items() if vector is not None}

        def form_with_vector(term: str) -> str | None:
            return next((form for form in self._forms(term) if form in stored), None)

        for phrase in phrases:
            whole = form_with_vector(phrase) or form_with_vector(" ".join(words[phrase]))
            parts = [whole] if whole else [*filter(None, map(form_with_vector, words[phrase]))]
            missing = [] if whole else [word for word in words[phrase] if not form_with_vector(word)]
            # Without "dog", the mean for "dog house" would pass for "house".
            vector = self._zeros if missing else unit(np.sum([stored[part] for part in parts], axis=0))
            yield Reading(vector, parts, missing)

    def _forms(self, term: str) -> tuple[str, str]:
        # Numberbatch writes all digits of a term as # if two are adjacent.
        key = re.sub(r"\d", "#", term) if re.search(r"\d\d", term) else term
        return key, lemma(key, self._language)

    def _fetch(self, terms: Sequence[str]) -> list[np.ndarray | None]:
        uris = [concept_uri(term, self._language) for term in terms]
        found = {row["uri"]: row["vector"] for row in self._connection.read("vectors_by_uri", uris=uris)}
        return [unit(np.array(found[uri], np.float32)) if uri in found else None for uri in uris]
