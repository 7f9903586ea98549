"""Callers on many threads share the models' batches."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from threading import Lock

from kgservice.engine import Engine
from kgservice.methods.options import Options
from kgservice.records import Pair, Result, Run
from kgservice.runs.enrichment import BATCH_SIZE

# Those who have just had their answers tend to ask again. After a shared batch, the next waits this long for them.
LINGER_SECONDS = 0.05


@dataclass(eq=False)
class _Request:
    engine: Engine
    options: Options
    run: Run
    pairs: Sequence[Pair]
    results: Future[list[Result]] = field(default_factory=Future)


class Batcher:
    def __init__(self) -> None:
        self.on_batch: Callable[[int], None] = lambda size: None
        self._worker = ThreadPoolExecutor(1, "kg-models")
        self._lock = Lock()
        self._waiting: list[_Request] = []
        self._was_shared = False

    def answer(self, engine: Engine, pairs: Sequence[Pair], options: Options, run: Run) -> list[Result]:
        """Takes one batch at most, so that a long list cannot keep others waiting."""
        request = _Request(engine, options, run, pairs)
        with self._lock:
            self._waiting.append(request)
        self._worker.submit(self._serve)
        return request.results.result()

    def _serve(self) -> None:
        if not self._waiting:  # An earlier batch has taken this request along.
            return
        if self._was_shared:
            time.sleep(LINGER_SECONDS)
        first, *_ = batch = self._take()
        pairs = [pair for request in batch for pair in request.pairs]
        try:
            results = iter(first.engine.answer(pairs, first.options, first.run))
        except BaseException as error:
            for request in batch:
                request.results.set_exception(error)
        else:
            self.on_batch(len(pairs))
            for request in batch:
                request.results.set_result([replace(next(results), run=request.run) for _ in request.pairs])
        self._was_shared = len(batch) + len(self._waiting) > 1

    def _take(self) -> list[_Request]:
        """The oldest request, and as many like it as fit."""
        with self._lock:
            batch = [first := self._waiting.pop(0)]
            for request in list(self._waiting):
                fits = sum(len(one.pairs) for one in (*batch, request)) <= BATCH_SIZE
                if fits and (request.engine, request.options) == (first.engine, first.options):
                    batch.append(request)
                    self._waiting.remove(request)
            return batch
