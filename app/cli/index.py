"""`compositionality index`."""

import sys
from contextlib import redirect_stdout
from typing import Any, get_args

import click

from app.cli.info import show_addition, show_info
from app.cli.options import INDEX, POSITIVE, flags, option, output_option, switch
from app.cli.terminal import note
from app.starter import NO_CORPUS, IndexChoice
from compositionality.errors import BuildError
from compositionality.options import LanguageCode
from indexer.readers import FORMATS, ReadOptions


@click.command()
@click.argument("sources", nargs=-1, required=True, metavar="SOURCE...")
@option("--index", type=INDEX, help="The folder to write. Only `starter` needs none.")
@switch("append", "Add the documents to the index that is there. Its own sources are not needed.")
@switch(
    "replace",
    "Let the index lose documents that the sources lack. With --append, let a new text take the "
    "place of the old one with its id.",
)
@switch("keep-both", "With --append: add a document although the index has another with its id.")
@output_option()
@option(
    "--format", type=click.Choice(list(FORMATS)), help="By default, told by suffix and content."
)
@flags(ReadOptions)
@switch("keep-duplicates", "Keep documents whose text an earlier one has.", default=None)
@option("--language", type=click.Choice(get_args(LanguageCode)), help="The corpus's language: en.")
@option("--window", type=POSITIVE, help="A word's context in the ranked lists, each side: 5.")
@switch(
    "parse",
    "Take Lin's triples from spaCy's parser, which is far slower than patterns.",
    default=None,
)
@option("--workers", type=POSITIVE, help="Processes. By default, by the number of cores.")
@option("--scheduler", metavar="ADDRESS", help="Build on this Dask cluster.")
@switch("progress", "Show progress on stderr.", default=True)
def index(sources: tuple[str, ...], index: IndexChoice, output: str, **choices: Any) -> None:
    """Build an index from a corpus.

    A SOURCE is a file, a folder, an archive, - for standard input, or a corpus that is
    downloaded: starter, simplewiki or enwiki. An index already in the folder goes on answering
    until the new one replaces it. A build that would lose one of its documents is refused without
    --replace. Run an interrupted build again, and it resumes.

    With --append, --window, --parse and --keep-duplicates are the index's own unless given.

    \b
      compositionality index starter
      compositionality index articles.jsonl.gz notes/ --index my-index
      compositionality index next-week/ --index my-index --append
      compositionality index DISK4 DISK5 --index trec-index
      compositionality index enwiki --max-words 100000000 --index wiki-index
    """
    from compositionality.resources import starter_index_dir
    from compositionality.store import read_info
    from indexer import build_index

    if index == NO_CORPUS:
        raise click.UsageError("--index none means no corpus. For a folder, write ./none.")
    if index is None and sources != ("starter",):
        raise click.UsageError(
            "Name the folder to write with --index DIR or COMPOSITIONALITY_INDEX."
        )
    can_ask = sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()
    folder = index or starter_index_dir()
    before = read_info(folder.expanduser()) if choices["append"] else None
    info = build_index(list(sources), folder, on_replace=_ask if can_ask else None, **choices)
    if before and output == "table":
        show_addition(before, info)
    else:
        show_info(info, output)
    if warnings := info.warnings[len(before.warnings) if before else 0 :]:
        more = f" The report lists {len(warnings) - 1:,} more." if warnings[1:] else ""
        note(f"Warning: {warnings[0].name}: {warnings[0].reason}{more}")


def _ask(warning: str) -> None:
    note(warning)
    # click's own prompt would put a space into the results on stdout.
    with redirect_stdout(sys.stderr):
        if not click.confirm("Replace it?"):
            raise BuildError("The index is left as it is.")
