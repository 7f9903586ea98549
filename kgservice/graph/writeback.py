"""Results into the graph: predicted edges, and the provenance that says which texts gave them."""

from collections.abc import Sequence
from dataclasses import asdict

from kgservice.files import digest
from kgservice.graph.concepts import concept_rows, write_concepts
from kgservice.graph.connection import Connection, Transaction
from kgservice.records import Edge, Result, Run
from kgservice.vocabulary.relations import SYMMETRIC, triple_key
from kgservice.vocabulary.terms import concept_uri

KEY_LENGTH = 24


def write_results(connection: Connection, results: Sequence[Result]) -> int:
    """Store a batch in one transaction, and return how many edges are new. A repeat changes nothing."""
    claims: dict[str, dict[str, object]] = {}
    pairs = {}
    for result in results:
        if result.error:
            continue
        paths = []
        for rank, path in enumerate(result.paths, 1):
            uses = []
            for step, edge in enumerate(path.edges, 1):
                key, claim = _claim(edge, result.run)
                claims[key] = claim
                uses.append({"key": key, "step": step, "score": edge.score})
            own = {"source": path.source, "target": path.target, "text": path.text, "score": path.score}
            paths.append({"own": {**own, "rank": rank}, "uses": uses})
        key = digest(result.run.id, result.id, result.text_a, result.text_b, length=KEY_LENGTH)
        own = {"key": key, "id": result.id, "text_a": result.text_a, "text_b": result.text_b}
        pairs[key] = {"run": result.run.id, "own": own, "paths": paths}
    runs = {result.run.id: _run(result.run) for result in results}
    predicted = [claim for claim in claims.values() if claim["predicted"]]
    ends = concept_rows(str(claim[end]) for claim in predicted for end in ("head_uri", "tail_uri"))

    def store(transaction: Transaction) -> int:
        transaction.run("write_runs", runs=list(runs.values()))
        transaction.run("write_claims", claims=list(claims.values()))
        transaction.run("write_pairs", pairs=list(pairs.values()))
        write_concepts(transaction, ends)
        added: int = transaction.run("write_predictions", keys=[claim["key"] for claim in predicted])[0]["added"]
        return added

    return connection.write(store)


def _claim(edge: Edge, run: Run) -> tuple[str, dict[str, object]]:
    head, tail = sorted([edge.head, edge.tail]) if edge.relation in SYMMETRIC else (edge.head, edge.tail)
    predicted = edge.status == "predicted"
    model = run.models.get(edge.origin, "") if predicted else ""
    key = digest(head, edge.relation, tail, edge.origin, model, predicted, length=KEY_LENGTH)
    return key, {
        "key": key,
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


def _run(run: Run) -> dict[str, object]:
    return asdict(run) | {"models": [f"{name}@{version}" for name, version in run.models.items()]}
