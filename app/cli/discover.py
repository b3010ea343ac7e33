"""`compositionality discover`."""

from pathlib import Path
from typing import Any

import click

from app.cli.options import TEXT, index_option, option, output_option, switch, terms, terms_options
from app.cli.terminal import note, show, show_json, table, write
from app.config import POSITIVE
from app.exports import Cell, idioms_file
from app.starter import index_or_starter
from compositionality import Scorer, discovery
from compositionality.discovery import Filters
from compositionality.phrases.tagging import PATTERNS
from compositionality.results import Idiom


@click.command()
@index_option
@output_option("synonyms")
@option("--top", type=click.IntRange(min=0), default=100, help="How many to list; 0 is all.")
@option(
    "--method",
    type=click.Choice(["score", "lin"]),
    default="score",
    help="What the ranking goes by.",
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
@switch("wordnet-phrases", "Use WordNet's entries for phrases.", default=Filters.wordnet_phrases)
@switch("progress", "Show progress on stderr.", default=True)
def discover(
    index: Path | None,
    output: str,
    top: int,
    exclude: tuple[str, ...],
    exclude_file: Path | None,
    **choices: Any,
) -> None:
    """Rank the corpus's own idioms, the most idiomatic first.

    The first run searches the corpus, which may take minutes; later ones read a cache. The output
    `synonyms` is a file for Solr or Elasticsearch that keeps these phrases whole.

    \b
      compositionality discover --top 50
      compositionality discover --pattern verb-object --contains hand
      compositionality discover --exclude-file glossary.csv --output csv > new-terms.csv
      compositionality discover --top 0 --max-score 0.4 --output synonyms > synonyms.txt
    """
    known = terms(exclude, exclude_file)
    scorer = Scorer.open(index_or_starter(index))
    idioms = discovery.discover(scorer, top=top, exclude=known, **choices)
    if not idioms:
        note("No phrase passes the filters. Loosen them, or index more text.")
    signature = discovery.signature(scorer, choices["wordnet_phrases"])
    if output == "json":
        show_json({"signature": signature, "results": idioms})
    elif output == "table":
        header = ("rank", "phrase", "score", "frequency", "documents", "pattern", "other forms")
        rows = (_row(rank, idiom) for rank, idiom in enumerate(idioms, 1))
        show(table(header, rows), f"signature  {signature}")
    else:
        write(idioms_file(output, idioms))


def _row(rank: int, idiom: Idiom) -> tuple[Cell, ...]:
    kind = f"{idiom.pattern} (name)" if idiom.name else idiom.pattern
    forms = ", ".join([form for form in idiom.forms if form != idiom.phrase][:3])
    return rank, idiom.phrase, idiom.score, idiom.frequency, idiom.documents, kind, forms
