"""KagNet's grounding and paths for all of CommonsenseQA, beside NetworkX's search, and the time for one answer.

    python -m benchmarks.kagnet CSQA

NetworkX finds the same paths, with one search for each concept of a choice, and neither scores nor prunes them.
"""

import statistics
import sys
from pathlib import Path
from random import Random

import networkx as nx

from benchmarks.harness import timed
from kgservice.engine import Engine
from kgservice.loaders.questions import read_questions
from kgservice.lookups.paths import HUB
from kgservice.qa.schemas import schemas
from kgservice.qa.world import World

SAMPLE = 5


def main(folder: Path) -> None:
    items = [item for file in sorted(folder.glob("*_rand_split*.jsonl")) for item in read_questions(file)]
    engine, sample = Engine(), Random(0).sample(items, SAMPLE)
    transe = engine.kagnet.transe
    loading, world = timed(lambda: World.load(engine.knowledge, engine.blocklist, engine.minilm, transe))
    seconds, paths = timed(lambda: sum(len(one.stops) for item in items for one in schemas(item, world)))
    print(
        f"{len(items):,} questions: {seconds:.0f} s for {paths:,} kept paths, after {loading:.1f} s to load the graph"
    )

    graph = nx.Graph(zip(world.adjacency.near.tolist(), world.adjacency.far.tolist(), strict=True))
    ours, found = timed(lambda: [schemas(item, world) for item in sample])
    ends = [
        [
            sorted({world.numbers[m.term] for one in some for m in getattr(one, side)})
            for side in ("answers", "questions")
        ]
        for some in found
    ]
    theirs, count = timed(lambda: sum(_simple_paths(graph, *both) for both in ends))
    same = sum(len(paths) for both in ends for paths in world.adjacency.paths(*both))
    print(
        f"{SAMPLE} of them: {ours:.2f} s; NetworkX: {theirs:.0f} s ({theirs / ours:.0f}x). Paths: {same:,}; {count:,}"
    )

    engine.answerer.answer(items[0], 3)
    times = [timed(lambda item=item: engine.answerer.answer(item, 3))[0] for item in sample]
    print(f"One answer, once loaded: {statistics.median(times):.2f} s at the median, {max(times):.2f} s at most")


def _simple_paths(graph: nx.Graph, sources: list[int], targets: list[int]) -> int:
    paths = (path for source in sources if source in graph for path in nx.all_simple_paths(graph, source, targets, 3))
    return sum(
        1 < len(path) < 4 or (len(path) == 4 and all(graph.degree[n] <= HUB for n in path[1:3])) for path in paths
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
