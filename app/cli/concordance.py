"""`compositionality concordance`."""

import shutil
import sys
from collections.abc import Sequence
from typing import Any

import click

from app.cli import options
from app.cli.terminal import note, one_line, section, show, show_json, table, width, write
from app.exports import Cell, concordance_csv, for_output
from app.starter import IndexChoice, index_or_starter
from compositionality.concordance.records import Concordance, ConcordanceLine
from compositionality.errors import SettingError
from compositionality.options import ConcordanceOptions, Settings

_SHOWN = 10
_NARROWEST_SIDE = 15
_MARGINS = 5
_LONGEST_ID = 24


@click.command()
@click.argument("words", nargs=-1, required=True, type=options.TEXT, metavar="PHRASE")
@options.index_option
@options.output_option()
@options.flags(ConcordanceOptions)
@options.flags(Settings, "examples")
def concordance(
    words: Sequence[str], index: IndexChoice, output: str, examples: bool, **choices: Any
) -> None:
    """List every use of a phrase or a word, with the words around it.

    The table and the JSON also give the spread over documents, the forms and the strongest
    collocates. The JSON is the body of GET /concordance.

    \b
      compositionality concordance "red tape" --sort left
      compositionality concordance "piece of cake" --label literal
      compositionality concordance tape --sample 200 --seed 1 --output csv > tape.csv
    """
    from compositionality import Scorer
    from compositionality.concordance.concordancer import words_of
    from compositionality.concordance.search import Search

    if not examples:
        raise SettingError(
            "A concordance quotes the corpus, which --no-examples or COMPOSITIONALITY_EXAMPLES "
            "forbids. Give --examples to allow it."
        )
    phrase = " ".join(words)
    words_of(phrase)
    chosen = ConcordanceOptions(**for_output(choices, output))
    scorer = Scorer.open(index_or_starter(index))
    search = Search(scorer.concordancer, phrase, chosen)
    for warning in search.warnings:
        note(warning.message)
    if output == "csv":
        for piece in concordance_csv(search.pieces()):
            write(piece)
        return
    page = search.page(scorer.signature(dictionaries=chosen.dictionaries))
    if output == "json":
        show_json(page)
    else:
        show(_lines(page.results, chosen.judges), _place(page), *_summary(page))


def _lines(lines: Sequence[ConcordanceLine], judged: bool) -> str:
    """The uses one above the other. Only a terminal has their contexts cut to its width."""
    if not lines:
        return ""
    header = ["document", *(["literalness"] if judged else []), "use"]
    documents, room = [one_line(line.document) for line in lines], sys.maxsize
    if sys.stdout.isatty():
        documents = [_ending(name) for name in documents]
        taken = max(map(width, (header[0], *documents)))
        taken += max(width(one_line(line.text)) for line in lines) + (len(header[1]) + 2) * judged
        room = max((shutil.get_terminal_size().columns - taken - _MARGINS) // 2, _NARROWEST_SIDE)
    lefts = [_cut(one_line(line.left)[::-1], room)[::-1] for line in lines]
    widest = max(map(width, lefts))
    rows: list[list[Cell]] = [
        [
            document,
            *([line.literalness] if judged else []),
            f"{' ' * (widest - width(left))}{left}[{line.text}]{_cut(one_line(line.right), room)}",
        ]
        for line, document, left in zip(lines, documents, lefts, strict=True)
    ]
    return table(header, rows, wrap=False)


def _ending(name: str) -> str:
    """Ids mostly differ at their ends."""
    return name if len(name) <= _LONGEST_ID else "…" + name[1 - _LONGEST_ID :]


def _cut(text: str, columns: int) -> str:
    text = text[:columns]
    while width(text) > columns:
        text = text[:-1]
    return text


def _place(page: Concordance) -> str:
    if not page.results:
        return (
            f"No line from {page.offset + 1:,} on, of {page.total:,}." if page.total else "No line."
        )
    last = page.offset + len(page.results)
    more = f" For the next page, give --offset {last}." if last < page.total else ""
    return f"Lines {page.offset + 1:,} to {last:,} of {page.total:,}.{more}"


def _summary(page: Concordance) -> list[str]:
    spread = page.spread
    counts = (
        ("uses", page.frequency),
        ("documents", spread.documents),
        ("documents in the corpus", spread.corpus_documents),
    )
    documents = ((each.document, each.count) for each in spread.top_documents)
    collocates = ((each.word, each.count, each.log_dice) for each in page.collocates[:_SHOWN])
    sampled = f", around {page.collocates_from:,} uses" * (page.collocates_from < page.frequency)
    forms = [(each.form, each.count) for each in page.forms[:_SHOWN]]
    if rest := page.forms[_SHOWN:]:
        forms.append((f"({len(rest):,} more)", sum(each.count for each in rest)))
    return [
        section("Spread", table((), counts)),
        section("Documents with the most uses", table((), documents)),
        section("Forms", table((), forms)),
        section(f"Collocates{sampled}", table(("word", "count", "logDice"), collocates)),
        f"signature  {page.signature}",
    ]
