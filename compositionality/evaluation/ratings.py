"""How well the score, every metric and two baselines agree with human ratings."""

import math
import os
import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from compositionality.array_types import Floats
from compositionality.evaluation.bootstrap import FEW_ROWS, RESAMPLES, percentile_interval
from compositionality.evaluation.gold import Gold, read_gold
from compositionality.options import Settings
from compositionality.results import Confidence, Label, Notice, Record, Result
from compositionality.tables.uses import Higher

if TYPE_CHECKING:
    from compositionality.scoring.scorer import Scorer

Direction = Literal[1, -1]

# The expectation behind each: a common phrase is an ordinary one, and a strong association is
# a fixed one. A negative correlation shows that a set goes the other way.
BASELINES: Mapping[str, Direction] = {"frequency": 1, "pmi": -1}
EXTREMES = 5
_CELLS_AT_ONCE = 250_000


@dataclass(frozen=True)
class Extreme(Record):
    """A phrase at one end of a metric's ranking."""

    phrase: str
    value: float
    rating: float


@dataclass(frozen=True)
class Bin(Record):
    """One point of Lioma and Hansen's Figure 1."""

    rows: int
    value: float
    """The metric's mean."""
    non_compositionality: float
    """The mean rating, from 0 (the set's most literal) to 1 (its most idiomatic)."""


@dataclass(frozen=True)
class Agreement(Record):
    """One metric against the ratings."""

    spearman: float | None
    """Positive where the metric agrees with people; null where either side is constant."""
    interval: tuple[float, float] | None
    """The 95% bootstrap interval."""
    scored: int
    """Rows with a value. The others took the median."""
    direction: Direction
    most_idiomatic: list[Extreme]
    """With `most_literal`, Lioma and Hansen's Table 5. The most extreme comes first."""
    most_literal: list[Extreme]
    bins: list[Bin]


@dataclass(frozen=True)
class RatedResult(Record):
    """One row of the gold file, with what the scorer made of it."""

    line: int
    phrase: str
    rating: float
    """As in the file."""
    label: Label
    confidence: Confidence
    values: dict[str, float | None]
    """The raw value for each name in `Report.metrics`; null where the row took the median."""
    error: Notice | None


@dataclass(frozen=True)
class Report(Record):
    """How well the score and the metrics agree with ratings, as `evaluate` returns it."""

    signature: str
    gold: str
    """The file's name, and how it was read."""
    rows: int
    fitted_rows: int
    """Rows that the shipped model was fitted on, where `score` is not held out."""
    metrics: dict[str, Agreement]
    """`score`, then the metrics, then the baselines `frequency` and `pmi`."""
    warnings: list[Notice]
    phrases: list[RatedResult]
    """In the file's order."""
    higher: Higher = "literal"
    """What a higher rating means in the file."""

    def summary(self) -> dict[str, Any]:
        """Everything but `phrases`, ready for JSON."""
        body = asdict(replace(self, phrases=[]))
        del body["phrases"]
        return body

    def phrase_table(self) -> list[dict[str, str | float | None]]:
        """`phrases` as flat rows for a spreadsheet, with one column a metric."""
        return [
            {
                "line": row.line,
                "phrase": row.phrase,
                "rating": row.rating,
                "label": row.label,
                "confidence": row.confidence,
                **row.values,
                "error": row.error.message if row.error else None,
            }
            for row in self.phrases
        ]


def evaluate(
    scorer: "Scorer", gold: Gold | str | os.PathLike[str], settings: Settings | None = None
) -> Report:
    """Score the phrases of a gold file, or of `read_gold(...)`, and correlate with its ratings.

    `settings.metrics` narrows the report; the baselines are always there. No row is dropped.
    """
    # These load the compiler, which `--help` and the statistics below should not wait for.
    from compositionality import METRICS
    from compositionality.scoring.weights import fitted_rows

    gold = gold if isinstance(gold, Gold) else read_gold(os.fspath(gold))
    settings = replace(settings or Settings(), explain=False)
    results = scorer.score_many(gold.phrases, settings)
    directions: dict[str, Direction] = {"score": 1}
    directions |= {name: metric.direction for name, metric in METRICS.items()}
    if settings.metrics is not None:
        directions = {name: sign for name, sign in directions.items() if name in settings.metrics}
    directions |= BASELINES

    rows = []
    for row, result in zip(gold.rows, results, strict=True):
        found = {} if result.error else _values(result) | scorer.baselines(row.phrase)
        values = {name: found.get(name) for name in directions}
        rows.append(
            RatedResult(
                row.line,
                row.phrase,
                row.rating,
                result.label,
                result.confidence,
                values,
                result.error,
            )
        )
    return Report(
        signature=scorer.signature(settings),
        gold=gold.description,
        rows=len(rows),
        fitted_rows=fitted_rows(gold.phrases),
        metrics={
            name: agreement([row.values[name] for row in rows], direction, gold)
            for name, direction in directions.items()
        },
        warnings=[*gold.warnings, *_warnings(results)],
        phrases=rows,
        higher=gold.higher,
    )


def agreement(values: Sequence[float | None], direction: Direction, gold: Gold) -> Agreement:
    """How well a measure of your own agrees with the ratings.

    `values` has one for each row of `gold`, or None. `direction` is 1 if a higher value means more
    literal, and else -1.
    """
    oriented = [None if value is None else direction * value for value in values]
    scored = [
        Extreme(row.phrase, value, row.rating)
        for row, value in zip(gold.rows, values, strict=True)
        if value is not None and math.isfinite(value)
    ]
    ratings = gold.ratings
    return Agreement(
        spearman=spearman(oriented, ratings),
        interval=bootstrap_interval(oriented, ratings),
        scored=len(scored),
        direction=direction,
        most_idiomatic=sorted(scored, key=lambda e: (direction * e.value, e.phrase))[:EXTREMES],
        most_literal=sorted(scored, key=lambda e: (-direction * e.value, e.phrase))[:EXTREMES],
        bins=scott_bins(values, ratings),
    )


