"""The speed and memory of `verified`, and how often it links texts that were matched at random.

python -m benchmarks.verified PAIRS RESULTS.jsonl
"""

import resource
import statistics
import sys
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks.harness import kg, timed
from kgservice.engine import Engine
from kgservice.loaders.pairs import PairFile
from kgservice.methods.options import MethodName, Options
from kgservice.records import Pair, Run, to_json

RANDOM_PAIRS = 150
SINGLE_PAIRS = 15


def main(path: Path, results: Path) -> None:
    pairs, options, random = list(PairFile(path)), Options(MethodName.VERIFIED), Random(0)
    with TemporaryDirectory() as folder:
        # Under a new name it is a new run, which cannot be found done.
        copy = Path(folder, f"{Path(folder).name}.jsonl")
        copy.write_text("".join(f"{to_json({'text_a': p.text_a, 'text_b': p.text_b})}\n" for p in pairs), "utf-8")
        seconds, _ = timed(lambda: kg("enrich", copy, "-o", results, "--method", "verified", "--no-save"))
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e6
    print(f"{len(pairs) / seconds:.1f} pairs a second, as a whole process, in {peak:.1f} GB")

    engine = Engine()
    mixed = [Pair(one.text_a, other.text_b) for one, other in (random.sample(pairs, 2) for _ in range(RANDOM_PAIRS))]
    unlinked = sum(not result.paths for result in engine.answer(mixed, options, Run("")))
    print(f"No link for {unlinked} of {len(mixed)} texts matched at random")
    times = [
        timed(lambda p=pair: engine.connect(p.text_a, p.text_b, options))[0]
        for pair in random.sample(pairs, SINGLE_PAIRS)
    ]
    print(f"One pair, once loaded: {statistics.median(times):.2f} s at the median, {max(times):.2f} s at most")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
