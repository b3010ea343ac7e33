"""Runs each contestant in a process of its own, and measures the whole tree of it."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import psutil

_R = TypeVar("_R")

ROOT = Path(__file__).parents[2]
PRODUCT = (sys.executable, "-m", "app")
_SAMPLE_SECONDS = 0.25


@dataclass
class Run:
    seconds: float = 0
    finished: bool = True
    output: bytes = b""
    resident: int = 0
    """The peak of the processes' summed resident memory, mapped files included."""
    allocated: int = 0
    """The same without mapped files, which the system can drop."""
    disk: int = 0
    """The watched folder's peak size."""


def environment() -> dict[str, str]:
    """Without the variables that would change the product's settings."""
    kept = ("COMPOSITIONALITY_CACHE", "COMPOSITIONALITY_ENCODER")
    return {
        name: value
        for name, value in os.environ.items()
        if name in kept or not name.startswith("COMPOSITIONALITY_")
    }


def run(
    command: Sequence[object],
    *,
    limit: float | None = None,
    watched: Path | None = None,
    code: Path = ROOT,
    **variables: str,
) -> Run:
    """Run a command to its end, or for `limit` seconds, with the checkout `code`."""
    measured, ended = Run(), threading.Event()
    words = [str(word) for word in command]
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        env = environment() | {"PYTHONPATH": str(code), **variables}
        process = subprocess.Popen(words, stdout=output, stderr=errors, cwd=code, env=env)
        sampler = threading.Thread(target=_sample, args=(process.pid, watched, measured, ended))
        sampler.start()
        try:
            process.wait(limit)
        except subprocess.TimeoutExpired:
            measured.finished = False
        finally:
            measured.seconds = time.perf_counter() - start
            process.kill()
            process.wait()
            ended.set()
            sampler.join()
        output.seek(0)
        errors.seek(0)
        measured.output = output.read()
        if measured.finished and process.returncode:
            said = (measured.output[-1000:] + errors.read()[-3000:]).decode(errors="replace")
            raise RuntimeError(f"{' '.join(words[:4])} ended with {process.returncode}:\n{said}")
    return measured


def check_out(revision: str, folder: Path) -> Path:
    """A new clone of this repository, at a revision."""
    commit = subprocess.check_output(["git", "rev-parse", revision], cwd=ROOT, text=True).strip()
    subprocess.run(["git", "clone", "--quiet", "--no-checkout", ROOT, folder], check=True)
    subprocess.run(["git", "checkout", "--quiet", commit], cwd=folder, check=True)
    return folder


def in_new_process(function: Callable[..., _R], *arguments: Any) -> _R:
    """A new interpreter has empty caches, and keeps Java out of this one."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def _sample(pid: int, watched: Path | None, peaks: Run, ended: threading.Event) -> None:
    rounds = 0
    while not ended.wait(_SAMPLE_SECONDS):
        with suppress(psutil.Error):
            root = psutil.Process(pid)
            memory = [p.memory_info() for p in (root, *root.children(recursive=True))]
            resident = sum(m.rss for m in memory)
            mapped = sum(getattr(m, "shared", 0) for m in memory)
            peaks.resident = max(peaks.resident, resident)
            peaks.allocated = max(peaks.allocated, resident - mapped)
        if watched and rounds % 8 == 0:
            with suppress(OSError):
                files = (Path(top, name) for top, _, names in os.walk(watched) for name in names)
                peaks.disk = max(peaks.disk, sum(file.stat().st_size for file in files))
        rounds += 1
