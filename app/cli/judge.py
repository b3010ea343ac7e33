"""`compositionality judge`."""

import os
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path

import click
from tqdm import tqdm

from app.cli import options
from app.cli.terminal import in_context, meanings, note, show, show_json, table, write
from app.exports import Cell, columns_csv
from compositionality.annotation import Annotator
from compositionality.options import AnnotateOptions
from compositionality.results import Judgement, Use

_USES_A_STEP = 512
_WORDS_AROUND = 3
_OFFSET = click.IntRange(min=0)


@click.command()
@click.argument("given", nargs=-1, type=options.TEXT, metavar="[PHRASE]")
@click.option(
    "--text",
    type=options.TEXT,
    multiple=True,
    help="The sentence or paragraph that uses PHRASE. Repeatable.",
)
@click.option("--start", type=_OFFSET, metavar="N", help="Where the use starts, in code points.")
@click.option("--end", type=_OFFSET, metavar="N", help="Where it ends. Default: the first use.")
@click.option("--file", "-f", type=options.PATH, help="A table of uses; - is standard input.")
@options.table_options
@options.option("--text-column", type=options.TEXT, help="The texts' column.")
@options.dictionaries_option
@options.flags(AnnotateOptions, "language")
@options.output_option()
def judge(
    given: Sequence[str],
    text: Sequence[str],
    start: int | None,
    end: int | None,
    file: Path | None,
    column: str | None,
    sheet: str | None,
    text_column: str | None,
    dictionaries: tuple[str, ...] | None,
    language: str | None,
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
        if len(given) != 1 or not text:
            raise click.UsageError(_usage(given))
        if (start is None) != (end is None):
            raise click.UsageError("Give both --start and --end, or neither.")
        uses = [Use(given[0], each, start, end) for each in text]
    elif given or text or start is not None or end is not None:
        raise click.UsageError("With --file, the file gives each phrase, text, start and end.")
    else:
        from compositionality.tables.uses import read_uses

        content, name = options.read_bytes(file), options.name_of(file)
        read = read_uses(content, name=name, column=column, text_column=text_column, sheet=sheet)
        for warning in read.warnings:
            note(warning.message)
        uses = read.uses
    annotator = Annotator.open(dictionaries=dictionaries, language=language)
    results, signature = _judged(annotator, uses, language), annotator.signature()
    if output == "json":
        show_json({"signature": signature, "results": results})
    elif output == "csv":
        names = [field.name for field in fields(Judgement)]
        names.insert(names.index("error") + 1, "signature")
        rows = (
            vars(it) | {"error": it.error and it.error.code, "signature": signature}
            for it in results
        )
        write(columns_csv(names, rows))
    else:
        header = ("phrase", "use", "literalness", "label", "meaning")
        show(table(header, map(_row, uses, results)), f"signature  {signature}")


def _usage(given: Sequence[str]) -> str:
    if len(given) == 1 and os.path.isfile(given[0]):
        return f"To judge the uses in a file, give --file {given[0]}"
    return (
        "Give one phrase and, with --text, the sentence that uses it. Put each in quotes:\n"
        '  compositionality judge "piece of cake" --text "Setup is a piece of cake."\n'
        "For many uses, give a table with --file."
    )


def _judged(annotator: Annotator, uses: Sequence[Use], language: str | None) -> list[Judgement]:
    results: list[Judgement] = []
    with tqdm(total=len(uses), unit=" uses", leave=False, disable=None, delay=2) as bar:
        for first in range(0, len(uses), _USES_A_STEP):
            results += annotator.judge_many(uses[first : first + _USES_A_STEP], language=language)
            bar.update(len(results) - first)
    return results


def _row(use: Use, result: Judgement) -> tuple[Cell, ...]:
    if result.error:
        return result.phrase, None, None, "error", result.error.message
    quoted = in_context(use.text, result.start or 0, result.end or 0, _WORDS_AROUND)
    return result.phrase, quoted, result.literalness, result.label, meanings(result)
