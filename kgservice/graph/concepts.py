"""Concept nodes, as every writer creates them."""

from collections.abc import Iterable

from kgservice.graph.connection import Transaction
from kgservice.vocabulary.terms import lemma, split_uri

ConceptRow = tuple[str, str, str, str]


def concept_rows(uris: Iterable[str]) -> list[ConceptRow]:
    """Return the URI, name, language and lemma of each distinct concept."""
    parts = ((uri, *split_uri(uri)) for uri in dict.fromkeys(uris))
    return [(uri, name, language, lemma(name, language)) for uri, name, language in parts]


def write_concepts(transaction: Transaction, rows: list[ConceptRow]) -> dict[str, str]:
    """Create the concepts that are new. Return each URI's element id, valid within the transaction."""
    [written] = transaction.run("write_concepts", concepts=rows)
    return dict(zip((row[0] for row in rows), written["ids"], strict=True))
