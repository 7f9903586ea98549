"""A command with its memory watched, and Neo4j's."""

import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import psutil

from benchmarks.harness import KG
from kgservice.graph.server import PrivateServer


class Sample(NamedTuple):
    seconds: float
    own: float  # Gigabytes, without mapped files, which the system can drop.
    neo4j: float
    done: int


def watched(*arguments: object, done: Callable[[], int] = int) -> list[Sample]:
    servers, samples, started = PrivateServer().processes(), [], time.perf_counter()
    with psutil.Popen([*KG, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                own, neo4j = (sum(map(_gigabytes, some)) for some in ([process, *process.children()], servers))
                samples.append(Sample(time.perf_counter() - started, own, neo4j, done()))
            time.sleep(0.25)
    if process.returncode:
        raise RuntimeError(f"kg {arguments[0]} failed.")
    return samples


def peaks(samples: list[Sample]) -> list[str]:
    return [f"{max(sample.own for sample in samples):.2f} GB", f"{max(sample.neo4j for sample in samples):.1f} GB"]


def _gigabytes(process: psutil.Process) -> float:
    memory = process.memory_info()
    return float(memory.rss - memory.shared) / 1e9
