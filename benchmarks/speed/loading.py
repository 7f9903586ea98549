"""Loads into an empty graph, as whole processes, with Neo4j running."""

import shutil
from itertools import islice

from benchmarks.harness import kg, own_home, timed
from benchmarks.speed.bench import Bench
from benchmarks.speed.memory import peaks, watched
from benchmarks.speed.timing import Baseline, Rows, beside, duration, measure
from kgservice.loaders.source import Source

CONCEPTNET_LITE = Baseline("conceptnet-lite", "conceptnet_lite")


def beside_conceptnet_lite(bench: Bench) -> Rows:
    """It cannot leave out other languages. Of the partial file, both store every row."""
    whole, partial = bench.full_files[0], bench.partial_files[0]
    for kind, path, step in (("a tenth English", whole, 101), ("a tenth English", whole, 20), ("English", partial, 1)):
        with own_home() as folder:
            file, lines = folder / "assertions.csv", [*islice(Source(path).lines(), 0, None, step)]
            file.write_text("".join(lines), "utf-8")
            kg("db", "start")
            ours, _ = timed(kg, "load", "conceptnet", file)
            kg("db", "stop")
            label, theirs, *_ = measure(CONCEPTNET_LITE, [[], [str(file)]])
            yield [f"{len(lines):,} rows, {kind}", beside([ours], theirs), f"{label}: {duration(*theirs)}"]


def at_full_size(bench: Bench) -> Rows:
    assertions, vectors = bench.full_files
    shutil.rmtree(bench.folder / "full", ignore_errors=True)
    with own_home(bench.folder / "full"):
        kg("db", "start")
        for job, command in {
            "`kg load conceptnet`": ["load", "conceptnet", assertions],
            "`kg load numberbatch`": ["load", "numberbatch", vectors],
            "The first `kg similar`, which builds the index": ["similar", "violin"],
            "The first `kg answer`, which reads the graph": ["answer", "Where is a broom kept?", "sea", "closet"],
        }.items():
            samples = watched(*command)
            yield [job, duration(samples[-1].seconds), *peaks(samples)]
