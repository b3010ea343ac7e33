"""`compositionality index`."""

from pathlib import Path
from typing import Any, get_args

import click

from app.cli.info import show_info
from app.cli.options import PATH, TEXT, option, output_option, switch
from app.cli.terminal import note
from app.config import POSITIVE
from indexer.readers import FORMATS, ReadOptions
from indexer.readers.options import Split


@click.command()
@click.argument("sources", nargs=-1, required=True, metavar="SOURCE...")
@option("--index", type=PATH, help="The folder to write. Only `starter` needs none.")
@output_option()
@option(
    "--format", type=click.Choice(list(FORMATS)), help="By default, told by suffix and content."
)
@option("--text-field", type=TEXT, help="The field or column of the text; commas between several.")
@option("--id-field", type=TEXT, help="The field or column of a document's id.")
@option("--title-field", type=TEXT, help="The field or column of a document's title.")
@option(
    "--split",
    type=click.Choice(get_args(Split)),
    default=ReadOptions.split,
    help="What one document is in plain text.",
)
@option("--encoding", help="The text's encoding. By default, told by content.")
@option("--max-words", type=POSITIVE, help="Stop reading after about this many words.")
@switch("skip-bad", "Count a damaged file and go on, rather than fail.")
@switch("keep-duplicates", "Keep documents whose text an earlier one has.")
@switch("exclude-cr", "Leave out TREC's Congressional Record.")
@option(
    "--max-record-mb",
    type=POSITIVE,
    default=ReadOptions.max_record_mb,
    help="The ceiling on one record, line or page.",
)
@option(
    "--max-expansion",
    type=POSITIVE,
    default=ReadOptions.max_expansion,
    help="The ceiling on how many times its own size a file may unpack to.",
)
@option(
    "--window", type=POSITIVE, default=5, help="A word's context in the ranked lists, each side."
)
@switch("parse", "Take Lin's triples from spaCy's parser, which is far slower than patterns.")
@option("--workers", type=POSITIVE, help="Processes. By default, by the number of cores.")
@option("--scheduler", metavar="ADDRESS", help="Build on this Dask cluster.")
@switch("progress", "Show progress on stderr.", default=True)
def index(sources: tuple[str, ...], index: Path | None, output: str, **choices: Any) -> None:
    """Build an index from a corpus.

    A SOURCE is a file, a folder, an archive, - for standard input, or a corpus that is
    downloaded: starter, simplewiki or enwiki. An index already in the folder goes on answering
    until the new one replaces it. Run an interrupted build again, and it resumes.

    \b
      compositionality index starter
      compositionality index articles.jsonl.gz notes/ --index my-index
      compositionality index DISK4 DISK5 --index trec-index
      compositionality index enwiki --max-words 100000000 --index wiki-index
    """
    from compositionality.resources import starter_index_dir
    from indexer import build_index

    if index is None and sources != ("starter",):
        raise click.UsageError(
            "Name the folder to write with --index DIR or COMPOSITIONALITY_INDEX."
        )
    info = build_index(list(sources), index or starter_index_dir(), **choices)
    show_info(info, output)
    if info.warnings:
        more = f" The report lists {len(info.warnings) - 1:,} more." if info.warnings[1:] else ""
        note(f"Warning: {info.warnings[0].name}: {info.warnings[0].reason}{more}")
