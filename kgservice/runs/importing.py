"""`kg load results`: a results file into the graph."""

from dataclasses import replace

from kgservice.engine import Engine
from kgservice.graph.loading import LoadReport, stream_load
from kgservice.graph.writeback import write_results
from kgservice.loaders.results import read_results
from kgservice.loaders.source import Source
from kgservice.records import Edge, Result
from kgservice.vocabulary.terms import lemma

BATCH_SIZE = 500


def load_results(engine: Engine, source: Source) -> LoadReport:
    """Whatever a file calls a fact is stored as provenance only, so this never creates one."""
    fact_sources = {"conceptnet", *engine.knowledge.sources}

    def labelled(edge: Edge) -> Edge:
        return replace(edge, status="fact") if edge.origin in fact_sources else edge

    def prepare(result: Result) -> Result:
        paths = [
            replace(path, edges=[*map(labelled, path.edges)])
            for path in result.paths
            if all(lemma(edge.head) != lemma(edge.tail) for edge in path.edges)
        ]
        return engine.vetted(replace(result, paths=paths))

    return stream_load(
        source,
        read_results(source),
        lambda results: [*map(prepare, results)],
        lambda results: write_results(engine.connection, results),
        size=BATCH_SIZE,
    )
