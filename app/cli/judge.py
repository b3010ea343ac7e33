"""`compositionality judge`."""

from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path

import click
from tqdm import tqdm

from app.cli import options
from app.cli.terminal import note, show, show_csv, show_json, table
from app.exports import Cell
from compositionality.annotation import Annotator
from compositionality.results import Judgement, Use

_USES_A_STEP = 512
_OFFSET = click.IntRange(min=0)


@click.command()
@click.argument("phrase", type=options.TEXT, required=False)
@click.option("--text", type=options.TEXT, help="The sentence or paragraph that uses PHRASE.")
@click.option("--start", type=_OFFSET, metavar="N", help="Where the use starts, in code points.")
@click.option("--end", type=_OFFSET, metavar="N", help="Where it ends. Default: the first use.")
@click.option("--file", type=options.PATH, help="A table of uses; - is standard input.")
@options.table_options
@options.option("--text-column", type=options.TEXT, help="The texts' column.")
@options.dictionaries_option
@options.output_option()
def judge(
    phrase: str | None,
    text: str | None,
    start: int | None,
    end: int | None,
    file: Path | None,
    column: str | None,
    sheet: str | None,
    text_column: str | None,
    dictionaries: tuple[str, ...] | None,
    output: str,
) -> None:
    """Tell how literal one use of a phrase is, from 0 (idiomatic) to 1 (literal).

    A file has a row for each use, with the columns `phrase` and `text`, and perhaps `start` and
    `end`. A use that cannot be judged has its own error. No index is needed.

    \b
      compositionality judge "piece of cake" --text "Setup is a piece of cake."
      compositionality judge --file uses.csv --output csv > judged.csv
    """
    if file is None:
        if phrase is None or text is None:
            raise click.UsageError("Give PHRASE with --text, or --file.")
        if (start is None) != (end is None):
            raise click.UsageError("Give both --start and --end, or neither.")
        uses = [Use(phrase, text, start, end)]
    elif any(each is not None for each in (phrase, text, start, end)):
        raise click.UsageError("With --file, the file gives each phrase, text, start and end.")
    else:
        from compositionality.evaluation.uses import read_uses

        content, name = options.read_bytes(file), options.name_of(file)
        read = read_uses(content, name=name, column=column, text_column=text_column, sheet=sheet)
        for warning in read.warnings:
            note(warning.message)
        uses = read.uses
    annotator = Annotator.open(dictionaries=dictionaries)
    results, signature = _judged(annotator, uses), annotator.signature()
    if output == "json":
        show_json({"signature": signature, "results": results})
    elif output == "csv":
        names = [field.name for field in fields(Judgement) if field.name != "error"]
        rows = (
            [*(getattr(it, name) for name in names), it.error.code if it.error else None, signature]
            for it in results
        )
        show_csv([[*names, "error", "signature"], *rows])
    else:
        header = ("phrase", "text", "literalness", "label", "meaning")
        show(table(header, map(_row, results)), f"signature  {signature}")


def _judged(annotator: Annotator, uses: Sequence[Use]) -> list[Judgement]:
    results: list[Judgement] = []
    with tqdm(total=len(uses), unit=" uses", leave=False, disable=None, delay=2) as bar:
        for first in range(0, len(uses), _USES_A_STEP):
            results += annotator.judge_all(uses[first : first + _USES_A_STEP])
            bar.update(len(results) - first)
    return results


def _row(result: Judgement) -> tuple[Cell, ...]:
    if result.error:
        return result.phrase, None, None, "error", result.error.message
    return result.phrase, result.text, result.literalness, result.label, result.meaning
