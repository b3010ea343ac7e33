"""Many clients against one server: is every answer right or 503, and does memory stay flat?

    python -m benchmarks.load --index DIR

It starts `compositionality serve` on loopback. The right answers come from the library, one
phrase after another, before the load begins.
"""

import http.client
import json
import math
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import click
import numpy as np
import psutil

from compositionality import Scorer

HOST = "127.0.0.1"
MIX = {"repeated": 50, "new": 30, "small batch": 10, "large batch": 1, "health": 9}
SIZES = {"repeated": 1, "new": 1, "small batch": 8, "large batch": 100}
FAVOURITES = 10
TOLERANCE = 1e-4
MAX_GROWTH = 0.05
# Small enough to be full early in the run, so that later growth is a leak and not the cache.
CACHE_BYTES = 2 * 2**20
PATIENCE = 600


@dataclass(frozen=True)
class Exchange:
    kind: str
    outcome: str
    """`right`, `503`, or what was wrong."""
    seconds: float


@click.command(help=__doc__)
@click.option("--index", type=click.Path(path_type=Path), required=True)
@click.option("--clients", default=64, show_default=True)
@click.option("--seconds", default=120, show_default=True)
@click.option("--phrases", default=500, show_default=True, help="How many to draw from the corpus.")
@click.option("--workers", default=1, show_default=True)
@click.option("--max-pending", default=128, show_default=True, help="Lower it to provoke 503.")
def main(
    index: Path, clients: int, seconds: int, phrases: int, workers: int, max_pending: int
) -> None:
    expected = serial_answers(index, phrases)
    flags = ["--index", index.resolve(), "--workers", workers, "--max-pending", max_pending]
    with serving(flags) as (process, port), ThreadPoolExecutor(clients) as pool:
        started = time.monotonic()
        running = [
            pool.submit(client, n, port, started + seconds, expected) for n in range(clients)
        ]
        memory: list[float] = []
        while time.monotonic() < started + seconds or len(memory) < 4:
            memory.append(private_megabytes(process))
            time.sleep(min(1, seconds / 20))
        exchanges = [exchange for future in running for exchange in future.result()]
    print(f"{clients} clients for {seconds} s, {workers} worker(s), {len(expected)} phrases\n")
    sys.exit(0 if report(exchanges, memory) else 1)


def serial_answers(index: Path, count: int) -> dict[str, Any]:
    """Pairs and triples of words from random places in the corpus, with their results."""
    scorer, chance = Scorer.open(index), random.Random(0)
    corpus = scorer.index.corpus
    starts = (chance.randrange(len(corpus) - 3) for _ in range(count))
    phrases = dict.fromkeys(corpus.spell(at, at + chance.choice((2, 2, 3))) for at in starts)
    return {phrase: asdict(scorer.score(phrase)) for phrase in phrases}


@contextmanager
def serving(flags: list[object]) -> Iterator[tuple[psutil.Process, int]]:
    fixed = ["--host", HOST, "--port", 0, "--answer-cache-bytes", CACHE_BYTES, "--api-key", ""]
    command = [sys.executable, "-m", "app", "serve", *map(str, fixed + flags)]
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "log")
        with log.open("wb") as file:
            process = subprocess.Popen(
                command, stdout=file, stderr=file, cwd=Path(__file__).parents[1]
            )
        try:
            while not (port := _answering_port(log.read_text())):
                if process.poll() is not None:
                    raise click.ClickException(f"The server did not start:\n{log.read_text()}")
                time.sleep(0.1)
            yield psutil.Process(process.pid), port
        finally:
            process.terminate()
            process.wait()


def _answering_port(log: str) -> int | None:
    if address := re.search(rf"http://{HOST}:(\d+)", log):
        port = int(address[1])
        with suppress(OSError), closing(http.client.HTTPConnection(HOST, port)) as connection:
            connection.request("GET", "/health")
            return port if connection.getresponse().status == 200 else None
    return None


