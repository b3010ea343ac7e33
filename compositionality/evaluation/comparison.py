"""Two reports on one gold file, compared by a paired bootstrap.

Both sides meet the same resamples of the rows. Rows that are hard for both then cancel out, so a
difference can be clear even where the two sides' own intervals overlap.
"""

from dataclasses import dataclass

from compositionality.array_types import Floats
from compositionality.errors import SettingError
from compositionality.evaluation.bootstrap import p_value, percentile_interval
from compositionality.evaluation.labels import UseReport, resampled
from compositionality.evaluation.ratings import Report, resampled_spearman
from compositionality.results import Notice, Record

_OTHER_GOLD = "The two reports are not of the same gold file. Evaluate one file twice."
_SAME = Notice("same_signature", "Both sides have the same signature, so nothing can differ.")


@dataclass(frozen=True)
class Difference(Record):
    """One figure of two reports. For ratings, it is a metric's Spearman correlation."""

    value: float | None
    against: float | None
    difference: float | None
    """`value` minus `against`; null where either is."""
    interval: tuple[float, float] | None
    """The difference's 95% interval, by the paired bootstrap."""
    p_value: float | None
    """Two-sided, and not corrected for the number of metrics."""


@dataclass(frozen=True)
class Comparison(Record):
    """The differences between two reports, as `compare` returns them."""

    signature: str
    against_signature: str
    metrics: dict[str, Difference]
    """Those that both reports have."""
    warnings: list[Notice]
    """Those of the second report that the first lacks."""


def compare(report: Report | UseReport, against: Report | UseReport) -> Comparison:
    """How two reports on one gold file differ, by a paired bootstrap.

    Both come from `evaluate`, or both from `evaluate_uses`. A positive difference means that
    `report` agrees better with the file than `against` does.
    """
    if isinstance(report, Report) and isinstance(against, Report):
        metrics = _of_ratings(report, against)
    elif isinstance(report, UseReport) and isinstance(against, UseReport):
        metrics = _of_uses(report, against)
    else:
        raise SettingError(_OTHER_GOLD)
    warnings = [warning for warning in against.warnings if warning not in report.warnings]
    warnings += [_SAME] * (report.signature == against.signature)
    return Comparison(report.signature, against.signature, metrics, warnings)


def _of_ratings(report: Report, against: Report) -> dict[str, Difference]:
    ours, theirs = ([(r.phrase, r.rating) for r in side.phrases] for side in (report, against))
    if ours != theirs or report.higher != against.higher:
        raise SettingError(_OTHER_GOLD)
    ratings = [rating if report.higher == "literal" else -rating for _, rating in ours]
    differences = {}
    for name, metric in report.metrics.items():
        if name in against.metrics:
            first, second = (
                resampled_spearman([row.values[name] for row in side.phrases], ratings)
                for side in (report, against)
            )
            differences[name] = _difference(
                metric.spearman, against.metrics[name].spearman, metric.direction * (first - second)
            )
    return differences


def _of_uses(report: UseReport, against: UseReport) -> dict[str, Difference]:
    sides = (report, against)
    ours, theirs = ([(use.phrase, use.text, use.gold) for use in side.uses] for side in sides)
    if ours != theirs:
        raise SettingError(_OTHER_GOLD)
    truths = [use.gold for use in report.uses]
    verdicts = ([use.label for use in side.uses] for side in sides)
    first, second = resampled(truths, *verdicts, phrases=[use.phrase for use in report.uses])
    return {
        name: _difference(metric.value, against.metrics[name].value, first[name] - second[name])
        for name, metric in report.metrics.items()
    }


def _difference(value: float | None, against: float | None, drawn: Floats) -> Difference:
    if value is None or against is None:
        return Difference(value, against, None, None, None)
    # Adding 0 turns the -0.0 of a reversed metric into 0.0.
    return Difference(
        value, against, value - against, percentile_interval(drawn + 0), p_value(drawn)
    )
