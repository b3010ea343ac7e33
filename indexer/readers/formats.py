"""The table of formats, and how a file's format is told."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from indexer.readers import jsonl, text
from indexer.readers.document import Document
from indexer.readers.source import Source


@dataclass(frozen=True)
class Format:
    """One kind of corpus file."""

    name: str
    summary: str
    read: Callable[[Source], Iterator[Document]]
    matches: Callable[[str], bool] | None = None
    """Whether a text that begins like this is of this format."""
    suffixes: tuple[str, ...] = ()
    """These decide only where no format matches the content."""
    magic: bytes = b""
    """The first bytes of a binary format, which is not decoded."""


# The first row that matches wins.
FORMATS: dict[str, Format] = {
    row.name: row
    for row in (
        Format("jsonl", "JSON Lines", jsonl.read_jsonl, jsonl.is_jsonl, (".jsonl", ".ndjson")),
        Format("text", "Plain text", text.read_text, suffixes=(".txt",)),
    )
}


def binary_format(head: bytes) -> Format | None:
    return next((row for row in FORMATS.values() if row.magic and head.startswith(row.magic)), None)


def format_by_content(head: str) -> Format | None:
    return next((row for row in FORMATS.values() if row.matches and row.matches(head)), None)


def format_by_suffix(suffix: str) -> Format | None:
    return next((row for row in FORMATS.values() if suffix in row.suffixes), None)
