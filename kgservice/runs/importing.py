"""`kg load results`: a results file into the graph."""

from dataclasses import replace

from kgservice.engine import Engine
from kgservice.errors import InputError
from kgservice.graph.connection import Connection
from kgservice.graph.loading import LoadReport, stream_load
from kgservice.graph.writeback import pair_key, write_results
from kgservice.loaders.results import read_results
from kgservice.loaders.source import Source
from kgservice.records import CONCEPTNET, Edge, Result
from kgservice.vocabulary.relations import triple_key
from kgservice.vocabulary.terms import lemma

BATCH_SIZE = 500


def load_results(engine: Engine, source: Source) -> LoadReport:
    """Whatever a file calls a fact is stored as provenance only, so this never creates one."""
    fact_sources = {CONCEPTNET, *engine.knowledge.sources}

    def labelled(edge: Edge) -> Edge:
        return replace(edge, status="fact") if edge.origin in fact_sources else edge

    def prepare(result: Result) -> Result:
        paths = [
            replace(path, edges=[*map(labelled, path.edges)])
            for path in result.paths
            if all(lemma(edge.head) != lemma(edge.tail) for edge in path.edges)
        ]
        return engine.vetted(replace(result, paths=paths))

    def write(results: list[Result]) -> int:
        _refuse_edited(engine.connection, results)
        return write_results(engine.connection, results)

    return stream_load(source, read_results(source), lambda results: [*map(prepare, results)], write, size=BATCH_SIZE)


def _refuse_edited(connection: Connection, results: list[Result]) -> None:
    """A stored pair is never written again, so its new edges would be lost without a word."""
    by_key = {pair_key(result): result for result in results}
    for stored in connection.read("pairs_stored", keys=list(by_key)):
        result = by_key[stored["key"]]
        if not {triple_key(*triple) for path in result.paths for triple in path.triples} <= set(stored["triples"]):
            raise InputError(
                f"Row {result.id} of run {result.run.id} is stored with other paths. "
                f"Run `kg forget {result.run.id}` first, or give the rows another run id."
            )
