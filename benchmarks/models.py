"""What the models cost: cold phrases against an earlier release, and `judge` against torch.

Run it on an idle machine, with torch and transformers installed.
"""

import os
import random
import statistics
import subprocess
import sys
import time
from pathlib import Path

import click
import orjson
import psutil

from benchmarks.speed.figures import Report, Target
from benchmarks.speed.queries import PRACTICE, cold_phrases
from compositionality import METRICS, Annotator, Use, resources
from training.uses import labelled

USES = 1000
_BATCH = 32
# It runs under both releases, so it uses only their public names.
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


def cold(
    code: Path, index: Path, phrases: list[str], metrics: list[str] | None
) -> tuple[float, int]:
    """The median in milliseconds, and the process's own memory."""
    ended = subprocess.run(
        [sys.executable, "-c", _TIMER],
        input=orjson.dumps([str(index.resolve()), phrases, metrics]),
        cwd=code,
        env=os.environ | {"PYTHONPATH": str(code.resolve())},
        stdout=subprocess.PIPE,
        check=True,
    )
    times, memory = orjson.loads(ended.stdout)
    return 1000 * statistics.median(times[PRACTICE:]), memory


def against_release(report: Report, release: Path, index: Path) -> None:
    phrases, released = cold_phrases(index), [name for name in METRICS if name != "literal_uses"]
    for name, metrics, target in (
        ("all metrics", None, Target(3, 1.2)),
        ("the released metrics without `score`", released, Target(1, 0.5)),
    ):
        theirs, _ = cold(release, index, phrases, metrics)
        ours, memory = cold(Path(__file__).parents[1], index, phrases, metrics)
        detail = f"{ours:.1f} ms / {theirs:.1f} ms"
        report.add(f"Cold median, {name} / the release's", ours / theirs, "x", target, detail)
        report.add(f"Own memory, {name}", memory / 1e6, "MB", Target(1000, None))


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
def main(release: Path | None, index: Path | None, gold: Path | None) -> None:
    report = Report(None, f"{os.cpu_count()} cores, load {psutil.getloadavg()[0]:.1f}")
    if release and index:
        against_release(report, release, index)
    if gold:
        against_torch(report, gold)
    if not report.figures:
        raise click.UsageError("Give --release and --index, or --gold, or all three.")
    sys.exit(bool(report.faults()))


if __name__ == "__main__":
    main()
