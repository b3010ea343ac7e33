"""Measure how well the score agrees with people, always on phrases held out from the fit."""

import argparse
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from benchmarks import word2vec
from benchmarks.accuracy import shapes
from benchmarks.accuracy.data import ALL, SETS, WORDNET, Row, fold_of, gather, open_indexes
from benchmarks.accuracy.refit import refit
from benchmarks.accuracy.tables import heading, line
from benchmarks.accuracy.trials import Trial, held_out
from compositionality import METRICS, Scorer, Settings, resources
from compositionality.evaluation.gold import read_gold
from compositionality.evaluation.ratings import BASELINES, evaluate, spearman
from compositionality.methods.declarations import NEEDS
from compositionality.methods.table import FEATURES

STEPS = ("score", "word2vec", "metrics", "generalisation", "ablation")
FLOORS = {"full": (0.60, 0.83, 0.80, 0.70), "starter": (0.52, 0.72, 0.70, 0)}
WITH_WORDNET_ALONE = (0.593, 0.810, 0.775, 0.697)
"""The figures of a score with no model of uses, which the full corpus must still reach."""


def main() -> int:
    asked = _arguments()
    scorers = open_indexes(asked.corpus, asked.work)
    encoder, uses = scorers["full"].encoder, scorers["full"].use_model
    if encoder is None or uses is None:
        sys.exit("Both models are needed. `compositionality doctor` says why one is absent.")
    rows = gather(scorers, asked.gold, asked.work)
    if asked.refit:
        refit(rows, encoder.name, uses.name)
        return 0
    for name, scorer in scorers.items():
        print(f"{name}: {scorer.info.tokens:,} words, {scorer.signature()}")
    trial = held_out(rows, _fold)
    holds = _score(trial, held_out(rows, _fold, WORDNET), scorers)
    holds &= shapes.report(shapes.trials(rows))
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
        help="keeps the indexes, evidence and word2vec's scores; empty it when the code changes",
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
    return fold_of(row.rated.phrase)


def _with_interval(trial: Trial) -> str:
    low, high = trial.interval or (0, 0)
    return f"{trial.spearman:.3f} ({low:.2f} to {high:.2f})"


def _score(trial: Trial, with_wordnet: Trial, indexes: Iterable[str]) -> bool:
    heading("Spearman of `score`, ten folds")
    for index in indexes:
        line(index, map(_with_interval, trial.by_set(index)))
    alone = [part.spearman for part in with_wordnet.by_set("full")]
    line("full, WordNet the only dictionary", alone)
    holds = all((a or 0) >= b for a, b in zip(alone, WITH_WORDNET_ALONE, strict=True))
    heading("Right labels (rows), all indexes")
    for level in ("high", "medium", "low"):
        at_level = trial.at_confidence(level)
        parts = [at_level.where(lambda row, s=rated: row.rated.set == s.name) for rated in SETS]
        cells = (f"{part.right:.3f} ({len(part.rows)})" if part.rows else None for part in parts)
        line(f"{level}: {at_level.right:.3f}", cells)
    heading("Spearman of each word's literalness")
    line("full", map(_words, trial.by_set("full")))
    return holds and all(
        (part.spearman or 0) >= floor
        for index, floors in FLOORS.items()
        for part, floor in zip(trial.by_set(index), floors, strict=True)
    )


def _words(trial: Trial) -> float | None:
    pairs = [
        (verdict.words.get(at) if verdict else None, value)
        for row, verdict in zip(trial.rows, trial.verdicts, strict=True)
        for at, value in row.rated.words.items()
    ]
    return spearman(*zip(*pairs, strict=True)) if pairs else None


def _metrics(scorer: Scorer, gold: Path) -> None:
    heading("Each metric alone, full corpus")
    sets = [read_gold(gold / rated.file) for rated in SETS]
    reports = [evaluate(scorer, each, Settings(metrics=tuple(METRICS))) for each in sets]
    for name in (*METRICS, *BASELINES):
        line(f"`{name}`", (report.metrics[name].spearman for report in reports))


def _generalisation(rows: Sequence[Row], trial: Trial) -> None:
    heading("Harder splits, full corpus")
    for name, part_of in (
        ("fitted on the other three sets", lambda row: row.rated.set),
        ("folds grouped by head word", lambda row: fold_of(row.head)),
    ):
        line(name, (part.spearman for part in held_out(rows, part_of).by_set("full")))
    unlisted = trial.where(
        lambda row: not ((s := row.seen[ALL]) and (s.listed or s.vouched))
    ).by_set("full")
    line(
        "phrases in no dictionary (rows)",
        (f"{t.spearman or 0:.3f} ({len(t.rows)})" for t in unlisted),
    )


def _ablation(rows: Sequence[Row], trial: Trial) -> None:
    heading("Refitted without, full corpus")
    line("nothing", (part.spearman for part in trial.by_set("full")))
    for name in FEATURES:
        without = held_out(rows, _fold, keep=lambda feature, n=name: not feature.startswith(n))
        line(f"`{name}`", (part.spearman for part in without.by_set("full")))
    for name, absent in (("the encoder", "encoder"), ("the model of uses", "uses")):
        without = held_out(rows, _fold, present=[need for need in NEEDS if need != absent])
        line(name, (part.spearman for part in without.by_set("full")))


def _word2vec(trial: Trial, corpus: Path, work: Path) -> bool:
    phrases = [row.rated.phrase for row in trial.rows]
    scores = word2vec.cached_scores([corpus], phrases, work / "word2vec.json")
    ours = trial.by_set("full")
    theirs = [
        spearman([scores[row.rated.phrase] for row in part.rows], part.ratings) for part in ours
    ]
    heading("Baseline, full corpus")
    line("word2vec, phrases joined", theirs)
    return all((a.spearman or 0) > (b or 0) for a, b in zip(ours, theirs, strict=True))


if __name__ == "__main__":
    sys.exit(main())
