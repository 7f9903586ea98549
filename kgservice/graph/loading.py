"""Facts into the graph: streamed, in batches that are safe to repeat."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import NamedTuple, TypeVar

from kgservice.errors import InputError
from kgservice.files import digest
from kgservice.graph.concepts import ConceptRow, concept_rows, write_concepts
from kgservice.graph.connection import Connection, Transaction
from kgservice.graph.store import record_load, store_state
from kgservice.loaders.source import Skipped, Source
from kgservice.progress import notice, progress
from kgservice.records import Fact
from kgservice.vocabulary.relations import SYMMETRIC

Record = TypeVar("Record")
Batch = TypeVar("Batch")

BATCH_SIZE = 10_000
FAULTS_SHOWN = 20
FAULTS_BEFORE_REFUSAL = 1000  # This many faulty rows, and no good one: it is another kind of file.


@dataclass
class LoadReport:
    kept: int = 0
    added: int = 0  # The other kept rows were stored already, or repeat an earlier row.
    faulty: int = 0
    passed_over: Counter[str] = field(default_factory=Counter)


class _FactBatch(NamedTuple):
    concepts: list[ConceptRow]
    by_relation: dict[str, list[Fact]]
    digest: str


def load_facts(connection: Connection, source: Source, rows: Iterable[Fact | Skipped], origin: str) -> LoadReport:
    def store(transaction: Transaction, batch: _FactBatch) -> int:
        nodes = write_concepts(transaction, batch.concepts)
        added = 0
        for relation, facts in batch.by_relation.items():
            edges = [(nodes[fact.head], nodes[fact.tail], *fact[3:]) for fact in facts]
            added += transaction.link("load_facts", relation, edges, origin=origin)
        if added:
            record_load(transaction, digest(origin, batch.digest), origin)
        return added

    store_state(connection)
    return stream_load(source, rows, _fact_batch, lambda batch: connection.write(partial(store, batch=batch)))


def stream_load(
    source: Source,
    rows: Iterable[Record | Skipped],
    prepare: Callable[[list[Record]], Batch],
    write: Callable[[Batch], int],
    *,
    size: int = BATCH_SIZE,
) -> LoadReport:
    """Read and prepare each batch while Neo4j writes the one before. `write` returns how much was new."""
    report = LoadReport()
    with progress(f"Loading {source.path.name}", source.size) as advance, ThreadPoolExecutor(1) as writer:
        records, writing, position = _usable(rows, report), None, 0
        while batch := list(islice(records, size)):
            prepared = prepare(batch)
            report.added += writing.result() if writing else 0
            writing = writer.submit(write, prepared)
            advance(source.position - position, f"{report.kept:,} rows")
            position = source.position
        report.added += writing.result() if writing else 0
    if not report.kept:
        passed_over = "".join(f", {count:,} {reason}" for reason, count in report.passed_over.items())
        raise InputError(f"{source.path} has no row to load: {report.faulty:,} faulty{passed_over}.")
    return report


def _usable(rows: Iterable[Record | Skipped], report: LoadReport) -> Iterator[Record]:
    for row in rows:
        if not isinstance(row, Skipped):
            report.kept += 1
            yield row
        elif row.place is None:
            report.passed_over[row.reason] += 1
        else:
            report.faulty += 1
            if report.faulty <= FAULTS_SHOWN:
                notice(f"{row.place}: {row.reason}")
            if report.faulty == FAULTS_BEFORE_REFUSAL and not report.kept:
                return


def _fact_batch(facts: list[Fact]) -> _FactBatch:
    by_relation = defaultdict(list)
    for fact in facts:
        head, relation, tail, weight, head_sense, tail_sense = fact
        if relation in SYMMETRIC and (tail, tail_sense) < (head, head_sense):
            fact = Fact(tail, relation, head, weight, tail_sense, head_sense)
        by_relation[relation].append(fact)
    concepts = concept_rows(uri for fact in facts for uri in (fact.head, fact.tail))
    return _FactBatch(concepts, by_relation, digest([*map(tuple, facts)]))
