"""`kg refine` as a whole process, write-back included, on a new Neo4j.

python -m benchmarks.refining ASSERTIONS [EDGES]
"""

import sys
from pathlib import Path

from benchmarks.harness import kg, scratch_home, timed


def main(path: Path, count: int) -> None:
    with scratch_home():
        kg("load", "conceptnet", path)
        kg("relate", "cup", "tea", "--no-graph")  # Downloads and conversion are not timed.
        seconds, report = timed(lambda: kg("refine", "--limit", count))
    print(f"{report}{count / seconds:,.0f} edges/s")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 50_000)
