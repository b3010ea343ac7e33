"""`compositionality evaluate`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any, get_args

import click
from click.core import ParameterSource

from app.cli import evaluation_tables, options
from app.cli.terminal import note, show, show_csv, show_json
from app.exports import Cell, to_csv, to_json
from app.starter import index_if_any
from compositionality.errors import InputError, SettingError
from compositionality.evaluation import ratings
from compositionality.evaluation.comparison import compare
from compositionality.evaluation.gold import Gold, read_gold
from compositionality.evaluation.labels import UseReport, evaluate_uses
from compositionality.evaluation.plot import check_plot_path, plot_bins
from compositionality.evaluation.ratings import Report
from compositionality.options import Settings
from compositionality.tables.uses import Higher, UseFile, holds_labelled_uses, read_uses, use_table

Side = dict[str, Any]
"""The index and the fields of `Settings` that one report is made with."""

_SETTINGS = {field.name for field in fields(Settings)}
_FOR_RATINGS = (_SETTINGS - {"dictionaries"}) | {"plot", "rating_column"}
_GOLD_COLUMNS = ("line", "phrase", "rating", "text", "gold")
_TYPED = ParameterSource.COMMANDLINE


@click.command()
@click.argument("gold", type=options.PATH)
@options.index_option
@options.output_option()
@options.option(
    "--against",
    type=options.TEXT,
    multiple=True,
    metavar="OPTION=VALUE",
    help="Compare with a second run in which this option differs, such as preset=paper, "
    "dictionaries=none or index=PATH. Repeatable.",
)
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
@options.option("--text-column", type=options.TEXT, help="In a file of uses, the texts' column.")
@options.option("--label-column", type=options.TEXT, help="In a file of uses, the labels' column.")
@options.option("--split", type=options.TEXT, help="In a file of uses, the one split to judge.")
@options.option(
    "--higher",
    type=click.Choice(get_args(Higher)),
    help="What a higher rating means, or the label 1.",
)
@options.flags(Settings, without=("explain", "examples"))
@click.pass_context
def evaluate(
    context: click.Context,
    /,
    gold: Path,
    output: str,
    against: tuple[str, ...],
    per_phrase: Path | None,
    plot: Path | None,
    **given: Any,
) -> None:
    """Measure agreement with people's ratings of phrases, or with their labels of single uses.

    GOLD is a table of phrases and ratings, or the file of Farahmand 2015, Reddy 2011 or
    Ramisch 2016 as published. The score, every metric and two baselines are correlated with it.
    A row that a metric cannot score takes the median: none is dropped.

    Or GOLD has the columns phrase, text and label (idiomatic or literal). Then each use is
    judged, which needs no index.

    \b
      compositionality evaluate ratings.tsv
      compositionality evaluate survey.xlsx --rating-column mean --higher idiomatic
      compositionality evaluate ratings.tsv --plot bins.png --per-phrase rows.csv
      compositionality evaluate ratings.tsv --against preset=paper
      compositionality evaluate uses.jsonl --split dev
    """
    if given["split"] and context.get_parameter_source("split") != _TYPED:
        from indexer.readers.options import Split

        # `index` reads this variable too, and its values name no part of a set.
        given["split"] = None if given["split"] in get_args(Split) else given["split"]
    if given["metrics"]:  # The baselines are always reported.
        given["metrics"] = tuple(m for m in given["metrics"] if m not in ratings.BASELINES)
    side = {name: given.pop(name) for name in list(given) if name in {"index", *_SETTINGS}}
    changes = _changes(context, against, set(side) - {"metrics"})
    sides = [side, side | changes] if changes else [side]
    for each in sides:
        options.check_metrics(_settings(each))
    if plot:
        check_plot_path(plot)
    if per_phrase:
        _check_target(per_phrase, gold)
    rows = _read(gold, **given)
    reports: list[Report] | list[UseReport]
    if isinstance(rows, UseFile):
        _check_for_uses(context, changes)
        reports = list(_judge(rows, sides))
    else:
        reports = list(_score(rows, sides))
    report, comparison = reports[0], compare(reports[0], reports[1]) if changes else None

    if per_phrase:
        _write_rows(per_phrase, *(each.phrase_table() for each in reports))
    if plot and isinstance(report, Report):
        plot_bins(report, plot)
    if output == "json":
        show_json(report.summary() | ({"comparison": asdict(comparison)} if comparison else {}))
    elif output == "csv":
        show_csv(evaluation_tables.csv_rows(report, comparison))
        for warning in (*report.warnings, *(comparison.warnings if comparison else ())):
            note(warning.message)
    else:
        show(*evaluation_tables.blocks(report, comparison))


def _changes(context: click.Context, against: tuple[str, ...], names: set[str]) -> Side:
    """Each value is read by the option that it names, so it is checked in the same way."""
    known = {str(p.name): p for p in context.command.params if p.name in names}
    changes: Side = {}
    for pair in against:
        flag, _, text = pair.partition("=")
        name = flag.strip().lstrip("-").replace("-", "_")
        if name not in known or not text or name in changes:
            listed = ", ".join(known).replace("_", "-")
            message = f"{pair!r}: write OPTION=VALUE, once for each option, with one of {listed}."
            raise click.BadParameter(message, param_hint="--against")
        try:
            changes[name] = known[name].process_value(
                context, (text,) if known[name].multiple else text
            )
        except click.BadParameter as error:
            raise click.BadParameter(f"{pair}: {error.message}", param_hint="--against") from None
    return changes


def _settings(side: Side) -> Settings:
    return Settings(**{name: value for name, value in side.items() if name in _SETTINGS})


def _read(
    gold: Path,
    rating_column: tuple[str, ...],
    text_column: str | None,
    label_column: str | None,
    split: str | None,
    **shared: Any,
) -> Gold | UseFile:
    data, name = options.read_bytes(gold), options.name_of(gold)
    of_uses: dict[str, Any] = {"text_column": text_column, "label_column": label_column}
    if text_column or label_column or split:
        return read_uses(data, name=name, labelled=True, split=split, **of_uses, **shared)
    try:
        table = use_table(data, name, shared["sheet"], [shared["column"]])
        labelled = not rating_column and holds_labelled_uses(table)
    except InputError:  # Then the reader of ratings, which knows more layouts, names the fault.
        labelled = False
    if labelled:
        return read_uses(table, labelled=True, **shared)
    return read_gold(data, name=name, rating_column=rating_column or None, **shared)


def _check_for_uses(context: click.Context, changes: Side) -> None:
    typed = [n for n in context.params if context.get_parameter_source(n) == _TYPED]
    idle = [name for name in typed if name in _FOR_RATINGS]
    idle += [name for name in changes if name != "dictionaries"]
    if idle:
        raise SettingError(
            f"--{idle[0].replace('_', '-')} is for a file of ratings, and this is a file of "
            "labelled uses. Leave it out: only --dictionaries bears on how a use is judged."
        )


def _judge(uses: UseFile, sides: list[Side]) -> Iterator[UseReport]:
    from compositionality import Annotator

    # Both are opened first, so that a slip in the second does not wait for the first one's run.
    for annotator in [Annotator.open(dictionaries=side["dictionaries"]) for side in sides]:
        note(f"Judging {len(uses.rows):,} uses")
        yield evaluate_uses(annotator, uses)


def _score(gold: Gold, sides: list[Side]) -> Iterator[Report]:
    from compositionality import Scorer

    paths = dict.fromkeys(side["index"] for side in sides)
    scorers = {path: Scorer.open(index_if_any(path)) for path in paths}
    for side in sides:  # This opens the dictionaries, so that a slip in a name shows at once.
        scorers[side["index"]].signature(_settings(side))
    for side in sides:
        note(f"Scoring {len(gold.rows):,} phrases")
        yield ratings.evaluate(scorers[side["index"]], gold, _settings(side))


def _check_target(target: Path, gold: Path) -> None:
    if target.is_dir() or not target.parent.is_dir():
        raise SettingError(f"Cannot write {target}: name a file in a folder that exists.")
    if target.exists() and gold.exists() and target.samefile(gold):
        raise SettingError(f"{target} is the gold file. Name another for --per-phrase.")


def _write_rows(
    target: Path, rows: Sequence[Mapping[str, Cell]], *others: Sequence[Mapping[str, Cell]]
) -> None:
    for other in others:
        rows = [
            {**row, **{f"against_{k}": v for k, v in twin.items() if k not in _GOLD_COLUMNS}}
            for row, twin in zip(rows, other, strict=True)
        ]
    lines: list[list[Cell]] = [list(rows[0]), *(list(row.values()) for row in rows)]
    as_json = target.suffix.lower() == ".json"
    target.write_bytes(to_json(rows, indent=True) if as_json else to_csv(lines))
