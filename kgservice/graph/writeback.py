"""Results into the graph: predicted edges, and the provenance that says which texts gave them."""

from collections.abc import Sequence

from kgservice.files import digest
from kgservice.graph.claims import KEY_LENGTH, Claim, claim_of, run_properties, settle
from kgservice.graph.connection import Connection, Transaction
from kgservice.records import Result


def pair_key(result: Result) -> str:
    return digest(result.run.id, result.id, result.text_a, result.text_b, length=KEY_LENGTH)


def write_results(connection: Connection, results: Sequence[Result]) -> int:
    """Store a batch in one transaction, and return how many edges are new. A repeat changes nothing."""
    claims: dict[str, Claim] = {}
    pairs = {}
    for result in results:
        if result.error or result.facts is not None:
            continue
        paths = []
        for rank, path in enumerate(result.paths, 1):
            uses = []
            for step, edge in enumerate(path.edges, 1):
                claim = claim_of(edge, result.run.models)
                claims[claim["key"]] = claim
                uses.append({"key": claim["key"], "step": step, "score": edge.score, "refines": edge.refines})
            own = {"source": path.source, "target": path.target, "text": path.text, "score": path.score}
            spans = {"source_span": path.source_span, "target_span": path.target_span}
            paths.append({"own": {**own, **spans, "rank": rank}, "uses": uses})
        key = pair_key(result)
        own = {"key": key, "id": result.id, "text_a": result.text_a, "text_b": result.text_b}
        pairs[key] = {"run": result.run.id, "own": own, "paths": paths}
    if not pairs:
        return 0
    predicted = {key: claim["origin"] for key, claim in claims.items() if claim["predicted"]}
    runs = {result.run.id: result.run for result in results}

    def store(transaction: Transaction) -> int:
        transaction.run("write_runs", runs=[run_properties(run, predicted.values()) for run in runs.values()])
        transaction.run("write_claims", claims=list(claims.values()))
        transaction.run("write_pairs", pairs=list(pairs.values()))
        return settle(transaction, predicted)[0]

    return connection.write(store)
