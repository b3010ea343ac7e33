"""Time `make serve` in a new clone with an empty cache, up to its first answer.

Name two revisions, and the first one's time is also given as a share of the second's.
"""

import argparse
import os
import re
import signal
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import requests

ROOT = Path(__file__).parents[1]
_STARTED = re.compile(r"Starting on (http://127\.0\.0\.1:\d+)")
_LONGEST_SECONDS = 1800


def first_run(revision: str, work: Path) -> float:
    """The seconds from `make serve` to the score of a phrase."""
    clone, log = work / "clone", work / "log"
    subprocess.run(["git", "clone", "--quiet", "--no-checkout", ROOT, clone], check=True)
    commit = subprocess.check_output(["git", "rev-parse", revision], cwd=ROOT, text=True).strip()
    subprocess.run(["git", "checkout", "--quiet", commit], cwd=clone, check=True)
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


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.first_run", description=__doc__)
    parser.add_argument("revisions", nargs="*", default=["HEAD"], metavar="REVISION")
    times = []
    for revision in parser.parse_args().revisions:
        with tempfile.TemporaryDirectory(prefix="first-run-") as work:
            times.append(first_run(revision, Path(work)))
        print(f"{revision}: {times[-1]:.0f} s", flush=True)
    if len(times) == 2:
        print(f"Ratio: {times[0] / times[1]:.2f} (required <= 1, goal <= 0.5)")


if __name__ == "__main__":
    main()
