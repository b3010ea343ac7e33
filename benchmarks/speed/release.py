"""Cold phrases and `discover` against the release, on an index that it wrote."""

import statistics
import sys
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from benchmarks.speed.figures import Report, Target
from benchmarks.speed.processes import ROOT, in_new_process, run
from benchmarks.speed.queries import PRACTICE, cold_phrases
from benchmarks.speed.setting import Setting
from compositionality import METRICS

# These run under both releases, so they use only their public names.
_TIMER = """
import gc, json, sys, time, psutil
from compositionality import Scorer
index, phrases, metrics = json.loads(sys.argv[1])
scorer = Scorer.open(index)
scorer.warm()
gc.freeze()
times = []
for phrase in phrases:
    start = time.perf_counter()
    scorer.score(phrase, metrics=metrics)
    times.append(time.perf_counter() - start)
memory = psutil.Process().memory_info()
print(json.dumps([times, memory.rss - memory.shared]))
"""
_DISCOVERY = """
import json, os, sys, tempfile, time
from compositionality import Scorer
from compositionality.discovery import discover
scorer = Scorer.open(json.loads(sys.argv[1]))
scorer.warm()
with tempfile.TemporaryDirectory() as empty:
    # The scorer has its resources by now, so this hides only the earlier searches.
    os.environ["COMPOSITIONALITY_CACHE"] = empty
    start = time.perf_counter()
    assert len(discover(scorer, top=500)) == 500
    print(time.perf_counter() - start)
"""


def cold(setting: Setting, report: Report) -> None:
    index = setting.release_index("large", setting.parts)
    phrases = in_new_process(cold_phrases, index)
    released = [name for name in METRICS if name != "literal_uses"]

    def timed(code: Path, metrics: list[str] | None) -> tuple[float, int]:
        times, memory = _answer(code, _TIMER, [str(index), phrases, metrics])
        return 1000 * statistics.median(times[PRACTICE:]), memory

    for name, metrics, target in (
        ("all metrics", None, Target(3, 1.2)),
        ("the released metrics without `score`", released, Target(1, 0.5)),
    ):
        # Taking turns evens out a machine whose speed drifts.
        rounds = [[timed(code, metrics) for code in (setting.release, ROOT)] for _ in range(3)]
        (theirs, _), (ours, memory) = np.median(rounds, axis=0)
        detail = f"{ours:.1f} ms / {theirs:.1f} ms"
        report.add(f"Cold median, {name} / the release's", ours / theirs, "x", target, detail)
        report.add(f"Own memory, {name}", memory / 1e6, "MB", Target(1000, None))


def discover(setting: Setting, report: Report) -> None:
    index = str(setting.release_index("large", setting.parts))
    theirs, ours = (_answer(code, _DISCOVERY, index) for code in (setting.release, ROOT))
    detail = f"{ours:.0f} s / {theirs:.0f} s"
    report.add("`discover --top 500` / the release's", ours / theirs, "x", Target(1.5, 0.5), detail)


def _answer(code: Path, program: str, given: object) -> Any:
    """What a program prints, when it is run with that checkout's library."""
    command = [sys.executable, "-c", program, orjson.dumps(given).decode()]
    return orjson.loads(run(command, code=code).output)
