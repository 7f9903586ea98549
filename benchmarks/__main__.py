"""Time every feature, through each interface, beside its baseline. It prints the tables of docs/performance.md.

    python -m benchmarks DATA FOLDER [PART...]

DATA holds conceptnet/*.csv.gz, numberbatch/*.txt.gz, ikat/ and csqa/. FOLDER keeps the generated files and the graphs.
"""

import sys
from pathlib import Path

from benchmarks.speed import features, loading, scale
from benchmarks.speed.bench import Bench

PARTS = {
    "loading": loading.beside_conceptnet_lite,
    "full-size": loading.at_full_size,
    "look-ups": features.look_ups,
    "stages": features.stages,
    "verified": features.verified,
    "co-nnect": features.co_nnect,
    "static": features.static,
    "answer": features.answer,
    "upkeep": features.upkeep,
    "growth": scale.growth,
    "long-run": scale.long_run,
    "clients": scale.clients,
}

if __name__ == "__main__":
    if len(sys.argv) < 3 or not PARTS.keys() >= {*sys.argv[3:]}:
        sys.exit(f"{__doc__}The parts are {', '.join(PARTS)}.")
    bench = Bench(*(Path(folder).resolve() for folder in sys.argv[1:3]))
    for name in sys.argv[3:] or PARTS:
        print(f"\n{name}", flush=True)
        for cells in PARTS[name](bench):
            print(f"| {' | '.join(cells)} |", flush=True)
