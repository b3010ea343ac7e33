"""The time, memory and disk of builds, against a smaller corpus, pyserini and word2vec."""

import json
import shutil
import sys
from itertools import cycle, islice
from pathlib import Path

from benchmarks.speed.figures import Report, Target
from benchmarks.speed.processes import run
from benchmarks.speed.setting import Built, Setting, texts

TREC_TIMES = 2.5
WORD2VEC_GOAL = 4
_WORD2VEC = "import sys; from benchmarks.speed.builds import train; train(*sys.argv[1:])"


def scaling(setting: Setting, report: Report) -> None:
    small, large = setting.small, setting.large
    report.add(
        f"Build time at {large.label} / at {small.label}",
        large.run.seconds / small.run.seconds,
        "x",
        Target(11, None),
        f"{large.run.seconds:.1f} s / {small.run.seconds:.1f} s",
    )
    _footprint(large, setting.text_bytes(setting.parts), report)


def at_trec_size(setting: Setting, report: Report) -> None:
    repeated = list(islice(cycle(setting.parts), round(TREC_TIMES * len(setting.parts))))
    folder = setting.work / "repeated"
    folder.mkdir()
    for number, part in enumerate(repeated):
        shutil.copyfile(part, folder / f"{number:04}-{part.name}")
    built = setting.build("trec", [folder], "--keep-duplicates")
    detail = f"{built.documents:,} documents"
    report.add(f"Build time at {built.label}", built.run.seconds, "s", detail=detail)
    _footprint(built, setting.text_bytes(repeated), report)


def _footprint(built: Built, text_bytes: int, report: Report) -> None:
    report.add(
        f"Peak memory of the build at {built.label}",
        built.run.resident / 1e9,
        "GB",
        Target(None, 3),
        f"resident, all processes; {built.run.allocated / 1e9:.2f} GB without mapped files",
    )
    report.add(
        f"Index size / text size at {built.label}",
        built.bytes / text_bytes,
        "x",
        Target(None, 3),
        f"{built.bytes / 1e6:,.0f} MB / {text_bytes / 1e6:,.0f} MB",
    )
    peak = max(built.run.disk, built.bytes)
    detail = f"{peak / text_bytes:.1f} times the text"
    report.add(f"Peak disk of the build at {built.label}", peak / 1e9, "GB", detail=detail)


def phrases(setting: Setting, report: Report) -> None:
    results = json.loads(setting.scored.output)["results"]
    report.add(
        f"{len(results):,} phrases, all metrics, at {setting.large.label}",
        setting.scored.seconds,
        "s",
        Target(None, 20),
        f"the whole `score --file` command; {sum(not r['error'] for r in results):,} answered",
    )


def against_pyserini(setting: Setting, report: Report) -> None:
    ours, stock = setting.large, setting.stock
    report.add(
        f"Full build / stock pyserini indexing, {ours.label}",
        ours.run.seconds / stock.run.seconds,
        "x",
        Target(1.7, 1.2),
        f"{ours.run.seconds:.1f} s / {stock.run.seconds:.1f} s; "
        f"pyserini: {stock.run.resident / 1e9:.1f} GB resident, {stock.bytes / 1e6:,.0f} MB index",
    )


def against_word2vec(setting: Setting, report: Report) -> None:
    build, score = setting.large.run.seconds, setting.scored.seconds
    limit = setting.word2vec_seconds or WORD2VEC_GOAL * (build + score)
    scratch = setting.work / "word2vec"
    scratch.mkdir()
    print(f"  training word2vec for at most {limit:.0f} s", flush=True)
    command = [sys.executable, "-c", _WORD2VEC, setting.threads, setting.phrases, *setting.parts]
    try:
        theirs = run(command, limit=limit, TMPDIR=str(scratch))
    finally:
        shutil.rmtree(scratch)
    ending = f"scored {int(theirs.output):,} phrases" if theirs.finished else "was stopped"
    report.add(
        f"Raw corpus to scores: word2vec / ours, {setting.large.label}",
        theirs.seconds / (build + score),
        "x",
        Target(2, WORD2VEC_GOAL, higher_is_better=True),
        f"{theirs.seconds:.0f} s / ({build:.1f} + {score:.1f}) s; word2vec {ending}",
        lower_bound=not theirs.finished,
    )


def train(threads: str, phrase_list: str, *parts: str) -> None:
    """The word2vec baseline from end to end. Prints how many phrases it could score."""
    from benchmarks.word2vec import word2vec_scores
    from compositionality.tables import read_phrases

    documents = texts([Path(part) for part in parts])
    scores = word2vec_scores(documents, read_phrases(Path(phrase_list)), int(threads))
    print(sum(score is not None for score in scores.values()))
