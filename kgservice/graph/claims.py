"""Claims, and the edges that follow from them.

A claim is a triple with its origin. A predicted edge is never edited: it is derived from its claim's uses
and from the decision on its triple, so that writing, deciding and forgetting all end in `settle`.
"""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

from kgservice.files import digest
from kgservice.graph.concepts import concept_rows, write_concepts
from kgservice.graph.connection import Transaction
from kgservice.records import Edge, Run
from kgservice.vocabulary.relations import SYMMETRIC, triple_key
from kgservice.vocabulary.terms import concept_uri

KEY_LENGTH = 24

Claim = dict[str, Any]


def claim_of(edge: Edge, models: Mapping[str, str]) -> Claim:
    """The claim of a fact only refers to it, and has no edge of its own."""
    head, tail = sorted([edge.head, edge.tail]) if edge.relation in SYMMETRIC else (edge.head, edge.tail)
    predicted = edge.status == "predicted"
    model = models.get(edge.origin, "") if predicted else ""
    return {
        "key": digest(head, edge.relation, tail, edge.origin, model, predicted, length=KEY_LENGTH),
        "head": head,
        "relation": edge.relation,
        "tail": tail,
        "head_uri": concept_uri(head),
        "tail_uri": concept_uri(tail),
        "triple": triple_key(head, edge.relation, tail),
        "origin": edge.origin,
        "model": model,
        "predicted": predicted,
    }


def run_properties(run: Run, origins: Iterable[str]) -> dict[str, object]:
    models = [f"{name}@{version}" for name, version in run.models.items()]
    return asdict(run) | {"models": models, "origins": sorted(set(origins))}


def settle(transaction: Transaction, keys: Iterable[str]) -> tuple[int, int]:
    """Bring these claims' edges in line with their uses and decisions. Return how many came and went."""
    rows = transaction.run("claims_retire", keys=list(keys))
    alive = [row for row in rows if row["alive"]]
    write_concepts(transaction, concept_rows(uri for row in alive for uri in row["ends"]))
    [written] = transaction.run("write_predictions", keys=[row["key"] for row in alive])
    if removed := [row["ends"] for row in rows if row["removed"]]:
        transaction.run("concepts_drop_bare", uris=[uri for ends in removed for uri in ends])
    return written["added"], len(removed)
