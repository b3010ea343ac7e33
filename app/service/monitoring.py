"""Request logs and Prometheus metrics."""

import logging
import os
import sys
import time
from collections.abc import Collection
from functools import cache, partial
from pathlib import Path

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
    multiprocess,
)
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from compositionality.errors import CompositionalityError

log = logging.getLogger("compositionality.service")
request_log = logging.getLogger("compositionality.service.requests")

_REGISTRY = CollectorRegistry()
ProcessCollector(registry=_REGISTRY)
_counter = partial(Counter, namespace="compositionality", registry=_REGISTRY)
_gauge = partial(
    Gauge, namespace="compositionality", registry=_REGISTRY, multiprocess_mode="livesum"
)

REQUESTS = _counter("requests", "Requests answered.", ["method", "route", "status"])
SECONDS = Histogram(
    "compositionality_request_seconds",
    "Time from a request's first byte to its answer's last.",
    ["route"],
    buckets=(0.001, 0.005, 0.01, 0.025, 0.05, 0.15, 0.5, 1, 5, 30, 120),
    registry=_REGISTRY,
)
PHRASES = _counter("phrases_scored", "Phrases scored, cached answers aside.")
CHARACTERS = _counter("characters_annotated", "Characters of text annotated.")
USES = _counter("uses_judged", "Uses judged on request.")
CACHE_HITS = _counter("cache_hits", "Requests answered from the cache.")
RELOADS = _counter("index_reloads", "Swaps of a worker to a rebuilt index.")
CACHE_BYTES = _gauge("cache_bytes", "Memory held by cached answers.")
PENDING = _gauge("pending_requests", "Requests that are waiting or at work.", ["queue"])

_METHODS = frozenset({"GET", "HEAD", "POST", "OPTIONS"})


def exposition() -> bytes:
    """The metrics as Prometheus reads them: those of all workers, whichever one is asked."""
    folder = os.environ.get("PROMETHEUS_MULTIPROC_DIR")
    if not folder:
        return generate_latest(_REGISTRY)
    import psutil

    # A worker that was killed could not take its gauges out of the sums itself.
    for path in Path(folder).glob("gauge_livesum_*.db"):
        if not psutil.pid_exists(pid := int(path.stem.rpartition("_")[2])):
            path.unlink(missing_ok=True)
            log.info("Worker %d has gone", pid)
    registry = CollectorRegistry()
    multiprocess.MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return generate_latest(registry)


def start_logging() -> None:
    """Logs to stderr, unless whoever runs the service has set logging up."""
    if not log.hasHandlers():
        handler = logging.StreamHandler()
        handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%dT%H:%M:%S%z"))
        log.addHandler(handler)
        log.setLevel(logging.INFO)
        log.propagate = False


def route_path(scope: Scope) -> str:
    """The path without the prefix under which a proxy serves us."""
    path: str = scope["path"]
    return path.removeprefix(scope.get("root_path", ""))


@cache
def _instruments(method: str, route: str, status: int) -> tuple[Counter, Histogram]:
    return REQUESTS.labels(method, route, status), SECONDS.labels(route)


class Monitor:
    """Counts, times and logs every request, the refused ones too."""

    def __init__(self, app: ASGIApp, routes: Collection[str], log_requests: bool) -> None:
        self._app = app
        self._routes = routes
        self._log_requests = log_requests

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, _without_traceback(send))
            return
        started = time.perf_counter()
        path = route_path(scope)
        status, size = 500, 0

        async def watch(message: Message) -> None:
            nonlocal status, size
            status = message.get("status", status)
            size += len(message.get("body", b""))
            await send(message)

        try:
            await self._app(scope, receive, watch)
        finally:
            seconds = time.perf_counter() - started
            # Labels come from closed sets, or a client could grow the metrics without end.
            requests, durations = _instruments(
                scope["method"] if scope["method"] in _METHODS else "other",
                path if path in self._routes else "other",
                status,
            )
            requests.inc()
            durations.observe(seconds)
            if self._log_requests:
                # Neither query nor body: they hold users' text. `ascii` keeps the path on one line.
                client = (scope.get("client") or "-")[0]
                line = f"{client} {scope['method']} {ascii(path[:200])[1:-1]} {status}"
                request_log.info("%s %dB %.1fms", line, size, seconds * 1000)


def _without_traceback(send: Send) -> Send:
    """Reports a start that failed for a cause the user can mend in that cause's own words."""

    async def report(message: Message) -> None:
        error = sys.exception()
        if message["type"] == "lifespan.startup.failed" and isinstance(
            error, CompositionalityError
        ):
            message = {**message, "message": str(error)}
        await send(message)

    return report
