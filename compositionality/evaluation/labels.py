"""How well the judgements of single uses agree with people's labels."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any, Protocol, get_args

import numpy as np

from compositionality.array_types import Floats, Ints
from compositionality.errors import SettingError
from compositionality.evaluation.bootstrap import FEW_ROWS, RESAMPLES, percentile_interval
from compositionality.results import Judgement, Notice, Record, Use, UseLabel
from compositionality.tables.uses import UseFile, read_uses

if TYPE_CHECKING:
    from compositionality.dictionaries.selection import Choice

LABELS: tuple[UseLabel, ...] = get_args(UseLabel)
WORST = 10
Verdicts = Sequence[UseLabel | None]
"""One for each use. None, for a use that could not be judged, is always wrong."""


class Judge(Protocol):
    """An `Annotator`, or a judge of your own."""

    def judge_many(
        self, uses: Iterable[Use], *, dictionaries: "Choice" = None
    ) -> list[Judgement]: ...

    def signature(self, dictionaries: "Choice" = None) -> str: ...


@dataclass(frozen=True)
class Estimate(Record):
    """A share, from 0 to 1."""

    value: float | None
    """Null where it would be a share of nothing."""
    interval: tuple[float, float] | None
    """The 95% bootstrap interval."""


@dataclass(frozen=True)
class JudgedUse(Record):
    """One row of the gold file, with what was made of it."""

    line: int
    phrase: str
    text: str
    start: int | None
    """Where the use was found."""
    end: int | None
    gold: UseLabel
    label: UseLabel | None
    literalness: float | None
    error: Notice | None


@dataclass(frozen=True)
class UseReport(Record):
    """How well single uses were judged, as `evaluate_uses` returns it."""

    signature: str
    gold: str
    """The file's name, and how it was read."""
    rows: int
    labels: dict[str, int]
    """How many uses have each label in the file."""
    metrics: dict[str, Estimate]
    """`accuracy`, `macro_f1`, and each label's precision, recall and F1, as `literal_recall`."""
    majority: UseLabel
    """The commoner label."""
    baseline: dict[str, Estimate]
    """The same metrics for always answering `majority`."""
    not_found: list[JudgedUse]
    """The uses that could not be judged. They count as wrong."""
    worst_errors: list[JudgedUse]
    """The wrong judgements that were surest, the worst first."""
    warnings: list[Notice]
    uses: list[JudgedUse]
    """In the file's order."""

    def summary(self) -> dict[str, Any]:
        """Everything but `uses`, ready for JSON."""
        body = asdict(replace(self, uses=[]))
        del body["uses"]
        return body

    def phrase_table(self) -> list[dict[str, str | float | None]]:
        """`uses` as flat rows for a spreadsheet."""
        return [vars(u) | {"error": u.error.message if u.error else None} for u in self.uses]


def evaluate_uses(
    annotator: Judge, gold: UseFile | str | os.PathLike[str], dictionaries: "Choice" = None
) -> UseReport:
    """Judge labelled uses with an `Annotator`, and report how often it agrees with the labels.

    `gold` is a file's path, or the result of `read_uses(..., labelled=True)`. `dictionaries` are by
    default the annotator's own. A use that cannot be judged counts as wrong.
    """
    gold = gold if isinstance(gold, UseFile) else read_uses(os.fspath(gold), labelled=True)
    truths = [row.label for row in gold.rows if row.label]
    if not truths or len(truths) < len(gold.rows):
        raise SettingError("Every use needs a label: read the file with labelled=True.")
    judged = annotator.judge_many(gold.uses, dictionaries=dictionaries)
    uses = [
        JudgedUse(
            row.line, j.phrase, row.use.text, j.start, j.end, truth, j.label, j.literalness, j.error
        )
        for row, truth, j in zip(gold.rows, truths, judged, strict=True)
    ]
    counts, phrases = Counter(truths), [use.phrase for use in uses]
    majority = max(LABELS, key=counts.__getitem__)
    wrong = [use for use in uses if use.label not in (None, use.gold)]
    wrong.sort(key=lambda use: -abs((use.gold == "literal") - (use.literalness or 0)))
    return UseReport(
        signature=annotator.signature(dictionaries),
        gold=gold.description,
        rows=len(uses),
        labels={label: counts[label] for label in LABELS},
        metrics=estimates(truths, [use.label for use in uses], phrases),
        majority=majority,
        baseline=estimates(truths, [majority] * len(uses), phrases),
        not_found=[use for use in uses if use.error],
        worst_errors=wrong[:WORST],
        warnings=[*gold.warnings, *_warnings(counts)],
        uses=uses,
    )


