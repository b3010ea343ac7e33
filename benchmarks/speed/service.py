"""The service on loopback: its start, its throughput, and the memory of a second worker."""

import asyncio
import http.client
import json
import re
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import psutil

from benchmarks.speed.figures import Report, Target
from benchmarks.speed.processes import PRODUCT, ROOT, environment, run
from benchmarks.speed.setting import Setting
from compositionality.tables import read_phrases

HOST, PATH = "127.0.0.1", "/compositionality"
QUESTION = '{"phrase": "red tape"}'
CONNECTIONS = 16
ROUNDS = 3
_START_SECONDS = 120


@dataclass(frozen=True)
class Server:
    pid: int
    port: int
    first_answer: bytes
    seconds_to_answer: float


def over_http(setting: Setting, report: Report) -> None:
    built, body = setting.large, setting.work / "body.json"
    # Neither side logs its requests.
    serve = [*PRODUCT, "serve", "--index", built.index, "--no-request-log", "--port"]
    # The first server of an installation compiles kernels that no other step has used.
    with started(serve, setting.work):
        pass
    with started(serve, setting.work) as ours:
        name = f"Start of `serve` to its first answer, {built.label}"
        report.add(name, ours.seconds_to_answer, "s", Target(None, 5))
        body.write_bytes(ours.first_answer)
        bare = [sys.executable, "-m", "benchmarks.speed.constant", body]
        with started(bare, setting.work) as constant:
            seconds = max(setting.seconds // 2, 1)
            rounds = [
                [_throughput(server.port, seconds, setting.work) for server in (ours, constant)]
                for _ in range(ROUNDS)
            ]
        own, theirs = (median(side) for side in zip(*rounds, strict=True))
        report.add(
            "Repeated phrase over HTTP / a constant FastAPI route",
            100 * own / theirs,
            "%",
            Target(50, 80, higher_is_better=True),
            f"{own:,.0f} / {theirs:,.0f} requests a second, {CONNECTIONS} connections, by "
            + ("wrk" if shutil.which("wrk") else "asyncio"),
        )
        with started(serve, setting.work) as second:
            batch = json.dumps({"phrases": read_phrases(setting.phrases)[:50]})
            for server in (ours, second):
                _ask(server.port, batch)
            _shared_pages(second.pid, built.index, report)


def _shared_pages(pid: int, index: Path, report: Report) -> None:
    process = psutil.Process(pid)
    maps = [area for area in process.memory_maps() if area.path.startswith(str(index))]
    resident = sum(area.rss for area in maps)
    report.add(
        "A second worker's index pages that it shares with the first",
        100 * sum(area.shared_clean + area.shared_dirty for area in maps) / resident,
        "%",
        detail=f"of {resident / 1e6:,.0f} MB resident after the same 50 phrases; "
        f"it adds {process.memory_full_info().uss / 1e6:,.0f} MB of its own",
    )


@contextmanager
def started(command: Sequence[object], work: Path) -> Iterator[Server]:
    """Start a server whose command ends in its port, and ask until it answers."""
    with socket.create_server((HOST, 0)) as free:
        port = free.getsockname()[1]
    log = work / f"server-{port}.log"
    with log.open("wb") as file:
        start = time.perf_counter()
        words = [*map(str, command), str(port)]
        process = subprocess.Popen(words, stdout=file, stderr=file, cwd=ROOT, env=environment())
    try:
        while True:
            try:
                answer = _ask(port, QUESTION)
                break
            except ConnectionError:
                if process.poll() is not None or time.perf_counter() > start + _START_SECONDS:
                    raise RuntimeError(f"The server did not start:\n{log.read_text()}") from None
                time.sleep(0.02)
        yield Server(process.pid, port, answer, time.perf_counter() - start)
    finally:
        process.terminate()
        try:
            process.wait(10)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


def _ask(port: int, question: str) -> bytes:
    connection = http.client.HTTPConnection(HOST, port, timeout=_START_SECONDS)
    try:
        connection.request("POST", PATH, question, {"Content-Type": "application/json"})
        response = connection.getresponse()
        body = response.read()
    finally:
        connection.close()
    if response.status != 200:
        raise RuntimeError(f"The server answered {response.status}: {body[:300]!r}")
    return body


def _throughput(port: int, seconds: int, work: Path) -> float:
    """Requests a second. Any answer but 200 fails the step, as a refusal is quick."""
    if not shutil.which("wrk"):
        return asyncio.run(_own_load(port, seconds))
    script = work / "post.lua"
    script.write_text(
        f"wrk.method = 'POST'\nwrk.body = '{QUESTION}'\n"
        "wrk.headers['Content-Type'] = 'application/json'\n"
    )
    options = ["-t1", f"-c{CONNECTIONS}", f"-d{seconds}s", "-s", script]
    said = run(["wrk", *options, f"http://{HOST}:{port}{PATH}"]).output.decode()
    rate = re.search(r"Requests/sec:\s*([\d.]+)", said)
    if rate is None or "Non-2xx" in said:
        raise RuntimeError(f"Not every request was answered:\n{said}")
    return float(rate[1])


async def _own_load(port: int, seconds: int) -> float:
    request = (
        f"POST {PATH} HTTP/1.1\r\nHost: {HOST}:{port}\r\nContent-Type: application/json\r\n"
        f"Content-Length: {len(QUESTION)}\r\n\r\n{QUESTION}"
    ).encode()

    async def client() -> int:
        reader, writer = await asyncio.open_connection(HOST, port)
        answers = 0
        while time.perf_counter() < start + seconds:
            writer.write(request)
            head = await reader.readuntil(b"\r\n\r\n")
            length = re.search(rb"(?i)content-length: (\d+)", head)
            if length is None or not head.startswith(b"HTTP/1.1 200"):
                raise RuntimeError(f"The server answered {head!r}")
            await reader.readexactly(int(length[1]))
            answers += 1
        writer.close()
        return answers

    start = time.perf_counter()
    answers = await asyncio.gather(*(client() for _ in range(CONNECTIONS)))
    return sum(answers) / (time.perf_counter() - start)
