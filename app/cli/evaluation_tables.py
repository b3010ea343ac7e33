"""The reports of `evaluate`, as tables and as CSV."""

from collections.abc import Iterable

from app.cli.terminal import cell, in_context, section, table
from app.exports import Cell
from compositionality.evaluation.comparison import Comparison
from compositionality.evaluation.labels import JudgedUse, UseReport
from compositionality.evaluation.ratings import Extreme, Report

Interval = tuple[float, float] | None
_NOT_FOUND_SHOWN = 10
_WORDS_AROUND = 8


def csv_rows(report: Report | UseReport, comparison: Comparison | None) -> list[list[Cell]]:
    """A row for each metric. A comparison adds columns."""
    rows: dict[str, dict[str, Cell]] = {}
    if isinstance(report, Report):
        for name, agreement in report.metrics.items():
            rows[name] = {"spearman": agreement.spearman, **_ends(agreement.interval)}
            rows[name] |= {"scored": agreement.scored, "rows": report.rows}
            rows[name] |= {"fitted_rows": report.fitted_rows}
    else:
        for name, estimate in report.metrics.items():
            rows[name] = {"value": estimate.value, **_ends(estimate.interval)}
            rows[name] |= {"baseline": report.baseline[name].value, "rows": report.rows}
            rows[name] |= {"not_found": len(report.not_found)}
    for name, row in rows.items():
        row["signature"] = report.signature
        if comparison:
            found = comparison.metrics[name]
            row |= {"against": found.against, "difference": found.difference}
            row |= _ends(found.interval, "difference_")
            row |= {"p_value": found.p_value, "against_signature": comparison.against_signature}
    header = next(iter(rows.values()))
    return [["metric", *header], *([name, *row.values()] for name, row in rows.items())]


def blocks(report: Report | UseReport, comparison: Comparison | None) -> list[str]:
    notes = [[warning.message] for warning in report.warnings]
    signatures = [("signature", report.signature)]
    if comparison:
        notes += [[f"Against: {warning.message}"] for warning in comparison.warnings]
        signatures.append(("against", comparison.against_signature))
    facts, figures, *details = _ratings(report) if isinstance(report, Report) else _uses(report)
    return [
        facts,
        figures,
        section("Against the other side, by a paired bootstrap", _differences(comparison)),
        *details,
        section("Notes", table((), notes)),
        "\n".join(f"{name:9}  {signature}" for name, signature in signatures),
    ]


def _ratings(report: Report) -> list[str]:
    correlations, extremes = [], []
    for name, metric in report.metrics.items():
        correlations.append((name, _figure(metric.spearman), _span(metric.interval), metric.scored))
        if metric.scored:
            extremes.append((name, "idiomatic", _listed(metric.most_idiomatic)))
            extremes.append(("", "literal", _listed(metric.most_literal)))
    fitted = f"{report.fitted_rows:,} of them are among those that the score's model was fitted on"
    if report.fitted_rows:
        fitted += ", so the figure for `score` is not held out"
    return [
        table((), [("gold", report.gold), ("rows", f"{report.rows:,}; {fitted}")]),
        table(("metric", "Spearman", "95% interval", "scored"), correlations),
        section("Each metric's extremes, with their ratings", table((), extremes)),
    ]


def _uses(report: UseReport) -> list[str]:
    counts = " and ".join(f"{count:,} {label}" for label, count in report.labels.items())
    missed = len(report.not_found)
    facts = [
        ("gold", report.gold),
        ("rows", f"{report.rows:,}: {counts}"),
        ("not found", f"{missed:,}{', which count as wrong' * bool(missed)}"),
    ]
    figures = (
        (name, _figure(m.value), _span(m.interval), _figure(report.baseline[name].value))
        for name, m in report.metrics.items()
    )
    worst = ((u.line, u.gold, u.literalness, _quoted(u)) for u in report.worst_errors)
    unfound = report.not_found[:_NOT_FOUND_SHOWN]
    return [
        table((), facts),
        table(("metric", "value", "95% interval", f"always {report.majority}"), figures),
        section("The worst errors", table(("line", "gold", "literalness", "use"), worst)),
        section(
            "Not found" + f": the first {len(unfound)}" * (missed > len(unfound)),
            table(
                ("line", "phrase", "why"),
                ((use.line, use.phrase, use.error.message) for use in unfound if use.error),
            ),
        ),
    ]


def _differences(comparison: Comparison | None) -> str:
    rows = (
        (
            name,
            *map(_figure, (found.value, found.against, found.difference)),
            _span(found.interval),
            _figure(found.p_value),
        )
        for name, found in (comparison.metrics.items() if comparison else ())
    )
    return table(("metric", "value", "against", "difference", "95% interval", "p"), rows)


def _ends(interval: Interval, prefix: str = "") -> dict[str, Cell]:
    lower, upper = interval or (None, None)
    return {f"{prefix}lower": lower, f"{prefix}upper": upper}


def _figure(value: float | None) -> str | None:
    return None if value is None else f"{value:.3f}"


def _span(interval: Interval) -> str | None:
    return " to ".join(f"{end:6.3f}" for end in interval or ()) or None


def _listed(extremes: Iterable[Extreme]) -> str:
    return ", ".join(f"{cell(extreme.phrase)} ({extreme.rating:.3g})" for extreme in extremes)


def _quoted(use: JudgedUse) -> str:
    return in_context(use.text, use.start or 0, use.end or 0, _WORDS_AROUND)
