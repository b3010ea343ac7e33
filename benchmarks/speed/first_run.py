"""The time of `make serve` in a new clone with an empty cache, up to its first answer."""

import os
import re
import signal
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import requests

from benchmarks.speed.figures import Report, Target
from benchmarks.speed.processes import check_out
from benchmarks.speed.setting import RELEASE, Setting

_STARTED = re.compile(r"Starting on (http://127\.0\.0\.1:\d+)")
_LONGEST_SECONDS = 1800


def against_release(setting: Setting, report: Report) -> None:
    times = []
    for revision in ("HEAD", RELEASE):
        with tempfile.TemporaryDirectory(dir=setting.work) as work:
            times.append(_first_run(revision, Path(work)))
    ours, theirs = times
    detail = f"{ours:.0f} s / {theirs:.0f} s"
    report.add("The first `make serve` / the release's", ours / theirs, "x", Target(1, 0.5), detail)


def _first_run(revision: str, work: Path) -> float:
    """The seconds from `make serve` to the score of a phrase."""
    clone, log = check_out(revision, work / "clone"), work / "log"
    caches = (
        "COMPOSITIONALITY_CACHE",
        "HF_HUB_CACHE",
        "NLTK_DATA",
        "PIP_CACHE_DIR",
        "UV_CACHE_DIR",
    )
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    variables |= {name: str(work / name.lower()) for name in caches}
    start = time.perf_counter()
    with log.open("wb") as output:
        server = subprocess.Popen(
            ["make", "serve", "ARGS=--port 0"],
            cwd=clone,
            env=variables,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        while not _answers(log):
            if server.poll() is not None or time.perf_counter() - start > _LONGEST_SECONDS:
                raise RuntimeError(f"{revision} gave no answer:\n{log.read_text()[-3000:]}")
            time.sleep(0.2)
        return time.perf_counter() - start
    finally:
        with suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGKILL)
        server.wait()


def _answers(log: Path) -> bool:
    if started := _STARTED.search(log.read_text(errors="replace")):
        with suppress(requests.ConnectionError, requests.Timeout), requests.Session() as session:
            session.trust_env = False
            url = f"{started[1]}/compositionality"
            return session.post(url, json={"phrases": ["red tape"]}, timeout=60).ok
    return False
