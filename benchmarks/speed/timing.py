"""One job through the command line, Python and HTTP, beside its baseline."""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from typing import Any, NamedTuple

import requests

from benchmarks.harness import kg, served, timed
from kgservice import KG

Input = Sequence[Any]
Rows = Iterator[Sequence[str]]

PROCESSES = 3  # For how many of the inputs a command is started.


class Baseline(NamedTuple):
    label: str
    module: str
    arguments: Sequence[object] = ()


class Measured(NamedTuple):
    start: float
    each: float
    answers: list[Any]


@dataclass(frozen=True)
class Feature:
    """How each interface is given an input. A request is a route with its query, or with its body."""

    command: Callable[..., Sequence[object]]
    call: Callable[..., object]
    request: Callable[..., tuple[str, dict[str, Any]]]
    verb: str = "GET"
    graph: bool = True

    def row(
        self, job: str, warming: Input, inputs: Sequence[Input], baseline: tuple[str, Measured] | None
    ) -> list[str]:
        """Commands are whole processes. The other two have answered `warming`, and none has seen the inputs."""
        options = [] if self.graph else ["--no-graph"]
        kg(*self.command(*warming), *options)
        command = median(timed(kg, *self.command(*given), *options)[0] for given in inputs[:PROCESSES])
        api = KG(graph=self.graph)
        python = _once_loaded(lambda *given: self.call(api, *given), warming, inputs)
        with served(*options) as url, requests.Session() as session:
            http = _once_loaded(lambda *given: self._ask(session, url, given), warming, inputs)
        if baseline is None:
            return [job, *map(duration, (command, python, http)), ""]
        label, (start, each, _) = baseline
        theirs = f"{label}: {duration(start + each)}; once loaded, {duration(each)}"
        return [job, beside(command, start + each), beside(python, each), beside(http, each), theirs]

    def _ask(self, session: requests.Session, url: str, given: Input) -> None:
        route, content = self.request(*given)
        place = "params" if self.verb == "GET" else "json"
        session.request(self.verb, url + route, **{place: content}).raise_for_status()


def _once_loaded(job: Callable[..., object], warming: Input, inputs: Sequence[Input]) -> float:
    job(*warming)
    return median(timed(job, *given)[0] for given in inputs)


def measure(baseline: Baseline, inputs: Sequence[Input]) -> tuple[str, Measured]:
    order, started = json.dumps([baseline.module, baseline.arguments, inputs]), time.time()
    done = subprocess.run([sys.executable, "-m", "benchmarks.baselines"], input=order, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{baseline.label} failed: {done.stderr}")
    times, answers = json.loads(done.stdout)
    return baseline.label, Measured(times[0] - started, median(b - a for a, b in pairwise(times)), answers)


def duration(seconds: float) -> str:
    value, unit = (seconds, "s") if seconds >= 0.1 else (1000 * seconds, "ms")
    return f"{_figure(value)} {unit}"


def beside(ours: float, theirs: float) -> str:
    return f"{duration(ours)} (**{_figure(theirs / ours)}\N{MULTIPLICATION SIGN}**)"


def _figure(value: float) -> str:
    return f"{value:,.{(value < 10) + (value < 1)}f}"
