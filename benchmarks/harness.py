"""What the benchmarks share."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from typing import TypeVar

from kgservice.graph.server import PrivateServer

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
