"""`kg enrich` beside the papers' way: the same models in float32 transformers, one prompt at a time.

python -m benchmarks.papers_way PAIRS [COUNT]

Both start cold, as processes of their own, with no graph. The baseline caches repeated prompts, uses all
cores for each, and finds every path before it takes the first five, as the reference code does.
`--top all` makes ours do that same work.
"""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks.harness import kg, scratch_home, timed
from kgservice.loaders.pairs import PairFile
from kgservice.records import to_json

CONNECT = "--method", "co-nnect", "--no-graph"
TOP = 5


def run_baseline(path: Path) -> None:
    from benchmarks.float_models import FloatEngine
    from kgservice.methods.options import MethodName, Options

    engine = FloatEngine(graph=False)
    for pair in PairFile(path):
        result = engine.connect(pair.text_a, pair.text_b, Options(MethodName.CONNECT, top=None))
        print(to_json(replace(result, paths=result.paths[:TOP])))


def links(output: str) -> set[tuple[int, str]]:
    rows = [json.loads(line) for line in output.splitlines()]
    return {
        (number, str([(edge["head"], edge["relation"], edge["tail"]) for edge in path["edges"]]))
        for number, row in enumerate(rows)
        for path in row["paths"]
    }


def main(path: Path, count: int) -> None:
    with scratch_home(), TemporaryDirectory() as folder:
        sample = Path(folder, "pairs.jsonl")
        pairs = Random(0).sample(list(PairFile(path)), count)
        sample.write_text("".join(f"{to_json({'text_a': pair.text_a, 'text_b': pair.text_b})}\n" for pair in pairs))
        kg("connect", "A cup.", "A plate.", *CONNECT)  # Downloads and conversion are not timed.
        ours, our_rows = timed(lambda: kg("enrich", sample, "-o", f"{folder}/out.jsonl", *CONNECT, "--json"))
        unpruned, _ = timed(lambda: kg("enrich", sample, "-o", f"{folder}/all.jsonl", *CONNECT, "--top", "all"))
        print(f"kg enrich: {ours:.1f} s for {count} pairs; with --top all, {unpruned:.1f} s", flush=True)
        command = [sys.executable, "-m", "benchmarks.papers_way", "--baseline", str(sample)]
        theirs, their_rows = timed(lambda: subprocess.check_output(command, text=True))
    first, second = links(our_rows), links(their_rows)
    print(f"The papers' way: {theirs:.1f} s; ratio {theirs / ours:.1f}; with --top all, {theirs / unpruned:.1f}")
    print(f"Paths: {len(first)} ours, {len(second)} theirs, {len(first & second)} in both")


if __name__ == "__main__":
    if sys.argv[1] == "--baseline":
        run_baseline(Path(sys.argv[2]))
    else:
        main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 20)
