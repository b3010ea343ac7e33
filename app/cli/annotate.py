"""`compositionality annotate`."""

import bisect
import re
from collections.abc import Iterator
from pathlib import Path

import click

from app.cli import options
from app.cli.terminal import note, show, show_json, table, write
from app.exports import Cell, records_csv
from app.starter import index_or_starter
from compositionality import Scorer, annotation
from compositionality.formats.decoding import decode
from compositionality.formats.not_text import require_text
from compositionality.results import Span


@click.command()
@click.argument("file", type=options.PATH, required=False)
@click.option("--text", type=options.TEXT, help="The text itself, in place of FILE.")
@options.index_option
@options.output_option()
@options.option(
    "--threshold",
    type=click.FloatRange(0, 1),
    help="Mark the candidates (WordNet's phrases, and those that the corpus singles out) that "
    "score below this. The default is 0.35, and up to 0.65 for a clear idiom.",
)
@options.terms_options("allow", "A phrase to mark whatever its score.")
@options.terms_options("deny", "A phrase never to mark.")
@options.option("--encoding", help="The file's encoding. By default, told by content.")
def annotate(
    file: Path | None,
    text: str | None,
    index: Path | None,
    output: str,
    threshold: float | None,
    allow: tuple[str, ...],
    allow_file: Path | None,
    deny: tuple[str, ...],
    deny_file: Path | None,
    encoding: str | None,
) -> None:
    """Mark the idioms of a text; FILE may be - for standard input.

    Markup and placeholders such as {name} are left alone. A score describes the phrase in general,
    not that one use. Offsets count code points. The JSON is the body of POST /annotate.

    \b
      compositionality annotate chapter.txt
      compositionality annotate --text "cut through the red tape" --output json
      compositionality annotate messages.xml --deny-file approved.txt --threshold 0.3
    """
    if (file is None) == (text is None):
        raise click.UsageError("Give either FILE or --text.")
    content = _read(file, encoding) if file else text or ""
    allowed, denied = options.terms(allow, allow_file), options.terms(deny, deny_file)
    scorer = Scorer.open(index_or_starter(index))
    spans = annotation.annotate(scorer, content, threshold=threshold, allow=allowed, deny=denied)
    if output == "json":
        show_json({"signature": scorer.signature(), "spans": spans})
    elif output == "csv":
        write(records_csv(Span, spans))
    else:
        if not spans:
            note("No idiom was found. --threshold 0.7 marks more.")
        header = ("line", "column", "text", "phrase", "score")
        show(table(header, _rows(content, spans)), f"signature  {scorer.signature()}")


def _read(file: Path, encoding: str | None) -> str:
    content, name = options.read_bytes(file), options.name_of(file)
    require_text(content, name, encoding)
    decoded = decode(content, encoding, name=name)
    if decoded.fallback:
        note(f"{name} is not UTF-8, and was read as Windows-1252. --encoding names another.")
    return decoded.text


def _rows(text: str, spans: list[Span]) -> Iterator[tuple[Cell, ...]]:
    starts = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", text))]
    for span in spans:
        line = bisect.bisect_right(starts, span.start)
        yield line, span.start - starts[line - 1] + 1, span.text, span.phrase, span.score
