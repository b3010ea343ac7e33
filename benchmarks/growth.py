"""How the service's processor time and memory grow with a request's size.

    python -m benchmarks.growth INDEX [--reference INDEX] [--only WORD...]

Each case is sent ten times at its usual size, and once at ten times that size. No input repeats,
so no cache answers. The run fails where a cost grows faster than the input, beyond noise.
"""

import argparse
import http.client
import itertools
import json
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from pathlib import Path
from statistics import mean
from urllib.parse import urlencode

import psutil

from benchmarks.speed.figures import Report, Target
from benchmarks.speed.processes import PRODUCT
from benchmarks.speed.service import HOST, Server, started

FACTOR = 10
GROWTH = Target(1.5 * FACTOR, None)
# A smaller cost counts as this much: clocks tick in 10 ms, and heaps grow in steps.
LEAST_MILLISECONDS, LEAST_MEGABYTES = 5, 1

Ask = tuple[str, str | None]
"""An address, and a body if it is a POST."""

IDIOM = "The permit of office {} was held up by red tape"
PLAIN = "The clerk in room {} wrote a long letter to her sister"
_numbers = itertools.count(1000)


def clauses(count: int) -> list[str]:
    """One in ten has an idiom, and it is the last of them."""
    return [(PLAIN if at % 10 else IDIOM).format(next(_numbers)) for at in range(1, count + 1)]


def phrases(count: int) -> list[str]:
    return [f"clerk {next(_numbers)}" for _ in range(count)]


def post(path: str, **body: object) -> Ask:
    return path, json.dumps(body)


def get(path: str, **query: object) -> Ask:
    return f"{path}?{urlencode(query, doseq=True)}", None


def judge(texts: list[str]) -> Ask:
    return post("/judge", uses=[{"phrase": "red tape", "text": text} for text in texts])


def upload(name: str, pattern: str) -> Callable[[int], Ask]:
    return lambda n: (f"/annotate/file?name={name}", "".join(map(pattern.format, clauses(n))))


def lines(count: int, **query: object) -> Ask:
    drawn = {"sample": count, "limit": count, "seed": next(_numbers)}
    return get("/concordance", phrase="of the", **(drawn | query))


def terms(**query: object) -> Ask:
    return get("/idioms", **({"method": "terms", "exclude": phrases(1)} | query))


CASES: dict[str, tuple[int, Callable[[int], Ask]]] = {
    "/judge, uses": (10, lambda n: judge([IDIOM.format(next(_numbers)) for _ in range(n)])),
    "/judge, sentences of a text": (300, lambda n: judge([". ".join(clauses(n))])),
    "/annotate, texts": (50, lambda n: post("/annotate", texts=clauses(n))),
    "/annotate, sentences of a text": (
        50,
        lambda n: post("/annotate", texts=[". ".join(clauses(n))]),
    ),
    "/annotate, clauses of a sentence": (
        50,
        lambda n: post("/annotate", texts=[" and ".join(clauses(n))]),
    ),
    "/annotate, texts and phrases to allow": (
        50,
        lambda n: post("/annotate", texts=clauses(n), allow=phrases(n)),
    ),
    "/annotate/file, Markdown paragraphs": (50, upload("a.md", "*So*: {}.\n\n")),
    "/annotate/file, reST paragraphs": (50, upload("a.rst", "*So*: {}.\n\n")),
    "/annotate/file, gettext messages": (50, upload("a.po", 'msgid "{}."\nmsgstr ""\n\n')),
    "/phrases, rows": (400, lambda n: ("/phrases?rows=true", "\n".join(phrases(n)))),
    "/concordance, lines of JSON": (100, lines),
    "/concordance, lines of CSV": (300, lambda n: lines(n, output="csv")),
    "/concordance, uses to sort": (1000, lambda n: lines(n, sort="left", limit=50)),
    "/concordance, uses to judge": (5, lambda n: lines(n, sort="literalness")),
    "/idioms?method=terms, rows": (100, lambda n: terms(limit=n)),
    "/idioms?method=terms, terms to exclude": (200, lambda n: terms(exclude=phrases(n))),
}


def send(server: Server, ask: Ask) -> None:
    """Waits for a search in the background to end. Any other refusal fails the run."""
    address, body = ask
    while True:
        with closing(http.client.HTTPConnection(HOST, server.port, timeout=600)) as connection:
            connection.request("GET" if body is None else "POST", address, body)
            response = connection.getresponse()
            answer = response.read()
        if response.status == 200:
            return
        if b'"discovering"' not in answer:
            raise RuntimeError(f"{address[:60]} got {response.status}: {answer[:300]!r}")
        time.sleep(1)


def cost(server: Server, ask: Ask) -> tuple[float, float]:
    """The milliseconds and the peak of added megabytes, without mapped files, of all processes."""
    root = psutil.Process(server.pid)
    processes = [root, *root.children()]

    def seconds() -> float:
        return sum(sum(process.cpu_times()[:2]) for process in processes)

    def allocated() -> int:
        return sum(m.rss - getattr(m, "shared", 0) for m in (p.memory_info() for p in processes))

    start, before = seconds(), allocated()
    with ThreadPoolExecutor(1) as pool:
        sending, peak = pool.submit(send, server, ask), before
        while wait([sending], timeout=0.005).not_done:
            peak = max(peak, allocated())
        sending.result()
    return 1000 * (seconds() - start), (max(peak, allocated()) - before) / 1e6


def measure(server: Server, name: str, report: Report) -> None:
    size, make = CASES[name]
    send(server, make(size))
    times, memories = zip(*(cost(server, make(size)) for _ in range(FACTOR)), strict=True)
    long_time, long_memory = cost(server, make(FACTOR * size))
    for what, usual, large, least, unit in (
        ("time", mean(times), long_time, LEAST_MILLISECONDS, "ms"),
        ("memory", max(memories), long_memory, LEAST_MEGABYTES, "MB"),
    ):
        detail = f"{size:,}: {usual:,.1f} {unit}; {FACTOR * size:,}: {large:,.1f} {unit}"
        report.add(f"{name}: {what}", large / max(usual, least), "times", GROWTH, detail)


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.growth", description=__doc__)
    parser.add_argument("index", type=Path)
    parser.add_argument("--reference", type=Path, help="the index that terms are compared with")
    parser.add_argument("--only", nargs="+", default=[""], help="cases with one of these words")
    asked = parser.parse_args()
    names = [name for name in CASES if any(word in name for word in asked.only)]
    if not names:
        parser.error(f"no such case; choose from: {'; '.join(CASES)}")
    serve = [*PRODUCT, "serve", "--index", asked.index.resolve()]
    if asked.reference:
        serve += ["--reference", asked.reference.resolve()]
    report = Report(None, "")
    with tempfile.TemporaryDirectory() as work, started([*serve, "--port"], Path(work)) as server:
        for name in names:
            measure(server, name, report)
    print(f"\n{report.table()}")
    return 1 if report.faults() else 0


if __name__ == "__main__":
    sys.exit(main())
