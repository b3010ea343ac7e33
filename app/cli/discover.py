"""`compositionality discover`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from app.cli import options
from app.cli.options import PATH, name_of, option, read_bytes, switch
from app.cli.terminal import in_context, note, show, show_json, table, write
from app.exports import Cell, for_output, idioms_file
from app.starter import IndexChoice, index_or_starter
from compositionality import Scorer, discovery
from compositionality.discovery.synonyms import revised, size_warning
from compositionality.formats.decoding import decode
from compositionality.options import Filters, Settings
from compositionality.results import Idiom
from compositionality.store import read_info

_WORDS_AROUND = 4


@click.command()
@options.index_option
@options.output_option("synonyms")
@options.flags(Filters)
@options.flags(Settings, "examples")
@switch(
    "keep-words",
    "For `synonyms`: keep the words beside the joined token, so that no search loses a hit.",
    default=True,
)
@option("--previous", type=PATH, help="For `synonyms`: the file in use, whose rules are to stay.")
@switch("progress", "Show progress on stderr.", default=True)
def discover(
    index: IndexChoice,
    output: str,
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
    choices = for_output(choices, output)
    if previous and output != "synonyms":
        raise click.UsageError("--previous is for a synonyms file: add --output synonyms.")
    old_rules = _read_rules(previous) if previous else None
    scorer = Scorer.open(index_or_starter(index), dictionaries=choices.pop("dictionaries"))
    if ranks_terms := choices["method"] == "terms":
        choices["reference"] = index_or_starter(choices["reference"])
        if read_info(choices["reference"]).fingerprint == scorer.info.fingerprint:
            note("The corpus is its own reference, so keyness plays no part. See --reference.")
    idioms = discovery.discover(scorer, progress=progress, **choices)
    if not idioms:
        note(_advice(scorer.info.documents, choices["min_count"], choices["min_documents"]))
    if not examples:
        idioms = [replace(idiom, example=None) for idiom in idioms]
    signature = discovery.signature(scorer, **choices)
    cut_off = Filters(**choices).cut_off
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
