"""Uses as their documents spell them."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass

from compositionality.array_types import Ints
from compositionality.concordance.keeping import Kept
from compositionality.concordance.records import ConcordanceLine
from compositionality.results import Example
from compositionality.store.index import Index
from compositionality.store.matching import Matches
from compositionality.store.tokenizer import tokenize

_KEPT_BYTES = 8 * 2**20
_CHARACTERS_A_WORD = 40
"""Bounds a context in which a word, or the gap between two, runs on for pages."""
_SPACES = re.compile(r"\s+")


@dataclass(frozen=True)
class _Document:
    id: str
    text: str
    starts: Ints
    ends: Ints

    def size(self) -> int:
        return sys.getsizeof(self.text) + self.starts.nbytes + self.ends.nbytes


@dataclass(frozen=True)
class Quotation:
    """A use and its context, character for character."""

    example: Example
    offset: int
    """Where the example's text starts in its document."""

    def line(self) -> ConcordanceLine:
        """The same on one line: a run of white space is one space."""
        text, start, end = self.example.text, self.example.start, self.example.end
        parts = (text[:start].lstrip(), text[start:end], text[end:].rstrip())
        left, own, right = (_SPACES.sub(" ", part) for part in parts)
        return ConcordanceLine(
            self.example.document, left, own, right, self.offset + start, self.offset + end
        )


class Quoter:
    """Keeps the documents that it has read, as a long one has lines on many pages."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._documents = Kept(_KEPT_BYTES, _Document.size)

    def quote(self, uses: Matches, words: int) -> Iterator[Quotation]:
        """Each use with so many words on each side, where its document has them."""
        corpus, reach = self._index.corpus, words * _CHARACTERS_A_WORD
        numbers = corpus.document_of(uses.starts).tolist()
        for number, position, length in zip(
            numbers, uses.starts.tolist(), uses.lengths.tolist(), strict=True
        ):
            document = self._document(number)
            text, starts, ends = document.text, document.starts, document.ends
            first = position - int(corpus.bounds[number])
            last = first + length - 1
            start, end = int(starts[first]), int(ends[last])
            left = max(int(starts[first - words]) if first > words else 0, start - reach)
            right = int(ends[last + words]) if last + words + 1 < len(ends) else len(text)
            passage = text[left : min(right, end + reach)]
            yield Quotation(Example(document.id, passage, start - left, end - left), left)

    def _document(self, number: int) -> _Document:
        def read() -> _Document:
            identifier, text = self._index.lucene.document(number)
            tokens = tokenize(text)
            # Copies, as the tokenizer's arrays are views of far larger ones.
            return _Document(identifier, text, tokens.starts.copy(), tokens.ends.copy())

        return self._documents.get_or_make(number, read)
