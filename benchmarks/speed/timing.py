"""One job through the command line, Python and HTTP, beside its baseline."""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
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
    label: str
    whole: list[float]  # For each input, with the start of the process.
    loaded: list[float]
    answers: list[Any]


@dataclass(frozen=True)
class Feature:
    """How each interface is given an input. A request is a route with its query, or with its body."""

    command: Callable[..., Sequence[object]]
    call: Callable[..., object]
    request: Callable[..., tuple[str, dict[str, Any]]]
    verb: str = "GET"
    graph: bool = True

    def row(self, job: str, warming: Input, inputs: Sequence[Input], baseline: Measured | None) -> list[str]:
        """Commands are whole processes. The other two have answered `warming`, and none has seen the inputs."""
        options = [] if self.graph else ["--no-graph"]
        kg(*self.command(*warming), *options)
        command = [timed(kg, *self.command(*given), *options)[0] for given in inputs[:PROCESSES]]
        python = _once_loaded(partial(self.call, KG(graph=self.graph)), warming, inputs)
        with served(*options) as url, requests.Session() as session:
            http = _once_loaded(lambda *given: self._ask(session, url, given), warming, inputs)
        if baseline is None:
            return [job, *(duration(median(times)) for times in (command, python, http)), ""]
        label, whole, loaded = baseline.label, baseline.whole, baseline.loaded
        theirs = f"{label}: {duration(median(whole))}; once loaded, {duration(median(loaded))}"
        return [job, beside(command, whole), beside(python, loaded), beside(http, loaded), theirs]

    def _ask(self, session: requests.Session, url: str, given: Input) -> None:
        route, content = self.request(*given)
        place = "params" if self.verb == "GET" else "json"
        session.request(self.verb, url + route, **{place: content}).raise_for_status()


def _once_loaded(job: Callable[..., object], warming: Input, inputs: Sequence[Input]) -> list[float]:
    job(*warming)
    return [timed(job, *given)[0] for given in inputs]


def measure(baseline: Baseline, inputs: Sequence[Input]) -> Measured:
    """The first input warms it, and is not counted."""
    order, started = json.dumps([baseline.module, baseline.arguments, inputs]), time.time()
    done = subprocess.run([sys.executable, "-m", "benchmarks.baselines"], input=order, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{baseline.label} failed: {done.stderr}")
    times, answers = json.loads(done.stdout)
    loaded = [after - before for before, after in pairwise(times[1:])]
    return Measured(baseline.label, [times[0] - started + seconds for seconds in loaded], loaded, answers[1:])


def duration(seconds: float) -> str:
    value, unit = (seconds, "s") if seconds >= 0.1 else (1000 * seconds, "ms")
    return f"{_figure(value)} {unit}"


def beside(ours: Sequence[float], theirs: Sequence[float]) -> str:
    """Our median, and the ratio on the inputs that both had."""
    shared = min(len(ours), len(theirs))
    ratio = median(theirs[:shared]) / median(ours[:shared])
    return f"{duration(median(ours))} (**{_figure(ratio)}\N{MULTIPLICATION SIGN}**)"


def _figure(value: float) -> str:
    return f"{value:,.{(value < 10) + (value < 1)}f}"