def spearman(values: Sequence[float | None], ratings: Sequence[float]) -> float | None:
    """Spearman's tie-corrected correlation; None where either side is constant.

    A missing value takes the median of the others.

    >>> spearman([1, 2, 4, 3, 5], [1, 2, 3, 4, 5])
    0.9
    >>> spearman([1, None, 9], [0, 0.5, 1]), spearman([7, 7, None], [0, 0.5, 1])
    (1.0, None)
    """
    x, y = _paired(values, ratings)
    if len(x) < 2:
        return None
    rho = float(_correlations(x, y))
    return None if math.isnan(rho) else rho


def bootstrap_interval(
    values: Sequence[float | None],
    ratings: Sequence[float],
    *,
    level: float = 0.95,
    resamples: int = RESAMPLES,
    seed: int = 0,
) -> tuple[float, float] | None:
    """The percentile interval of `spearman` over resampled rows; None where that is None.

    Each resample is ranked afresh. One in which a side is constant has no correlation and is
    left out. With one seed, every metric meets the same resamples.

    >>> bootstrap_interval([1, 2, 3, 4], [2, 4, 6, 8])
    (1.0, 1.0)
    """
    drawn = resampled_spearman(values, ratings, resamples=resamples, seed=seed)
    return percentile_interval(drawn, level)


def resampled_spearman(
    values: Sequence[float | None],
    ratings: Sequence[float],
    *,
    resamples: int = RESAMPLES,
    seed: int = 0,
) -> Floats:
    """`spearman` in each resample of the rows, or NaN. The seed and the length settle the rows."""
    from scipy import stats

    if spearman(values, ratings) is None:
        return np.full(resamples, np.nan)
    # scipy warns of resamples without a correlation, and would give no interval for their sake.
    with warnings.catch_warnings(action="ignore"):
        rhos: Floats = stats.bootstrap(
            _paired(values, ratings),
            _correlations,
            n_resamples=resamples,
            batch=max(1, _CELLS_AT_ONCE // len(ratings)),
            paired=True,
            method="percentile",
            rng=np.random.default_rng(seed),
        ).bootstrap_distribution
    return rhos


def scott_bins(values: Sequence[float | None], ratings: Sequence[float]) -> list[Bin]:
    """The points of Lioma and Hansen's Figure 1, by ascending value; none without a value.

    Scott's rule, range * N^(1/3) / (3.49 s), gives only the number of bins. They hold equal
    counts, and the last takes the remainder. Higher ratings must mean more literal.

    >>> [(b.rows, b.value, b.non_compositionality) for b in scott_bins([1, 2, 3], [1, 3, 5])]
    [(3, 2.0, 0.5)]
    """
    x, y = _paired(values, ratings)
    if not len(x):
        return []
    count = 1
    if np.ptp(x):
        count = math.ceil(np.ptp(x) * len(x) ** (1 / 3) / (3.49 * x.std(ddof=1)))
    size = math.ceil(len(x) / count)
    # Rows that tie share their mean rating. Otherwise a bin edge that cuts through a tie would
    # draw the order of the file, which is often the order of the ratings.
    distinct, tie, counts = np.unique(x, return_inverse=True, return_counts=True)
    shared = np.bincount(tie, (y.max() - y) / (np.ptp(y) or 1)) / counts
    edges = range(size, len(x), size)
    parts = [np.split(np.repeat(column, counts), edges) for column in (distinct, shared)]
    return [Bin(len(a), float(a.mean()), float(b.mean())) for a, b in zip(*parts, strict=True)]


def _values(result: Result) -> dict[str, float | None]:
    return {"score": result.score} | {name: m.value for name, m in result.metrics.items()}


def _warnings(results: Sequence[Result]) -> list[Notice]:
    """One notice for each kind of trouble, not one for each row."""
    notices = [
        (notice, result.phrase)
        for result in results
        for notice in {n.code: n for n in (result.error, *result.warnings) if n}.values()
    ]
    counts = Counter(notice.code for notice, _ in notices)
    first = {notice.code: (notice.message, phrase) for notice, phrase in reversed(notices)}
    summary = [
        Notice(code, f"{count} of {len(results)} rows, first {first[code][1]!r}: {first[code][0]}")
        for code, count in counts.items()
    ]
    if len(results) < FEW_ROWS:
        message = f"With only {len(results)} rows, neither correlations nor intervals mean much."
        summary.append(Notice("few_rows", message))
    return summary


def _paired(values: Sequence[float | None], ratings: Sequence[float]) -> tuple[Floats, Floats]:
    """Both sides as arrays, the gaps filled; empty where there is no value at all."""
    x, y = np.array(values, np.float64), np.array(ratings, np.float64)
    if len(x) != len(y):
        raise ValueError(f"{len(x)} values cannot be paired with {len(y)} ratings.")
    known = np.isfinite(x)
    if not known.any():
        return x[:0], y[:0]
    x[~known] = np.median(x[known])
    return x, y


def _correlations(x: Floats, y: Floats, axis: int = -1) -> Floats:
    """Spearman's correlation along an axis; NaN where it is undefined."""
    from scipy.stats import rankdata

    a, b = (rankdata(side, axis=axis) - (side.shape[axis] + 1) / 2 for side in (x, y))
    with np.errstate(invalid="ignore"):
        rhos: Floats = (a * b).sum(axis) / np.sqrt((a * a).sum(axis) * (b * b).sum(axis))
    return rhos.clip(-1, 1)