def client(seed: int, port: int, end: float, expected: dict[str, Any]) -> list[Exchange]:
    """Asks without a pause until `end`. It heeds no Retry-After, as the worst clients do not."""
    chance, pool, exchanges = random.Random(seed), list(expected), []
    with closing(http.client.HTTPConnection(HOST, port, timeout=PATIENCE)) as connection:
        while time.monotonic() < end:
            (kind,) = chance.choices(list(MIX), list(MIX.values()))
            source = pool[:FAVOURITES] if kind == "repeated" else pool
            phrases = chance.choices(source, k=SIZES.get(kind, 0))
            # Trailing spaces make a body that the cache of answers has not seen.
            padding = 0 if kind == "repeated" else chance.randrange(1, 2000)
            body = json.dumps({"phrases": phrases}).encode() + b" " * padding
            started = time.monotonic()
            try:
                outcome = _ask(
                    connection, body if phrases else None, [expected[p] for p in phrases]
                )
            except (OSError, http.client.HTTPException, ValueError) as error:
                outcome = type(error).__name__
                connection.close()
            exchanges.append(Exchange(kind, outcome, time.monotonic() - started))
    return exchanges


def _ask(connection: http.client.HTTPConnection, body: bytes | None, results: list[Any]) -> str:
    connection.request(*(("POST", "/compositionality", body) if body else ("GET", "/health")))
    response = connection.getresponse()
    answer = json.loads(response.read())
    if response.status == 503 and body and response.getheader("Retry-After", "").isdigit():
        return "503"
    if response.status != 200:
        return f"status {response.status}"
    right = same(answer["results"], results) if body else answer["status"] == "ok"
    return "right" if right else "wrong answer"


def same(got: Any, wanted: Any) -> bool:
    """Equal, with numbers to within the tolerance that the project promises."""
    if got == wanted:
        return True
    match got, wanted:
        case float(), float():
            return math.isclose(got, wanted, abs_tol=TOLERANCE)
        case dict(), dict():
            return got.keys() == wanted.keys() and all(same(got[key], wanted[key]) for key in got)
        case list(), list():
            return len(got) == len(wanted) and all(map(same, got, wanted))
    return False


def private_megabytes(server: psutil.Process) -> float:
    """Resident memory without the pages of files, which the index fills as it is read."""
    usages = [process.memory_info() for process in (server, *server.children(recursive=True))]
    return sum(usage.rss - getattr(usage, "shared", 0) for usage in usages) / 1e6


def report(exchanges: list[Exchange], memory: list[float]) -> bool:
    """Prints the run's figures, and says whether it passed."""
    times = defaultdict(list)
    for exchange in exchanges:
        times[exchange.kind, exchange.outcome].append(1000 * exchange.seconds)
    print(f"{'request':<14}{'outcome':<20}{'count':>8}{'median ms':>12}{'p99 ms':>12}")
    for (kind, outcome), values in sorted(times.items()):
        median, tail = np.percentile(values, [50, 99])
        print(f"{kind:<14}{outcome:<20}{len(values):>8,}{median:>12,.1f}{tail:>12,.1f}")

    quarters = [float(np.median(part)) for part in np.array_split(memory, 4)]
    # The first quarter is left to the caches.
    growth = quarters[3] / quarters[1] - 1
    print("\nMemory by quarter of the run: " + ", ".join(f"{part:,.0f} MB" for part in quarters))
    print(f"Peak {max(memory):,.0f} MB; the last quarter against the second {growth:+.1%}")

    outcomes = Counter(exchange.outcome for exchange in exchanges)
    faults = len(exchanges) - outcomes["right"] - outcomes["503"]
    scored = any(e.outcome == "right" and e.kind != "health" for e in exchanges)
    passed = scored and not faults and growth <= MAX_GROWTH
    print(
        f"{'Passed' if passed else 'FAILED'}: {outcomes['right']:,} right, "
        f"{outcomes['503']:,} refused with 503, {faults:,} faults"
    )
    return passed


if __name__ == "__main__":
    main()
