"""Plain text: a file, a paragraph or a line to each document."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from indexer.readers.document import Document, wrapped_paragraphs
from indexer.readers.source import Source

# Document frequencies and "the top 100 documents" mean nothing in a corpus of one huge document.
HUGE_CHARACTERS = 1_000_000
PIECE_CHARACTERS = 12_000

_SEPARATORS = {"file": None, "paragraph": re.compile(r"\n\s*\n"), "line": re.compile(r"\n")}
# Where to cut, best first. The first two part no phrase.
_CUTS = tuple(
    re.compile(rf"(?s:.*){place}") for place in (r"\n[^\S\n]*\n", r"[.!?]\s", r"\n", r"\s")
)


def read_text(source: Source) -> Iterator[Document]:
    separator = _SEPARATORS[source.options.split]
    if separator is None:
        return _read_file(source)
    units = (text for text in _units(source.chunks(), separator) if text.strip())
    return _numbered(source.name, units)


def _read_file(source: Source) -> Iterator[Document]:
    text, chunks = "", source.chunks()
    for chunk in chunks:
        text += chunk
        if len(text) > HUGE_CHARACTERS:
            yield from _numbered(source.name, _pieces(chain([text], chunks)))
            return
    yield Document(source.name, tuple(wrapped_paragraphs(text)))


def _numbered(name: str, texts: Iterable[str]) -> Iterator[Document]:
    for number, text in enumerate(texts, 1):
        yield Document(f"{name}:{number}", tuple(wrapped_paragraphs(text)))


def _units(chunks: Iterable[str], separator: re.Pattern[str]) -> Iterator[str]:
    """The texts between separators. One that is huge is cut into pieces."""
    rest, huge = "", False
    for chunk in chunks:
        *whole, rest = separator.split(rest + chunk)
        for text in whole:
            yield from _cut(text) if huge or len(text) > HUGE_CHARACTERS else [text]
            huge = False
        if huge := huge or len(rest) > HUGE_CHARACTERS:
            *pieces, rest = _cut(rest)
            yield from pieces
    yield rest


def _pieces(chunks: Iterable[str]) -> Iterator[str]:
    rest = ""
    for chunk in chunks:
        *whole, rest = _cut(rest + chunk)
        yield from filter(str.strip, whole)
    if rest.strip():
        yield rest


def _cut(text: str) -> Iterator[str]:
    """Pieces of a half to a whole `PIECE_CHARACTERS`, and last what is left."""
    start = 0
    while len(text) - start > PIECE_CHARACTERS:
        least, most = start + PIECE_CHARACTERS // 2, start + PIECE_CHARACTERS
        places = (cut.match(text, least, most) for cut in _CUTS)
        end = next((place.end() for place in places if place), most)
        yield text[start:end]
        start = end
    yield text[start:]
