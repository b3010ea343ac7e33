"""Plain text: a file, a paragraph or a line to each document.

The readers of annotated text hand their words over to the same rules.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby

from indexer.readers.document import Document, wrapped_paragraphs
from indexer.readers.source import Source
from indexer.readers.streams import HEAD_BYTES

# Document frequencies and "the top 100 documents" mean nothing in a corpus of one huge document.
HUGE_CHARACTERS = 1_000_000
PIECE_CHARACTERS = 12_000

_SEPARATORS = {"file": None, "paragraph": re.compile(r"\n\s*\n"), "line": re.compile(r"\n")}
# Where to cut, best first. The first two part no phrase.
_CUTS = tuple(
    re.compile(rf"(?s:.*){place}") for place in (r"\n[^\S\n]*\n", r"[.!?]\s", r"\n", r"\s")
)


@dataclass(frozen=True)
class Start:
    """Among paragraphs, the start of a document."""

    id: str = ""


def sample_lines(head: str) -> list[str]:
    """The first lines that have anything, trimmed, and without one that may be cut off."""
    lines = [line for line in map(str.strip, head.replace("\x1a", "").split("\n", 2000)) if line]
    return lines[:-1] if len(head) > HEAD_BYTES // 8 and lines[1:] else lines


def nearly_all(flags: Sequence[bool]) -> bool:
    """Whether a guess fits a sample."""
    return sum(flags) >= 0.9 * len(flags) > 0


def read_text(source: Source) -> Iterator[Document]:
    return _split(source, source.chunks())


def text_documents(source: Source, pieces: Iterable[str]) -> Iterator[Document]:
    """The documents of the plain text that a reader has got out of a file."""
    return _split(source, _chunks(pieces))


def gathered(source: Source, items: Iterable[Start | str]) -> Iterator[Document]:
    """The documents of a run of paragraphs. A file that starts none is cut as plain text is."""
    number, name = 0, ""

    def document_of(item: Start | str) -> tuple[int, str]:
        nonlocal number, name
        if isinstance(item, Start):
            number += 1
            name = item.id or f"{source.name}:{number}"
        return number, name

    for (started, named), group in groupby(filter(None, items), document_of):
        pieces = (f"{item}\n\n" for item in group if isinstance(item, str))
        yield from _whole(named, _chunks(pieces)) if started else text_documents(source, pieces)


def _chunks(pieces: Iterable[str]) -> Iterator[str]:
    """Fewer and longer, as each is searched together with what is left of the last."""
    chunk = ""
    for piece in pieces:
        chunk += piece
        if len(chunk) > HEAD_BYTES:
            yield chunk
            chunk = ""
    yield chunk


def _split(source: Source, chunks: Iterator[str]) -> Iterator[Document]:
    separator = _SEPARATORS[source.options.split]
    if separator is None:
        return _whole(source.name, chunks)
    return _numbered(source.name, filter(str.strip, _units(chunks, separator)))


def _whole(name: str, chunks: Iterator[str]) -> Iterator[Document]:
    text = ""
    for chunk in chunks:
        text += chunk
        if len(text) > HUGE_CHARACTERS:
            yield from _numbered(name, _pieces(chain([text], chunks)))
            return
    yield Document(name, tuple(wrapped_paragraphs(text)))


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