def measures(truths: Sequence[UseLabel], verdicts: Verdicts) -> dict[str, float]:
    """Accuracy, macro F1, and each label's precision, recall and F1; NaN for a share of nothing.

    >>> found = measures(["literal", "literal", "idiomatic"], ["literal", None, "literal"])
    >>> found["literal_precision"], found["literal_recall"], found["macro_f1"]
    (0.5, 0.5, 0.25)
    """
    return {name: float(x) for name, x in _measures(_confusion(truths, verdicts)).items()}


def estimates(
    truths: Sequence[UseLabel], verdicts: Verdicts, phrases: Sequence[str] = ()
) -> dict[str, Estimate]:
    """`measures` with their intervals."""
    (drawn,) = resampled(truths, verdicts, phrases=phrases)
    return {
        name: Estimate(None if np.isnan(value) else value, percentile_interval(drawn[name]))
        for name, value in measures(truths, verdicts).items()
    }


def resampled(
    truths: Sequence[UseLabel], *sides: Verdicts, phrases: Sequence[str] = ()
) -> list[dict[str, Floats]]:
    """For each side's verdicts, every measure over the same resamples.

    The uses of one phrase tend to be right or wrong together. So the `phrases`, of which each use
    has one, are drawn first, and then the uses of each.
    """
    groups = defaultdict(list)
    for phrase, *labels in zip(phrases or [""] * len(truths), truths, *sides, strict=True):
        groups[phrase.casefold()].append(labels)
    random, count = np.random.default_rng(0), len(groups)
    times = random.multinomial(count, np.full(count, 1 / count), RESAMPLES)
    tables = np.zeros((RESAMPLES, *_confusion(truths, *sides).shape), np.int64)
    for rows, drawn in zip(groups.values(), times.T, strict=True):
        # Uses with the same label and verdicts are alike, so it is enough to draw how many of each.
        shares = _confusion(*zip(*rows, strict=True)).ravel() / len(rows)
        tables += random.multinomial(drawn * len(rows), shares).reshape(tables.shape)
    axes = set(range(2, tables.ndim))
    return [_measures(tables.sum(axis=tuple(axes - {axis}))) for axis in sorted(axes)]


def _confusion(truths: Sequence[UseLabel], *sides: Verdicts) -> Ints:
    """Counts by the true label and then by each side's verdict, of which None is the last."""
    table = np.zeros((len(LABELS), *[len(LABELS) + 1] * len(sides)), np.int64)
    for labels, count in Counter(zip(truths, *sides, strict=True)).items():
        table[tuple(map((*LABELS, None).index, labels))] = count
    return table


def _measures(tables: Ints) -> dict[str, Floats]:
    right = np.diagonal(tables, axis1=-2, axis2=-1)
    true, answered = tables.sum(axis=-1), tables.sum(axis=-2)[..., :-1]
    with np.errstate(invalid="ignore"):
        shares = {
            "precision": right / answered,
            "recall": right / true,
            "f1": 2 * right / (true + answered),
        }
    return {
        "accuracy": right.sum(axis=-1) / true.sum(axis=-1),
        "macro_f1": np.nanmean(shares["f1"], axis=-1),
        **{
            f"{label}_{name}": share[..., at]
            for at, label in enumerate(LABELS)
            for name, share in shares.items()
        },
    }


def _warnings(counts: Counter[UseLabel]) -> list[Notice]:
    warnings = []
    if len(counts) == 1:
        message = f"Every use is labelled {next(iter(counts))}, so only the recall means much."
        warnings.append(Notice("one_label", message))
    if counts.total() < FEW_ROWS:
        message = f"With only {counts.total()} rows, neither shares nor intervals mean much."
        warnings.append(Notice("few_rows", message))
    return warnings
