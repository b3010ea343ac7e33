"""How well each metric's `scaled` tells idioms from plain phrases, and the fit of its curves."""

import argparse
import hashlib
import json
import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np
from scipy import optimize, special, stats
from tqdm import tqdm

from app.starter import index_or_starter
from benchmarks.accuracy.data import GRADED, MAGPIE, Rated, rated_phrases
from compositionality import METRICS, Scorer, resources
from compositionality.scoring.scaling import SCALES, Counts, Curve
from compositionality.store.matching import marks_of
from compositionality.text import tokens as text
from training.uses import labelled

FLOOR, COSRANK_FLOOR = 0.60, 0.80
MOST_LITERAL_USES = 0.1
IDIOM_UP_TO, PLAIN_FROM = 0.25, 0.8
OF_EACH_KIND = 350
"""Of idioms and of plain phrases, so many that an index holds are fitted on."""
BANDS = (2, 5, 25)
"""Of documents. In each, at each length, the idioms weigh as much as the plain phrases."""
LONG = 3
QUANTILES = (0.002, 0.02, 0.1, 0.25, 0.5, 0.75, 0.9, 0.98, 0.998)
PENALTY = 0.5


@dataclass(frozen=True)
class Seen:
    """A rated phrase as one index shows it."""

    literal: bool
    counts: Counts
    figures: dict[str, float | None]


def auc(idioms: Sequence[float], plain: Sequence[float]) -> float:
    """The chance that a plain phrase has the higher figure. A tie counts half.

    >>> auc([0.1, 0.5], [0.5, 0.9])
    0.875
    """
    return float(stats.mannwhitneyu(plain, idioms).statistic) / (len(idioms) * len(plain))


def measure(scorer: Scorer, rated: Sequence[Rated]) -> bool:
    """Print the table for the held-out phrases, and say whether the floors hold."""
    held_out = [each for each in rated if each.held_out]
    kinds = (
        [r.phrase for r in held_out if r.set == MAGPIE and r.value <= MOST_LITERAL_USES],
        [r.phrase for r in held_out if r.set == GRADED and r.value == 1],
    )
    written = {row["phrase"] for row in labelled.graded() if row["origin"] == "written"}
    results = [scorer.score_many(phrases, metrics=tuple(METRICS)) for phrases in kinds]
    print(
        f"| Metric | AUC of `scaled` | AUC of `value` | Idioms with a value, of {len(kinds[0])} "
        f"| … below 0.5 | Plain phrases with a value, of {len(kinds[1])} | … above 0.5 |"
    )
    print("|---" * 7 + "|")
    holds = True
    for name, metric in METRICS.items():
        found = [[r.metrics[name] for r in part if not r.error] for part in results]
        idioms, plain = ([m.scaled for m in part if m.scaled is not None] for part in found)
        if not idioms or not plain:
            print(f"| `{name}` | - | - | {len(idioms)} | - | {len(plain)} | - |")
            holds = False
            continue
        raw = ([metric.direction * m.value for m in part if m.value is not None] for part in found)
        area = auc(idioms, plain)
        holds &= area >= (COSRANK_FLOOR if name == "cosrank" else FLOOR)
        print(
            f"| `{name}` | {area:.3f} | {auc(*raw):.3f} "
            f"| {len(idioms)} | {np.mean(np.less(idioms, 0.5)):.0%} "
            f"| {len(plain)} | {np.mean(np.greater(plain, 0.5)):.0%} |"
        )
    idioms, plain = (
        [x for r in part if not r.error and (x := r.metrics["cosrank"].scaled) is not None]
        for part in (results[0], [r for r in results[1] if r.phrase in written])
    )
    if idioms and plain:
        print(f"\n`cosrank` against the {len(plain)} written as plain: {auc(idioms, plain):.3f}")
    print(f"\n{scorer.signature()}")
    return holds


