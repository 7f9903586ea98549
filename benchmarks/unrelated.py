"""How often `verified` links texts that were matched at random.

python -m benchmarks.unrelated PAIRS
"""

import sys
from pathlib import Path
from random import Random

from kgservice import KG
from kgservice.loaders.pairs import PairFile

COUNT = 150


def main(path: Path) -> None:
    pairs, random = list(PairFile(path)), Random(0)
    mixed = [(one.text_a, other.text_b) for one, other in (random.sample(pairs, 2) for _ in range(COUNT))]
    print(f"No link for {sum(not result.paths for result in KG().enrich(mixed))} of {COUNT} texts matched at random")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
