"""Look-ups on the loaded ConceptNet: commands as whole processes, and `kg facts` once it is loaded.

python -m benchmarks.lookups PAIRS
"""

import sys
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.harness import kg, timed
from kgservice.engine import Engine
from kgservice.loaders.pairs import PairFile

COMMANDS = [
    "--help",
    "edges broom",
    "edges person",
    "paths spoke bicycle",
    "paths person water",
]


def main(path: Path) -> None:
    for command in COMMANDS:
        seconds = [timed(lambda command=command: kg(*command.split()))[0] for _ in range(5)]
        print(f"kg {command}: {np.median(seconds):.2f} s")
    warming, *texts = Random(0).sample(sorted({pair.text_a for pair in PairFile(path)}), 101)
    engine = Engine()
    engine.facts(warming)
    median, slow = np.percentile([1000 * timed(lambda text=text: engine.facts(text))[0] for text in texts], [50, 90])
    print(f"facts, {len(texts)} new texts: {median:.0f} ms at the median, {slow:.0f} ms at the 90th percentile")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
