"""Corpora on disk, and what the tests of builds compare."""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from compositionality.store import generations

ROOT = Path(__file__).parents[2]
PHRASES = ["red tape", "red car", "kicked the bucket", "rule of thumb"]


def lines(texts, first=0):
    records = ({"id": f"d{n}", "contents": text} for n, text in enumerate(texts, first))
    return "".join(json.dumps(record) + "\n" for record in records)


def write_parts(folder, texts, parts=1):
    """The texts in order, as d0, d1 and so on, over so many files."""
    folder.mkdir(parents=True, exist_ok=True)
    step = -(-len(texts) // parts)
    for first in range(0, len(texts), step):
        (folder / f"{first:04}.jsonl").write_text(lines(texts[first : first + step], first))
    return folder


def generation(index):
    return index / generations.current_name(index)


def stored_arrays(index):
    return {path.name: path.read_bytes() for path in generation(index).glob("*.npy")}


def litter(index):
    """All that a finished index should not hold."""
    return set(os.listdir(index)) - {generations.CURRENT, generations.LOCK, generation(index).name}


def mapped(folder):
    """The files under a folder that this process has mapped or open, deleted ones too."""
    process = psutil.Process()
    paths = [entry.path for entry in (*process.memory_maps(), *process.open_files())]
    return [path for path in paths if path.startswith(str(folder))]


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return outcome


def start_python(*arguments, variables=None, **options):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(ROOT), str(ROOT / "tests")])}
    return subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        env=environment | (variables or {}),
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"} | options,
    )


def run_python(*arguments, **options):
    """What a new interpreter prints."""
    with start_python(*arguments, **options) as process:
        try:
            output, errors = process.communicate(timeout=300)
        finally:
            process.kill()
    assert process.returncode == 0, errors
    return output


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def finished_parts(index):
    """Each finished part and Lucene segment of an unfinished build, with its time of writing."""
    folders = (index / generations.WORK).glob("plan-*/*part-*")
    return {
        folder.name: folder.stat().st_mtime_ns
        for folder in folders
        if re.fullmatch(r"part-\d+|lucene-part-\d+-shard-[\d-]+", folder.name)
    }
