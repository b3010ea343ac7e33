"""`compositionality evaluate`."""

from pathlib import Path
from typing import Any, get_args

import click

from app.cli import options
from app.cli.terminal import cell, note, section, show, show_csv, show_json, table
from app.exports import Cell, to_csv, to_json
from app.starter import index_or_starter
from compositionality.errors import SettingError
from compositionality.evaluation import ratings as evaluation
from compositionality.evaluation.gold import Higher, read_gold
from compositionality.evaluation.plot import check_plot_path, plot_bins
from compositionality.evaluation.ratings import Extreme, Report
from compositionality.settings import Settings


@click.command()
@click.argument("gold", type=options.PATH)
@options.index_option
@options.output_option()
@options.option(
    "--per-phrase",
    type=options.PATH,
    help="Write each row's results to this file: JSON if it ends in .json, else CSV.",
)
@options.option(
    "--plot", type=options.PATH, help="Draw each metric against the ratings: .png, .svg or .pdf."
)
@options.table_options
@options.option(
    "--rating-column",
    type=options.TEXT,
    multiple=True,
    help="The ratings' column. Repeat it to average several.",
)
@options.option("--higher", type=click.Choice(get_args(Higher)), help="What a higher rating means.")
@options.scoring_options
def evaluate(
    gold: Path,
    index: Path | None,
    output: str,
    per_phrase: Path | None,
    plot: Path | None,
    column: str | None,
    sheet: str | None,
    rating_column: tuple[str, ...],
    higher: Higher | None,
    **choices: Any,
) -> None:
    """Correlate the score, every metric and two baselines with human ratings.

    GOLD is a table of phrases and ratings, or the file of Farahmand 2015, Reddy 2011 or
    Ramisch 2016 as published. A row that a metric cannot score takes the median: none is dropped.

    \b
      compositionality evaluate ratings.tsv
      compositionality evaluate survey.xlsx --rating-column mean --higher idiomatic
      compositionality evaluate ratings.tsv --plot bins.png --per-phrase rows.csv
    """
    from compositionality import Scorer

    if choices["metrics"]:  # The baselines are always reported.
        choices["metrics"] = tuple(m for m in choices["metrics"] if m not in evaluation.BASELINES)
    settings = Settings(**choices)
    options.check_metrics(settings)
    if plot:
        check_plot_path(plot)
    if per_phrase:
        _check_target(per_phrase, gold)
    ratings = read_gold(
        options.read_bytes(gold),
        name=options.name_of(gold),
        column=column,
        rating_column=rating_column or None,
        higher=higher,
        sheet=sheet,
    )
    scorer = Scorer.open(index_or_starter(index))
    note(f"Scoring {len(ratings.rows):,} phrases")
    report = evaluation.evaluate(scorer, ratings, settings)

    if per_phrase:
        rows = report.phrase_table()
        as_json = per_phrase.suffix.lower() == ".json"
        lines: list[list[Cell]] = [list(rows[0]), *(list(row.values()) for row in rows)]
        per_phrase.write_bytes(to_json(rows, indent=True) if as_json else to_csv(lines))
    if plot:
        plot_bins(report, plot)
    if output == "json":
        show_json(report.summary())
    elif output == "csv":
        _show_csv(report)
    else:
        _show_tables(report)


def _check_target(target: Path, gold: Path) -> None:
    if target.is_dir() or not target.parent.is_dir():
        raise SettingError(f"Cannot write {target}: name a file in a folder that exists.")
    if target.exists() and gold.exists() and target.samefile(gold):
        raise SettingError(f"{target} is the gold file. Name another for --per-phrase.")


def _show_csv(report: Report) -> None:
    shared = (report.rows, report.fitted_rows, report.signature)
    rows: list[tuple[Cell, ...]] = [
        (name, metric.spearman, *(metric.interval or (None, None)), metric.scored, *shared)
        for name, metric in report.metrics.items()
    ]
    header = ("metric", "spearman", "lower", "upper", "scored", "rows", "fitted_rows", "signature")
    show_csv([header, *rows])
    for warning in report.warnings:
        note(warning.message)


def _show_tables(report: Report) -> None:
    correlations, extremes = [], []
    for name, metric in report.metrics.items():
        ends = [f"{end:6.3f}" for end in metric.interval or ()]
        rho = None if metric.spearman is None else f"{metric.spearman:.3f}"
        correlations.append((name, rho, " to ".join(ends) or None, metric.scored))
        if metric.scored:
            extremes.append((name, "idiomatic", _listed(metric.most_idiomatic)))
            extremes.append(("", "literal", _listed(metric.most_literal)))
    fitted = f"{report.fitted_rows:,} of them are among those that the score's model was fitted on"
    if report.fitted_rows:
        fitted += ", so the figure for `score` is not held out"
    show(
        table((), [("gold", report.gold), ("rows", f"{report.rows:,}; {fitted}")]),
        table(("metric", "Spearman", "95% interval", "scored"), correlations),
        section("Each metric's extremes, with their ratings", table((), extremes)),
        section("Notes", table((), ([warning.message] for warning in report.warnings))),
        f"signature  {report.signature}",
    )


def _listed(extremes: list[Extreme]) -> str:
    return ", ".join(f"{cell(extreme.phrase)} ({extreme.rating:.3g})" for extreme in extremes)