def gather(scorer: Scorer, rated: Sequence[Rated], work: Path) -> list[Seen]:
    """The figures of clear idioms and clearly plain phrases, none of them held out."""
    kept = work / f"{scorer.info.fingerprint[:12]}.json"
    if not kept.exists():
        reserved = {labelled.key(each.phrase, scorer.language) for each in rated if each.held_out}
        free = {
            r.phrase: r for r in rated if labelled.key(r.phrase, scorer.language) not in reserved
        }
        order = [free[p] for p in sorted(free, key=lambda p: hashlib.sha256(p.encode()).digest())]
        idioms = _seen(scorer, [each for each in order if each.value <= IDIOM_UP_TO])
        plain = _seen(scorer, [each for each in order if each.value >= PLAIN_FROM])
        seen = [
            asdict(each)
            for kind in (idioms, plain)
            for each in tqdm(islice(kind, OF_EACH_KIND), "Gathering", OF_EACH_KIND, mininterval=10)
        ]
        work.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps(seen), "ascii")
    rows = json.loads(kept.read_bytes())
    return [Seen(row["literal"], Counts(**row["counts"]), row["figures"]) for row in rows]


def _seen(scorer: Scorer, rated: Sequence[Rated]) -> Iterator[Seen]:
    methods = {metric.method for metric in METRICS.values()}
    for each in rated:
        words = text.words(each.phrase)
        if len(words) > 1 and (query := scorer.query(words, None, marks_of(each.phrase))).documents:
            found = {method: method(query) for method in methods}
            figures = {name: found[m.method].scalable(name) for name, m in METRICS.items()}
            yield Seen(each.value > 0.5, Counts.of(query), figures)


def fit(name: str, seen: Sequence[Seen]) -> Curve:
    """A logistic regression.

    The rated idioms are rarer and longer than the plain phrases. A curve that learnt this would
    reach a higher AUC, and call any rare or long phrase an idiom whatever the metric says.
    """
    rows = [(value, each) for each in seen if (value := each.figures[name]) is not None]
    values, literal = np.array([v for v, _ in rows]), np.array([each.literal for _, each in rows])
    cells = np.array([_cell(each.counts) for _, each in rows])
    weights = np.zeros(len(rows))
    for cell in np.unique(cells, axis=0):
        sides = [(cells == cell).all(axis=1) & (literal == kind) for kind in (False, True)]
        for side in sides:
            weights[side] = stats.hmean([each.sum() for each in sides]) / max(side.sum(), 1)
    knots = np.unique(np.quantile(values, QUANTILES, method="nearest"))
    standings = METRICS[name].direction * stats.norm.ppf(
        stats.percentileofscore(values, knots, "mean") / 100
    )
    curve = Curve(knots.round(5).tolist(), standings.round(3).tolist(), [])
    terms = np.array([curve.terms(value, each.counts) for value, each in rows])

    def loss(tried: np.ndarray) -> float:
        surprise = -special.log_expit(np.where(literal, 1, -1) * (terms @ tried))
        return float(weights @ surprise + PENALTY * tried @ tried / 2)

    bounds = [(0, None)] * 2 + [(None, None)] * (terms.shape[1] - 2)
    best = optimize.minimize(loss, np.zeros(terms.shape[1]), bounds=bounds).x
    return replace(curve, weights=best.round(4).tolist())


def _cell(counts: Counts) -> tuple[int, int, int]:
    return counts.tokens, int(np.digitize(counts.documents, BANDS)), min(len(counts.words), LONG)


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.scaled", description=__doc__)
    add = parser.add_argument
    add("--gold", type=Path, required=True, help="folder of the four sets, with uses/")
    add("--index", type=Path, help="the index to measure on; by default the starter index")
    add(
        "--refit",
        type=Path,
        nargs="+",
        metavar="INDEX",
        help="fit on that index and these, of 1M to 100M words, and write the shipped curves",
    )
    add(
        "--work",
        type=Path,
        default=resources.cache_dir() / "scaled",
        help="keeps the figures that are fitted on; empty it when a metric changes",
    )
    asked = parser.parse_args()
    scorer = Scorer.open(index_or_starter(asked.index))
    rated = rated_phrases(asked.gold, scorer.language)
    if not asked.refit:
        holds = measure(scorer, rated)
        print("The floors hold." if holds else "A floor is missed.")
        return int(not holds)
    scorers = [scorer, *map(Scorer.open, asked.refit)]
    seen = [each for scorer in scorers for each in gather(scorer, rated, asked.work)]
    lines = (f' "{name}": {json.dumps(asdict(fit(name, seen)))}' for name in METRICS)
    SCALES.write_text("{\n" + ",\n".join(lines) + "\n}\n", "ascii")
    return 0


if __name__ == "__main__":
    sys.exit(main())
