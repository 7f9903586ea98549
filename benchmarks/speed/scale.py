"""How `kg enrich` takes a larger graph, a long input, and many clients."""

from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import requests

from benchmarks.harness import kg, pairs_file, served, timed
from benchmarks.speed.bench import SEED, Bench
from benchmarks.speed.memory import peaks, watched
from benchmarks.speed.timing import Rows
from kgservice import KG
from kgservice.graph.store import connect
from kgservice.iteration import batched
from kgservice.loaders.questions import read_questions
from kgservice.records import Texts

PAIRS = {"verified": 144, "co-nnect": 96, "corec": 480, "comet": 24, "static": 240, "static-replaced": 240}
LONG_RUNS = {"corec": 20_000, "verified": 2400}  # The first is the quickest, and the one that writes most.
QUARTERS = 4
CLIENTS = 16


def growth(bench: Bench) -> Rows:
    """Pairs a second as a whole process, with write-back, on the partial graph and on the full one."""
    rates: dict[str, list[float]] = {method: [] for method in PAIRS}
    for full in (False, True):
        with bench.graph(full=full), TemporaryDirectory() as folder:
            KG().enrich(bench.pairs[-100:], method="static")  # Java compiles the searches as it runs them.
            for method, count in PAIRS.items():
                file = pairs_file(bench.pairs[:count], Path(folder))
                seconds, _ = timed(kg, "enrich", file, "-o", file.with_suffix(".csv"), "--method", method)
                rates[method].append(count / seconds)
                kg("forget", KG().runs()[0]["run"])
    for method, (partial, whole) in rates.items():
        yield [f"`{method}`", str(PAIRS[method]), f"{partial:.1f}", f"{whole:.1f}", f"{partial / whole:.2f}"]


def long_run(bench: Bench) -> Rows:
    """Pairs a second and memory for each quarter, write-back included. The texts are questions, paired at random."""
    files = sorted(bench.data.glob("csqa/*_rand_split*.jsonl"))
    questions = sorted({item.question for file in files for item in read_questions(file)})
    random = Random(SEED)
    for method, count in LONG_RUNS.items():
        yield from _by_quarters(
            bench, method, [(random.choice(questions), random.choice(questions)) for _ in range(count)]
        )


def _by_quarters(bench: Bench, method: str, pairs: list[Texts]) -> Rows:
    with bench.graph(), TemporaryDirectory() as folder:
        file, connection = pairs_file(pairs, Path(folder)), connect()

        def stored() -> int:
            return int(next(connection.stream("RETURN COUNT { (:Pair) } AS pairs", {}))["pairs"])

        samples = watched("enrich", file, "-o", file.with_suffix(".csv"), "--method", method, done=stored)
        steps = [one for before, one in pairwise(samples) if one.done > before.done]
        for part in batched(steps, -(-len(steps) // QUARTERS)):
            rate = (part[-1].done - part[0].done) / (part[-1].seconds - part[0].seconds)
            yield [f"`{method}`, up to pair {part[-1].done:,}", f"{rate:.1f}", *peaks(part)]
        kg("forget", KG().runs()[0]["run"])


def clients(bench: Bench) -> Rows:
    with bench.graph(), served() as url, ThreadPoolExecutor(CLIENTS) as pool:
        pairs, api = bench.pairs[:144], KG()
        api.connect(*bench.pairs[-1])
        alone, _ = timed(api.enrich, pairs)
        bodies = [{"text_a": text_a, "text_b": text_b} for text_a, text_b in pairs]
        shared, _ = timed(
            lambda: [*pool.map(lambda body: requests.post(f"{url}/connect", json=body).raise_for_status(), bodies)]
        )
        yield ["`KG.enrich`", f"{len(pairs) / alone:.1f}"]
        yield [f"{CLIENTS} clients of `POST /connect`", f"{len(pairs) / shared:.1f} ({alone / shared:.0%})"]
