"""The table of formats, and how a file's format is told."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from compositionality.formats.not_text import PARQUET
from indexer.readers import (
    delimited,
    html,
    json_file,
    jsonl,
    parquet,
    text,
    trec,
    wikiextractor,
    wikipedia,
)
from indexer.readers.document import Document
from indexer.readers.options import ReadOptions
from indexer.readers.source import Source

Matcher = Callable[[str, ReadOptions], bool]


@dataclass(frozen=True)
class Format:
    """One kind of corpus file."""

    name: str
    summary: str
    read: Callable[[Source], Iterator[Document]]
    matches: Matcher | None = None
    """Whether a text that begins like this is of this format."""
    suffixes: tuple[str, ...] = ()
    """These decide only where no format matches the content."""
    magic: bytes = b""
    """A pattern for the first bytes of a binary format, which is not decoded."""


def _opens(pattern: re.Pattern[str]) -> Matcher:
    return lambda head, _: bool(pattern.match(head))


# The first row that matches wins.
FORMATS: dict[str, Format] = {
    row.name: row
    for row in (
        Format("trec", "TREC SGML", trec.read_trec, _opens(trec.OPENING), (".sgml", ".trec")),
        Format("jsonl", "JSON Lines", jsonl.read_jsonl, jsonl.is_jsonl, (".jsonl", ".ndjson")),
        Format("json", "JSON", json_file.read_json, _opens(json_file.OPENING), (".json",)),
        Format("parquet", "Parquet", parquet.read_parquet, None, (".parquet",), PARQUET.magic),
        Format("wikipedia", "Wikipedia dump", wikipedia.read_wikipedia, _opens(wikipedia.OPENING)),
        Format(
            "wikiextractor",
            "wikiextractor's output",
            wikiextractor.read_wikiextractor,
            _opens(wikiextractor.OPENING),
        ),
        Format("html", "HTML", html.read_html, _opens(html.OPENING), (".html", ".htm", ".xhtml")),
        Format("csv", "CSV, any separator", delimited.read_table, delimited.is_table, (".csv",)),
        Format("tsv", "Another name for csv", delimited.read_table, None, (".tsv", ".tab")),
        Format("text", "Plain text", text.read_text, None, (".txt",)),
    )
}


def binary_format(head: bytes) -> Format | None:
    return next((row for row in FORMATS.values() if row.magic and re.match(row.magic, head)), None)


def format_by_content(head: str, options: ReadOptions) -> Format | None:
    return next(
        (row for row in FORMATS.values() if row.matches and row.matches(head, options)), None
    )


def format_by_suffix(suffix: str) -> Format | None:
    return next((row for row in FORMATS.values() if suffix in row.suffixes), None)
