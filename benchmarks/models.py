"""What the models cost: phrases and `discover` against a release, and `judge` against torch.

Run it on an idle machine, with torch and transformers installed.
"""

import os
import random
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import click
import numpy as np
import orjson
import psutil

from benchmarks.speed.figures import Report, Target
from benchmarks.speed.queries import PRACTICE, cold_phrases
from compositionality import METRICS, Annotator, Use, resources
from training.uses import labelled

ROOT = Path(__file__).parents[1]
STEPS = ("cold", "discover", "judge")
USES = 1000
_BATCH = 32
# These run under both releases, so they use only their public names.
_TIMER = """
import gc, json, sys, time, psutil
from compositionality import Scorer
index, phrases, metrics = json.load(sys.stdin)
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
scorer = Scorer.open(json.load(sys.stdin))
scorer.warm()
with tempfile.TemporaryDirectory() as empty:
    # The scorer has its resources by now, so this hides only the earlier searches.
    os.environ["COMPOSITIONALITY_CACHE"] = empty
    start = time.perf_counter()
    assert len(discover(scorer, top=500)) == 500
    print(time.perf_counter() - start)
"""


def _answer(code: Path, program: str, given: object) -> Any:
    """What a program prints, when it is run with that checkout's library."""
    ended = subprocess.run(
        [sys.executable, "-c", program],
        input=orjson.dumps(given),
        cwd=code,
        env=os.environ | {"PYTHONPATH": str(code.resolve())},
        stdout=subprocess.PIPE,
        check=True,
    )
    return orjson.loads(ended.stdout)


def cold(
    code: Path, index: Path, phrases: list[str], metrics: list[str] | None
) -> tuple[float, int]:
    """The median in milliseconds, and the process's own memory."""
    times, memory = _answer(code, _TIMER, [str(index.resolve()), phrases, metrics])
    return 1000 * statistics.median(times[PRACTICE:]), memory


def against_release(report: Report, release: Path, index: Path) -> None:
    phrases, released = cold_phrases(index), [name for name in METRICS if name != "literal_uses"]
    for name, metrics, target in (
        ("all metrics", None, Target(3, 1.2)),
        ("the released metrics without `score`", released, Target(1, 0.5)),
    ):
        # Taking turns evens out a machine whose speed drifts.
        rounds = [
            [cold(code, index, phrases, metrics) for code in (release, ROOT)] for _ in range(3)
        ]
        (theirs, _), (ours, memory) = np.median(rounds, axis=0)
        detail = f"{ours:.1f} ms / {theirs:.1f} ms"
        report.add(f"Cold median, {name} / the release's", ours / theirs, "x", target, detail)
        report.add(f"Own memory, {name}", memory / 1e6, "MB", Target(1000, None))


def discovery_against_release(report: Report, release: Path, index: Path) -> None:
    theirs, ours = (_answer(code, _DISCOVERY, str(index.resolve())) for code in (release, ROOT))
    detail = f"{ours:.0f} s / {theirs:.0f} s"
    report.add("`discover --top 500` / the release's", ours / theirs, "x", Target(1.5, 0.5), detail)


def against_torch(report: Report, gold: Path) -> None:
    """Torch is given its best case: batches of like length, and no matching or head."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    uses = random.Random(0).sample(labelled.public(gold, "magpie", "dev"), USES)
    annotator = Annotator.open()
    annotator.warm()
    start = time.perf_counter()
    annotator.judge_all(Use(use.phrase, use.text, *use.offsets or ()) for use in uses)
    ours = time.perf_counter() - start

    name = resources.USE_ENCODER.repository
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)
    texts = sorted((use.text for use in uses), key=len)
    start = time.perf_counter()
    with torch.inference_mode():
        for at in range(0, len(texts), _BATCH):
            batch = texts[at : at + _BATCH]
            model(**tokenizer(batch, padding=True, truncation=True, return_tensors="pt"))
    theirs = time.perf_counter() - start
    detail = f"{theirs:.1f} s / {ours:.1f} s"
    target = Target(2, 5, higher_is_better=True)
    report.add(f"{USES:,} uses: torch / `judge`", theirs / ours, "x", target, detail)


@click.command(help=__doc__)
@click.option("--release", type=click.Path(exists=True, path_type=Path), help="Its checkout.")
@click.option("--index", type=click.Path(exists=True, path_type=Path), help="One that it wrote.")
@click.option("--gold", type=click.Path(exists=True, path_type=Path), help="To time `judge`.")
@click.option("--only", type=click.Choice(STEPS), multiple=True, default=STEPS)
def main(release: Path | None, index: Path | None, gold: Path | None, only: list[str]) -> None:
    report = Report(None, f"{os.cpu_count()} cores, load {psutil.getloadavg()[0]:.1f}")
    if release and index and "cold" in only:
        against_release(report, release, index)
    if release and index and "discover" in only:
        discovery_against_release(report, release, index)
    if gold and "judge" in only:
        against_torch(report, gold)
    if not report.figures:
        raise click.UsageError("Give --release and --index, or --gold, or all three.")
    sys.exit(bool(report.faults()))


if __name__ == "__main__":
    main()
