"""Concept nodes, as every writer creates them."""

from collections.abc import Iterable

from kgservice.graph.connection import Transaction
from kgservice.vocabulary.terms import lemma, split_uri

ConceptRow = tuple[str, str, str, str]


def concept_rows(uris: Iterable[str]) -> list[ConceptRow]:
    """Return the URI, name, language and lemma of each distinct concept, in the index's order."""
    parts = ((uri, *split_uri(uri)) for uri in sorted(set(uris)))
    return [(uri, name, language, lemma(name, language)) for uri, name, language in parts]


def write_concepts(transaction: Transaction, rows: list[ConceptRow]) -> dict[str, str]:
    """Create the concepts that are new. Return each URI's element id, valid within the transaction."""
    uris = [row[0] for row in rows]
    # MERGE would lock each entry of the index, which the writers' lock makes needless, and take half as long again.
    ids = dict(zip(uris, transaction.run("concepts_ids", uris=uris)[0]["ids"], strict=True))
    new = [row for row in rows if not ids[row[0]]]
    ids.update(zip((row[0] for row in new), transaction.run("concepts_create", concepts=new)[0]["ids"], strict=True))
    return ids
