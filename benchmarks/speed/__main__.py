"""Measure speed and scale against baselines and the release. Run it on an idle machine."""

import argparse
import os
import platform
import shutil
import signal
import sys
import tempfile
import time
import traceback
from pathlib import Path

import psutil

from benchmarks.speed import builds, check, first_run, inputs, judging, queries, release, service
from benchmarks.speed.figures import Report
from benchmarks.speed.setting import Setting, parts_of

STEPS = {
    "build": builds.scaling,
    "phrases": builds.phrases,
    "cold": queries.cold,
    "http": service.over_http,
    "pyserini": builds.against_pyserini,
    "one-file": inputs.one_file,
    "many-files": inputs.many_files,
    "append": inputs.append,
    "plain": queries.against_plain,
    "word2vec": builds.against_word2vec,
    "check": check.manuals,
    "short-file": check.short_file,
    "judge": judging.against_torch,
    "cold-release": release.cold,
    "discover": release.discover,
    "first-run": first_run.against_release,
    "trec": builds.at_trec_size,
}
USUAL = [name for name in STEPS if name != "trec"]


def main() -> int:
    asked = _arguments()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    if asked.work:
        asked.work.mkdir(parents=True, exist_ok=True)
    # Always a new folder: a build that resumed an earlier one would look faster than it is.
    work = Path(tempfile.mkdtemp(prefix="speed-", dir=asked.work)).resolve()
    report = Report(asked.json, _machine(asked.threads))
    names = [name for name in STEPS if name in asked.only or ("all" in asked.only)]
    try:
        setting = Setting(
            parts=parts_of(asked.corpus, asked.parts, asked.documents, work),
            phrases=asked.gold / "farahmand2015.tsv" if asked.gold.is_dir() else asked.gold,
            work=work,
            threads=asked.threads,
            seconds=asked.seconds,
            word2vec_seconds=asked.word2vec_seconds,
            manuals=asked.manuals and asked.manuals.resolve(),
            release_indexes=(asked.release_indexes or work / "release-indexes").resolve(),
        )
        print(f"{report.machine}\nWorking in {work}", flush=True)
        setting.warm_up()
        for name in names:
            start = time.perf_counter()
            print(f"\n[{name}]", flush=True)
            try:
                STEPS[name](setting, report)
            except Exception as error:
                # The other steps' figures are still worth having.
                traceback.print_exc()
                report.fail(name, error)
            print(f"({time.perf_counter() - start:.0f} s)", flush=True)
    finally:
        if not asked.work:
            shutil.rmtree(work, ignore_errors=True)
    print(f"\n{report.table()}\n\nA figure holds if it meets what is required; a goal is optional.")
    for fault in report.faults():
        print(f"Failed or missed: {fault}")
    return 1 if report.faults() else 0


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks.speed", description=__doc__)
    add = parser.add_argument
    add("--corpus", type=Path, required=True, help="folder of equal parts, *.jsonl or *.jsonl.xz")
    add("--gold", type=Path, required=True, help="folder of farahmand2015.tsv, or a phrase list")
    add("--work", type=Path, help="keep the indexes in a new folder under this one")
    add("--manuals", type=Path, help="folder of real documents, for `check`")
    add("--release-indexes", type=Path, help="keep what the release builds here, for later runs")
    add("--only", nargs="+", choices=[*STEPS, "all"], default=USUAL, help="default: all but trec")
    add("--json", type=Path, help="write the figures here, as each becomes known")
    add("--threads", type=int, default=min(os.cpu_count() or 1, 3), help="for every contestant")
    add("--parts", type=int, help="use only this many parts")
    add("--documents", type=int, help="use only this many documents of each part")
    add(
        "--seconds",
        type=int,
        default=6,
        help="for each round of HTTP load, and for each phrase of the plain baseline",
    )
    add(
        "--word2vec-seconds",
        type=float,
        help="stop word2vec after this long; by default, once the ratio has reached its goal",
    )
    asked = parser.parse_args()
    asked.gold = asked.gold.resolve()
    if not any(asked.corpus.glob("*.jsonl*")):
        parser.error(f"{asked.corpus} is no folder of JSON Lines files")
    if not (asked.gold / "farahmand2015.tsv").is_file() and not asked.gold.is_file():
        parser.error(f"{asked.gold} is neither a folder with farahmand2015.tsv nor a file")
    return asked


def _machine(threads: int) -> str:
    memory = psutil.virtual_memory().total / 1e9
    return (
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, {memory:.0f} GB, "
        f"Python {platform.python_version()}, {threads} threads, load {psutil.getloadavg()[0]:.1f}"
    )


if __name__ == "__main__":
    sys.exit(main())
