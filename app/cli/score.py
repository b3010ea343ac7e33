"""`compositionality score`."""

import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from app.cli import options
from app.cli.explain import explanation
from app.cli.terminal import cell, note, section, show, show_json, table, write, write_json_piece
from app.exports import Cell, metric_names, scores_writer
from app.starter import IndexChoice, index_if_any
from compositionality.options import Settings
from compositionality.results import MetricValue, Result

if TYPE_CHECKING:
    from compositionality import Scorer

SLICE = 100
SIDE_BY_SIDE = 5
"""Up to this many phrases are the columns of the table of metrics. More are its rows."""
LACKS = ("no_encoder", "other_encoder", "no_use_model", "corpus_not_english")
"""The warnings that are about the installation, and not about one phrase."""
_SCALED = "Each metric is scaled from 0 (idiomatic) to 1 (literal). Its raw value is in brackets."
_LITERAL_IF = {1: "high", -1: "low"}
_RARER_SENSE = "* It is mostly used literally, but a dictionary may give a rarer, figurative sense."


@click.command()
@click.argument("phrases", nargs=-1, type=options.TEXT, metavar="[PHRASE]...")
@click.option(
    "--file",
    "-f",
    type=options.PATH,
    help="A list of phrases as text, CSV, TSV, JSON or Excel; - is standard input.",
)
@options.table_options
@options.index_option
@options.output_option()
@options.flags(Settings)
def score(
    phrases: Sequence[str],
    file: Path | None,
    column: str | None,
    sheet: str | None,
    index: IndexChoice,
    output: str,
    **choices: Any,
) -> None:
    """Score phrases, from 0 (idiomatic) to 1 (literal).

    Put each phrase in quotes. One that cannot be scored gets its own error, and the rest are
    answered. The JSON is the body of POST /compositionality.

    \b
      compositionality score "red tape" "red car"
      compositionality score "kick the bucket" --explain
      compositionality score "kick the bucket" --index none
      compositionality score --file terms.xlsx --metrics score --output csv > scores.csv
      compositionality score "red tape" --metrics pearson --substitutes red=blue
    """
    from compositionality import Scorer
    from compositionality.tables import read_phrases

    if not phrases and file is None:
        raise click.UsageError('Give a phrase, such as "red tape", or a list with --file.')
    dictionaries = choices.pop("dictionaries")
    settings = Settings(**choices)
    options.check_metrics(settings)
    if len(phrases) > 1 and all(phrase.isalnum() for phrase in phrases):
        note(f'Each argument is a phrase. For one phrase, add quotes: "{" ".join(phrases)}"')
    for named in filter(os.path.isfile, phrases):
        note(f"Each argument is a phrase. To score the phrases in a file, give --file {named}")
    if file is not None:
        content, name = options.read_bytes(file), options.name_of(file)
        phrases = [*phrases, *read_phrases(content, name=name, column=column, sheet=sheet)]

    scorer = Scorer.open(index_if_any(index), dictionaries=dictionaries)
    signature = scorer.signature(settings)
    slices = _in_slices(scorer, phrases, settings)
    if output != "table":
        slices = _telling_what_lacks(slices)
    if output == "table":
        _show_tables(signature, [result for results in slices for result in results], settings)
    elif output == "json" and sys.stdout.isatty():
        show_json({"signature": signature, "results": [r for results in slices for r in results]})
    else:
        writer = scores_writer(output, signature, settings)
        put, end = (write_json_piece, b"\n") if output == "json" else (write, b"")
        put(writer.head)
        for number, results in enumerate(slices):
            put(writer.rows(results, first=number == 0))
        put(writer.tail + end)


def _in_slices(
    scorer: "Scorer", phrases: Sequence[str], settings: Settings
) -> Iterator[list[Result]]:
    from tqdm import tqdm

    quiet = len(phrases) <= SLICE or not sys.stderr.isatty()
    with tqdm(
        total=len(phrases), desc="Scoring", unit=" phrases", disable=quiet, leave=False
    ) as bar:
        for start in range(0, len(phrases), SLICE):
            results = scorer.score_many(phrases[start : start + SLICE], settings)
            bar.update(len(results))
            yield results


def _telling_what_lacks(slices: Iterator[list[Result]]) -> Iterator[list[Result]]:
    """These bear on every score, and nobody reads a long file's column of warnings."""
    untold = set(LACKS)
    for results in slices:
        for warning in (warning for result in results for warning in result.warnings):
            if warning.code in untold:
                untold.remove(warning.code)
                note(f"Warning: {warning.message}")
        yield results


def _show_tables(signature: str, results: list[Result], settings: Settings) -> None:
    verdict = settings.metrics is None or "score" in settings.metrics
    columns = ["phrase", *(("score", "label", "confidence") if verdict else ())]
    columns += ["frequency", "documents"]
    scored = [result for result in results if result.error is None]
    show(
        table(columns, (_row(result, columns) for result in results)),
        _metrics(scored, metric_names(settings)),
        "" if settings.explain else section("Meanings", _meanings(scored)),
        section("Notes", table((), (row for result in results for row in _notes(result)))),
        *map(explanation, scored),
        f"signature  {signature}",
    )


def _row(result: Result, columns: Sequence[str]) -> list[Cell]:
    """What was refused as a phrase has no confidence to show."""
    shown = ("phrase", "label") if result.error else columns
    return [getattr(result, name) if name in shown else None for name in columns]


def _metrics(results: list[Result], names: list[str]) -> str:
    if not results or not names:
        return ""
    if len(results) > SIDE_BY_SIDE:
        header = ["phrase", *names]
        rows = [[r.phrase, *(_figures(r.metrics[name]) for name in names)] for r in results]
    else:
        header = ["metric", *(result.phrase for result in results), "raw is literal if"]
        rows = [
            [name, *(_figures(r.metrics[name]) for r in results), _LITERAL_IF[metric.direction]]
            for name, metric in results[0].metrics.items()
        ]
    return f"{table(header, rows)}\n{_SCALED}"


def _figures(metric: MetricValue) -> str:
    if metric.value is None:
        return cell(None)
    scaled = cell(None) if metric.scaled is None else f"{metric.scaled:.2f}"
    return f"{scaled} ({cell(metric.value)})"


def _meanings(results: list[Result]) -> str:
    """The first that a dictionary gives. `--explain` shows them all."""
    rows, footnote = [], ""
    for result in results:
        if meanings := [meaning for entry in result.entries for meaning in entry.meanings]:
            is_literal = result.label == "literal"
            rows.append((result.phrase[:40] + " *" * is_literal, meanings[0]))
            footnote = f"\n{_RARER_SENSE}" if is_literal else footnote
    return table((), rows) + footnote


def _notes(result: Result) -> list[tuple[str, str]]:
    """The error, the warnings, and each reason once with the metrics that it leaves empty."""
    reasons: dict[str, list[str]] = {}
    for name, metric in result.metrics.items():
        if metric.reason:
            reasons.setdefault(metric.reason.message, []).append(name)
    notes = [notice.message for notice in (result.error, *result.warnings) if notice]
    notes += [f"{', '.join(names)}: {reason}" for reason, names in reasons.items()]
    return [(result.phrase[:40], message) for message in notes]
