"""What the benchmarks share."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from kgservice.graph.server import PrivateServer
from kgservice.records import Pair, Texts, Triple, to_json

Value = TypeVar("Value")

KG = [sys.executable, "-m", "kgservice"]


def timed(work: Callable[..., Value], *arguments: object) -> tuple[float, Value]:
    started = time.perf_counter()
    value = work(*arguments)
    return time.perf_counter() - started, value


def kg(*arguments: object) -> str:
    """Run a command as a process of its own."""
    done = subprocess.run([*KG, *map(str, arguments)], capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"kg {arguments[0]} failed: {done.stderr}")
    return done.stdout


@contextmanager
def served(*options: str) -> Iterator[str]:
    with subprocess.Popen([*KG, "serve", "--port", "0", *options], stderr=subprocess.PIPE, text=True) as process:
        try:
            yield next(found[0] for line in process.stderr if (found := re.search(r"http://[\d.:]+", line)))
        finally:
            process.terminate()


@contextmanager
def own_home(folder: Path | None = None) -> Iterator[Path]:
    """A private Neo4j, by default an empty one, so that the user's own graph is never written to."""
    os.environ.pop("KG_NEO4J_URI", None)
    with TemporaryDirectory() as empty:
        os.environ["KG_HOME"] = str(folder or empty)
        try:
            yield folder or Path(empty)
        finally:
            PrivateServer().stop()


def pairs_file(pairs: Iterable[Texts], folder: Path) -> Path:
    """Under a new name it is a new run, which cannot be found done."""
    path = folder / f"pairs-{time.time_ns()}.jsonl"
    path.write_text("".join(f"{to_json({'text_a': a, 'text_b': b})}\n" for a, b in pairs), "utf-8")
    return path


def print_row(method: str, pair: Pair, triples: Iterable[Triple]) -> None:
    """Print a baseline's answer as a result row, for `kg evaluate`."""
    paths = [{"edges": [dict(zip(("head", "relation", "tail"), triple, strict=True))]} for triple in triples]
    print(
        to_json(
            {"id": pair.id, "text_a": pair.text_a, "text_b": pair.text_b, "run": {"method": method}, "paths": paths}
        )
    )
