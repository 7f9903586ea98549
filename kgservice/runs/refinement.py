"""`kg refine`: specific relations for the stored vague edges. The originals stay."""

import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

from kgservice.cypher import query
from kgservice.engine import RUN_ID_LENGTH, Engine
from kgservice.errors import InputError
from kgservice.files import digest
from kgservice.graph.claims import claim_of, run_properties, settle
from kgservice.graph.connection import Row, Transaction
from kgservice.iteration import batched
from kgservice.lookups.edges import Filters
from kgservice.lookups.terms import Term, require_known
from kgservice.methods.guards import edge_guard
from kgservice.methods.replacement import refinements
from kgservice.progress import progress
from kgservice.records import Edge, Run
from kgservice.vocabulary.relations import VAGUE

BATCH_SIZE = 2000


@dataclass
class RefineReport:
    run: str
    resumed: int  # Edges that earlier tries had looked at.
    vague: Counter[str] = field(default_factory=Counter)
    replaced: Counter[str] = field(default_factory=Counter)
    new_edges: int = 0
    seconds: float = 0.0


def refine(engine: Engine, terms: Sequence[str], filters: Filters, limit: int | None = None) -> RefineReport:
    """Go through the edges in a fixed order. The run's node keeps the place, in each batch's own transaction."""
    connection, part = engine.connection, _part(engine, terms, filters)
    models = {"corec": engine.models.bundle("corec").version}
    run_id = digest(part, models, engine.knowledge.facts, engine.blocklist.entries, length=RUN_ID_LENGTH)
    run = Run(run_id, "refine", models)
    [state] = connection.read("run_state", run=run.id) or [{"cursor": None, "examined": 0}]
    report = RefineReport(run.id, state["examined"])
    # A rejected triple is stored as a claim all the same, so that an undo brings its edge.
    admits = edge_guard([], engine.blocklist, engine.knowledge.undecided())
    corec, started = engine.models.corec, time.monotonic()

    rows = islice(connection.stream(query("vague_edges"), {**part, "after": state["cursor"] or [""]}), limit)
    total = limit or (None if terms else connection.read("vague_count")[0]["edges"] - report.resumed)
    with progress("Refining", total) as advance, ThreadPoolExecutor(1) as writer:
        writing = None
        for batch in batched(rows, BATCH_SIZE):
            triples = [(row["head"], row["relation"], row["tail"]) for row in batch]
            found = refinements(corec, triples)
            best = {triple: edge for triple, edges in found.items() if (edge := next(filter(admits, edges), None))}
            report.vague.update(relation for _, relation, _ in triples)
            report.replaced.update(relation for _, relation, _ in best)
            report.new_edges += writing.result() if writing else 0
            place = {"cursor": batch[-1]["place"], "examined": report.resumed + report.vague.total()}
            writing = writer.submit(connection.write, partial(_store, run, list(best.values()), place))
            advance(len(batch), f"{report.vague.total():,} edges")
        report.new_edges += writing.result() if writing else 0
    report.seconds = time.monotonic() - started
    return report


def _part(engine: Engine, typed: Sequence[str], filters: Filters) -> Row:
    filters = filters.resolved(engine.connection)
    if not VAGUE.issuperset(filters.relations or ()):
        raise InputError(f"Only these relations are refined: {', '.join(sorted(VAGUE))}.")
    terms = [Term.parse(text, engine.blocklist) for text in typed]
    for term in terms:
        require_known(engine.connection, engine.blocklist, term)
    return {
        "lemmas": sorted({term.lemma for term in terms}) or None,
        "relations": sorted(filters.relations or VAGUE),
        "origins": filters.origins,
    }


def _store(run: Run, edges: Sequence[Edge], place: Row, transaction: Transaction) -> int:
    claims = [claim_of(edge, run.models) for edge in edges]
    uses = [{"key": c["key"], "score": e.score, "refines": e.refines} for c, e in zip(claims, edges, strict=True)]
    transaction.run("write_runs", runs=[run_properties(run, ["corec"])])
    transaction.run("write_claims", claims=claims)
    transaction.run("write_refined", run=run.id, uses=uses, **place)
    return settle(transaction, {claim["key"] for claim in claims})[0]
