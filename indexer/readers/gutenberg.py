"""Project Gutenberg's books, without the header and the licence that each of them repeats."""

from collections.abc import Iterable, Iterator

from indexer.readers.document import Document
from indexer.readers.options import ReadOptions
from indexer.readers.source import Source
from indexer.readers.text import text_documents
from indexer.readers.words import GUTENBERG_END, GUTENBERG_START

_LONGEST_MARK = 200


def is_gutenberg(head: str, _: ReadOptions | None = None) -> bool:
    return "gutenberg" in head.lower() and any(map(_starts, head.split("\n")))


def read_gutenberg(source: Source) -> Iterator[Document]:
    lines = (f"{line}\n" for _, line in source.text_lines())
    return text_documents(source, book_lines(lines, inside=not is_gutenberg(source.head)))


def book_lines(lines: Iterable[str], inside: bool = False) -> Iterator[str]:
    """What stands between the marks of a book's start and end. A file may hold several books."""
    in_mark = False
    for line in lines:
        if _starts(line):
            # A long title carries the mark's closing stars over to the next line.
            inside, in_mark = True, not line.rstrip().endswith("*")
        elif GUTENBERG_END.match(line, 0, _LONGEST_MARK):
            inside = False
            yield "\n"
        elif inside and not (in_mark and line.rstrip().endswith("***")):
            in_mark = False
            yield line


def _starts(line: str) -> bool:
    return GUTENBERG_START.match(line, 0, _LONGEST_MARK) is not None
