"""Counts and times, in Prometheus's format."""

import time

from prometheus_client import CollectorRegistry, Gauge, Histogram, ProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send


class Metrics:
    def __init__(self) -> None:
        self.registry = own = CollectorRegistry()
        ProcessCollector(registry=own)
        self.seconds = Histogram("kg_request_seconds", "Time to answer", ["route", "status"], registry=own)
        self.open = Gauge("kg_requests_open", "Requests that are waiting or being answered", registry=own)
        self.batches = Histogram("kg_batch_pairs", "Pairs in a batch", buckets=(1, 2, 4, 8, 16, 32, 48), registry=own)


class Timing:
    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app = app
        self._metrics = metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started = time.perf_counter()

        async def timed(message: Message) -> None:
            if message["type"] == "http.response.start":
                route = getattr(scope.get("route"), "path", "other")  # Its pattern: a label for each term has no end.
                self._metrics.seconds.labels(route, message["status"]).observe(time.perf_counter() - started)
            await send(message)

        with self._metrics.open.track_inprogress():
            return await self._app(scope, receive, timed)
