"""The static baseline on the loaded graph, beside the same algorithm with the same caps on NetworkX.

python -m benchmarks.static PAIRS [SAMPLE]

Ours is timed on all pairs, concept extraction included, and then on a sample with empty caches. NetworkX
gets that sample's concepts, and its graph, for free. Last, the sample is run without caps. Nothing is written.
"""

import sys
from functools import partial
from pathlib import Path
from random import Random

from benchmarks import networkx_static
from benchmarks.harness import timed
from kgservice.engine import Engine
from kgservice.graph.routes import Caps
from kgservice.iteration import batched
from kgservice.loaders.pairs import PairFile
from kgservice.methods.base import Question, Ranking, rank
from kgservice.methods.options import MethodName, Options
from kgservice.methods.static import StaticPaths
from kgservice.records import Run, Triple
from kgservice.runs.enrichment import BATCH_SIZE

FACTS = """
MATCH (head:Concept {language: 'en'})-[edge]->(tail:Concept {language: 'en'})
WHERE edge.status <> 'predicted' AND NOT (head.lemma IN $avoided OR tail.lemma IN $avoided)
RETURN [head.name, type(edge), tail.name, edge.weight] AS fact
"""
NO_CAP = 10**9


def top_three(method: StaticPaths, questions: list[Question]) -> list[list[list[Triple]]]:
    fresh = [Question(one.concepts_a, one.concepts_b, one.admits, Ranking(top=3)) for one in questions]
    wanted = [(question, link) for question in fresh for link in question.links()]
    rank(wanted, method.paths(wanted))
    return [[path.triples for path in question.ranking.paths] for question in fresh]


def main(path: Path, size: int) -> None:
    engine, options, pairs = Engine(), Options(MethodName.STATIC), list(PairFile(path))
    engine.prepare(options)
    seconds, _ = timed(lambda: [engine.answer(batch, options, Run("-")) for batch in batched(pairs, BATCH_SIZE)])
    print(f"All {len(pairs)} pairs: {len(pairs) / seconds:.1f} pairs/s", flush=True)

    sample = Random(0).sample(pairs, min(size, len(pairs)))
    concepts, avoided = partial(engine.concepts, plurals=True), engine.blocklist.lemmas
    questions = [Question(concepts(pair.text_a), concepts(pair.text_b), lambda _: True) for pair in sample]
    ours, capped = timed(lambda: top_three(StaticPaths(engine.connection, avoided=avoided), questions))
    graph = networkx_static.simple_graph(row["fact"] for row in engine.connection.stream(FACTS, {"avoided": avoided}))
    links = [[(link.source.name, link.target.name) for link in question.links()] for question in questions]
    print(f"{len(sample)} pairs: ours {ours:.1f} s")
    for search in (networkx_static.breadth_first, networkx_static.from_both_ends):
        theirs, _ = timed(lambda s=search: [networkx_static.scored_routes(graph, some, Caps(), s) for some in links])
        print(f"NetworkX, {search.__name__}: {theirs:.1f} s; ratio {theirs / ours:.1f}", flush=True)

    uncapped = top_three(StaticPaths(engine.connection, Caps(NO_CAP, NO_CAP), avoided), questions)
    shared = [sum(path in whole for path in cut) for cut, whole in zip(capped, uncapped, strict=True)]
    differ = sum(count < len(whole) for count, whole in zip(shared, uncapped, strict=True))
    print(f"Without caps, the top three differ for {differ} of {len(sample)} pairs.")
    print(f"{sum(shared)} of {sum(map(len, uncapped))} of their paths are the same.")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 30)
