"""`compositionality discover`."""

from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

import click

from app.cli.options import (
    PATH,
    TEXT,
    config_options,
    dictionaries_option,
    index_option,
    name_of,
    option,
    output_option,
    read_bytes,
    switch,
    terms,
    terms_options,
)
from app.cli.terminal import in_context, note, show, show_json, table, write
from app.config import POSITIVE
from app.exports import Cell, idioms_file, lists_literal
from app.starter import index_or_starter
from compositionality import Scorer, discovery
from compositionality.discovery import Filters
from compositionality.discovery.synonyms import revised, size_warning
from compositionality.formats.decoding import decode
from compositionality.matching.wordings import PATTERNS
from compositionality.results import Idiom
from compositionality.store import read_info

_WORDS_AROUND = 4


@click.command()
@index_option
@output_option("synonyms")
@option("--top", type=click.IntRange(min=0), default=100, help="How many to list; 0 is all.")
@option(
    "--method",
    type=click.Choice(get_args(discovery.Method)),
    default="score",
    help="What the ranking goes by. `terms` ranks the corpus's terminology.",
)
@option("--pattern", type=click.Choice(PATTERNS), help="Only phrases of this kind.")
@option("--min-count", type=POSITIVE, default=Filters.min_count, help="The fewest occurrences.")
@option(
    "--min-documents", type=POSITIVE, default=Filters.min_documents, help="The fewest documents."
)
@option(
    "--max-score", type=click.FloatRange(0, 1), default=Filters.max_score, help="The highest score."
)
@option("--contains", type=TEXT, metavar="WORD", help="Only phrases with this word.")
@option(
    "--names",
    type=click.Choice(["exclude", "include", "only"]),
    default=Filters.names,
    help="What to do with proper names.",
)
@switch("fillers", 'Keep fillers such as "of course".', default=Filters.fillers)
@terms_options("exclude", "A known term to leave out.")
@switch("unlisted", "Only phrases that no dictionary in use has.")
@option(
    "--literal/--no-literal",
    default=None,
    show_default=False,
    help="Keep phrases labelled literal. By default, every output but `synonyms` does.",
)
@dictionaries_option
@switch("wordnet-phrases", "Use the dictionaries' phrases at all.", default=Filters.wordnet_phrases)
@config_options(["reference"])
@switch("examples", "Quote a sentence of the corpus for each phrase.", default=True)
@switch(
    "keep-words",
    "For `synonyms`: keep the words beside the joined token, so that no search loses a hit.",
    default=True,
)
@option("--previous", type=PATH, help="For `synonyms`: the file in use, whose rules are to stay.")
@switch("progress", "Show progress on stderr.", default=True)
def discover(
    index: Path | None,
    output: str,
    top: int,
    exclude: tuple[str, ...],
    exclude_file: Path | None,
    literal: bool | None,
    dictionaries: tuple[str, ...] | None,
    examples: bool,
    keep_words: bool,
    previous: Path | None,
    progress: bool,
    **choices: Any,
) -> None:
    """Rank the corpus's own idioms, the most idiomatic first, or its terms.

    The first run searches the corpus, which may take minutes; later ones read a cache. The output
    `synonyms` is a file for Solr or Elasticsearch that gives each phrase one token.

    \b
      compositionality discover --top 50
      compositionality discover --pattern verb-object --contains hand
      compositionality discover --method terms --unlisted --top 500 --output csv > terms.csv
      compositionality discover --top 0 --output synonyms > synonyms.txt
    """
    choices |= {"exclude": terms(exclude, exclude_file), "literal": lists_literal(literal, output)}
    if previous and output != "synonyms":
        raise click.UsageError("--previous is for a synonyms file: add --output synonyms.")
    old_rules = _read_rules(previous) if previous else None
    scorer = Scorer.open(index_or_starter(index), dictionaries=dictionaries)
    if ranks_terms := choices["method"] == "terms":
        choices["reference"] = index_or_starter(choices["reference"])
        if read_info(choices["reference"]).fingerprint == scorer.info.fingerprint:
            note("The corpus is its own reference, so keyness plays no part. See --reference.")
    idioms = discovery.discover(scorer, top=top, progress=progress, **choices)
    if not idioms:
        note(_advice(scorer.info.documents, choices["min_count"], choices["min_documents"]))
    if not examples:
        idioms = [replace(idiom, example=None) for idiom in idioms]
    signature = discovery.signature(scorer, **choices)
    cut_off = Filters(max_score=choices["max_score"], literal=choices["literal"]).cut_off
    if output == "json":
        show_json({"signature": signature, "cut_off": cut_off, "results": idioms})
    elif output == "table":
        last = "example" if ranks_terms else "other forms"
        header = ["rank", "phrase", *(["termhood"] if ranks_terms else []), "score", "label"]
        header += ["frequency", "documents", "pattern", last]
        rows = (_row(rank, idiom) for rank, idiom in enumerate(idioms, 1))
        footer = [f"cut-off    {cut_off:g}"] if cut_off < 1 else []
        show(table(header, rows), *footer, f"signature  {signature}")
    elif output == "synonyms":
        rules, changes = revised(idioms, keep_words=keep_words, previous=old_rules)
        write(rules.encode())
        if old_rules is not None:
            counts = ", ".join(f"{len(tokens)} {name}" for name, tokens in vars(changes).items())
            note(f"Rules: {counts}. The file's first comments list them.")
        if warning := size_warning(rules):
            note(warning)
    else:
        write(idioms_file(output, idioms))


def _advice(documents: int, min_count: int, min_documents: int) -> str:
    if documents < min_documents:
        return (
            f"A phrase must stand in {min_documents:,} documents, and the index has {documents:,}. "
            "Give --min-documents 1, or index the text again with --split paragraph."
        )
    return (
        f"No phrase passes the filters, which include --min-count {min_count} and --min-documents "
        f"{min_documents}. Loosen them, or index more text."
    )


def _read_rules(file: Path) -> str:
    """A wrong file is refused now, and not after the search."""
    text = decode(read_bytes(file), name=name_of(file)).text
    revised([], previous=text)
    return text


def _row(rank: int, idiom: Idiom) -> tuple[Cell, ...]:
    kind = f"{idiom.pattern} (name)" if idiom.name else idiom.pattern
    if idiom.termhood is None:
        last = ", ".join([form for form in idiom.forms if form != idiom.phrase][:3])
    elif example := idiom.example:
        last = in_context(example.text, example.start, example.end, _WORDS_AROUND)
    else:
        last = ""
    return (
        rank,
        idiom.phrase,
        *(() if idiom.termhood is None else (idiom.termhood,)),
        idiom.score,
        idiom.label,
        idiom.frequency,
        idiom.documents,
        kind,
        last,
    )
