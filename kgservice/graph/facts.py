"""Facts into the graph, in batches that are safe to repeat."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial

from kgservice.files import digest
from kgservice.graph.concepts import concept_rows, write_concepts
from kgservice.graph.connection import Connection, Transaction
from kgservice.graph.loading import LoadReport, stream_load
from kgservice.graph.store import record_load
from kgservice.loaders.source import Skipped, Source
from kgservice.records import Fact
from kgservice.vocabulary.relations import SYMMETRIC, triple_key
from kgservice.vocabulary.terms import split_uri

BATCH_SIZE = 10_000


class FactBatch:
    """All that can be worked out before the transaction starts."""

    def __init__(self, facts: Iterable[Fact]) -> None:
        self.facts = [_sorted_ends(fact) if fact.relation in SYMMETRIC else fact for fact in facts]
        self.digest = digest([*map(tuple, self.facts)])
        self._concepts = concept_rows(uri for fact in self.facts for uri in (fact.head, fact.tail))
        self._by_relation = defaultdict(list)
        for fact in self.facts:
            self._by_relation[fact.relation].append(fact)

    def write(self, transaction: Transaction, origin: str) -> int:
        """Return how many edges are new."""
        nodes = write_concepts(transaction, self._concepts)
        added = 0
        for relation, facts in self._by_relation.items():
            rows = [(nodes[f.head], nodes[f.tail], f.weight, f.head_sense, f.tail_sense) for f in facts]
            added += transaction.link("load_facts", relation, rows, origin=origin)
        return added


def load_facts(connection: Connection, source: Source, rows: Iterable[Fact | Skipped], origin: str) -> LoadReport:
    return stream_load(
        source, rows, FactBatch, lambda batch: connection.write(partial(_store, batch, origin)), size=BATCH_SIZE
    )


def _store(batch: FactBatch, origin: str, transaction: Transaction) -> int:
    """A rejected fact goes to its decision, from where an undo can bring it back."""
    content, added = digest(origin, batch.digest), 0
    if rejected := _rejected(transaction, batch.facts):
        withheld = [{**fact._asdict(), "triple": key} for fact, key in rejected.items()]
        added += transaction.run("withhold_loaded", facts=withheld, origin=origin)[0]["added"]
        batch = FactBatch(fact for fact in batch.facts if fact not in rejected)
    added += batch.write(transaction, origin)
    if added:
        record_load(transaction, content, origin)
    return added


def _rejected(transaction: Transaction, facts: Sequence[Fact]) -> dict[Fact, str]:
    decisions = [row for row in transaction.run("decisions") if row["verdict"] == "rejected"]
    relations, keys = {row["relation"] for row in decisions}, {row["triple"] for row in decisions}
    rejected = {}
    for fact in facts:
        if fact.relation in relations:
            (head, head_language), (tail, tail_language) = split_uri(fact.head), split_uri(fact.tail)
            if head_language == tail_language == "en" and (key := triple_key(head, fact.relation, tail)) in keys:
                rejected[fact] = key
    return rejected


def _sorted_ends(fact: Fact) -> Fact:
    head, relation, tail, weight, head_sense, tail_sense = fact
    return (
        Fact(tail, relation, head, weight, tail_sense, head_sense) if (tail, tail_sense) < (head, head_sense) else fact
    )
