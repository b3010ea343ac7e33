"""Measure how well the score agrees with people, always on phrases held out from the fit."""

import argparse
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from benchmarks import word2vec
from benchmarks.accuracy.data import SETS, Row, fold_of, gather, open_indexes
from benchmarks.accuracy.refit import needs_no_encoder, refit
from benchmarks.accuracy.trials import Trial, held_out
from compositionality import METRICS, Scorer, Settings, resources
from compositionality.evaluation.gold import read_gold
from compositionality.evaluation.ratings import BASELINES, evaluate, spearman
from compositionality.model.observation import SOURCES

STEPS = ("score", "word2vec", "metrics", "generalisation", "ablation")
FLOORS = {"full": (0.57, 0.76, 0.75, 0.45), "starter": (0.52, 0.72, 0.70, 0)}


def main() -> int:
    asked = _arguments()
    scorers = open_indexes(asked.corpus, asked.work)
    encoder = scorers["full"].encoder
    if encoder is None:
        sys.exit("The sentence encoder is needed. `compositionality doctor` says why it is absent.")
    rows = gather(scorers, asked.gold)
    if asked.refit:
        print(f"Wrote model {refit(rows, encoder.name).name}.")
        return 0
    for name, scorer in scorers.items():
        print(f"{name}: {scorer.info.tokens:,} words, {scorer.signature()}")
    trial = held_out(rows, _fold)
    holds = _score(trial, scorers)
    if "metrics" in asked.only:
        _metrics(scorers["full"], asked.gold)
    if "generalisation" in asked.only:
        _generalisation(rows, trial)
    if "ablation" in asked.only:
        _ablation(rows, trial)
    if "word2vec" in asked.only:
        holds &= _word2vec(trial, asked.corpus, asked.work)
    print("\nThe floors hold." if holds else "\nA floor is missed, or word2vec is not beaten.")
    return 0 if holds else 1


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks.accuracy", description=__doc__)
    add = parser.add_argument
    add("--corpus", type=Path, required=True, help="folder of equal parts, *.jsonl or *.jsonl.xz")
    add("--gold", type=Path, required=True, help="folder of the four sets, with as-published/")
    add(
        "--work",
        type=Path,
        default=resources.cache_dir() / "accuracy",
        help="keeps the indexes and word2vec's scores; empty it when the corpus or indexer changes",
    )
    add("--only", nargs="+", choices=STEPS, default=STEPS, help="`score` is always measured")
    add("--refit", action="store_true", help="fit on all rows and write the shipped weights")
    asked = parser.parse_args()
    if not any(asked.corpus.glob("*.jsonl*")):
        parser.error(f"{asked.corpus} is no folder of JSON Lines files")
    for name in (*(rated.file for rated in SETS), "as-published"):
        if not (asked.gold / name).exists():
            parser.error(f"{asked.gold} lacks {name}")
    return asked


def _fold(row: Row) -> int:
    return fold_of(row.phrase)


def _heading(title: str) -> None:
    print(f"\n| {title} | {' | '.join(rated.name for rated in SETS)} |\n|{'---|' * 5}")


def _line(name: str, cells: Iterable[float | str | None]) -> None:
    shown = (f"{cell:.3f}" if isinstance(cell, float) else cell or "none" for cell in cells)
    print(f"| {name} | {' | '.join(shown)} |", flush=True)


def _with_interval(trial: Trial) -> str:
    low, high = trial.interval or (0, 0)
    return f"{trial.spearman:.3f} ({low:.2f} to {high:.2f})"


def _score(trial: Trial, indexes: Iterable[str]) -> bool:
    _heading("Spearman of `score`, ten folds")
    for index in indexes:
        _line(index, map(_with_interval, trial.by_set(index)))
    _heading("Mean error (rows), all indexes")
    for level in ("high", "medium", "low"):
        at_level = trial.at_confidence(level)
        parts = [at_level.where(lambda row, s=rated: row.rating.source == s.name) for rated in SETS]
        cells = (f"{part.error:.3f} ({len(part.rows)})" if part.rows else None for part in parts)
        _line(f"{level}: {at_level.error:.3f}", cells)
    _heading("Spearman of each word's literalness")
    _line("full", map(_words, trial.by_set("full")))
    return all(
        (part.spearman or 0) >= floor
        for index, floors in FLOORS.items()
        for part, floor in zip(trial.by_set(index), floors, strict=True)
    )


def _words(trial: Trial) -> float | None:
    pairs = [
        (verdict.words.get(at), value)
        for row, verdict in zip(trial.rows, trial.verdicts, strict=True)
        for at, value in row.rating.words.items()
    ]
    return spearman(*zip(*pairs, strict=True)) if pairs else None


def _metrics(scorer: Scorer, gold: Path) -> None:
    _heading("Each metric alone, full corpus")
    sets = [read_gold(gold / rated.file) for rated in SETS]
    reports = [evaluate(scorer, each, Settings(metrics=tuple(METRICS))) for each in sets]
    for name in (*METRICS, *BASELINES):
        _line(f"`{name}`", (report.metrics[name].spearman for report in reports))
    listed = tuple(name for name, metric in METRICS.items() if metric.source.startswith("Lioma"))
    reports = [evaluate(scorer, each, Settings(metrics=listed, preset="paper")) for each in sets]
    for name in listed:
        _line(f"`{name}`, preset `paper`", (report.metrics[name].spearman for report in reports))


def _generalisation(rows: Sequence[Row], trial: Trial) -> None:
    _heading("Harder splits, full corpus")
    for name, part_of in (
        ("fitted on the other three sets", lambda row: row.rating.source),
        ("folds grouped by head word", lambda row: fold_of(row.head)),
    ):
        _line(name, (part.spearman for part in held_out(rows, part_of).by_set("full")))
    unlisted = trial.where(lambda row: not row.rating.observation.listed).by_set("full")
    _line("phrases not in WordNet (rows)", (f"{t.spearman:.3f} ({len(t.rows)})" for t in unlisted))


def _ablation(rows: Sequence[Row], trial: Trial) -> None:
    _heading("Refitted without, full corpus")
    _line("nothing", (part.spearman for part in trial.by_set("full")))
    choices = {f"`{s.name}`": (lambda name, s=s: not name.startswith(s.name)) for s in SOURCES}
    choices["the encoder"] = needs_no_encoder
    choices["the corpus"] = lambda name: name.startswith(("gloss", "embedding", "word_types"))
    for name, keep in choices.items():
        _line(name, (part.spearman for part in held_out(rows, _fold, keep).by_set("full")))


def _word2vec(trial: Trial, corpus: Path, work: Path) -> bool:
    phrases = [row.phrase for row in trial.rows]
    scores = word2vec.cached_scores([corpus], phrases, work / "word2vec.json")
    ours = trial.by_set("full")
    theirs = [spearman([scores[row.phrase] for row in part.rows], part.ratings) for part in ours]
    _heading("Baseline, full corpus")
    _line("word2vec, phrases joined", theirs)
    return all((a.spearman or 0) > (b or 0) for a, b in zip(ours, theirs, strict=True))


if __name__ == "__main__":
    sys.exit(main())
