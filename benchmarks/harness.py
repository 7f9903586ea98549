"""What the benchmarks share."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from typing import TypeVar

from kgservice.graph.server import PrivateServer
from kgservice.records import Pair, Triple, to_json

Value = TypeVar("Value")


def timed(work: Callable[[], Value]) -> tuple[float, Value]:
    started = time.perf_counter()
    value = work()
    return time.perf_counter() - started, value


def kg(*arguments: object) -> str:
    """Run a command as a process of its own."""
    command = [sys.executable, "-m", "kgservice", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True).stdout


@contextmanager
def scratch_home() -> Iterator[None]:
    """An empty private Neo4j, so that the user's own graph is never written to."""
    os.environ.pop("KG_NEO4J_URI", None)
    with TemporaryDirectory() as folder:
        os.environ["KG_HOME"] = folder
        try:
            yield
        finally:
            PrivateServer().stop()


def print_row(method: str, pair: Pair, triples: Iterable[Triple]) -> None:
    """Print a baseline's answer as a result row, for `kg evaluate`."""
    paths = [{"edges": [dict(zip(("head", "relation", "tail"), triple, strict=True))]} for triple in triples]
    print(
        to_json(
            {"id": pair.id, "text_a": pair.text_a, "text_b": pair.text_b, "run": {"method": method}, "paths": paths}
        )
    )
