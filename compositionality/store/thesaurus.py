"""The corpus's own thesaurus (Lin 1998): each word's most similar words of its part of speech."""

from pathlib import Path

from compositionality.array_types import Floats, Ints
from compositionality.store import arrays
from compositionality.store.collocations import (
    pack,
    unpack,
)
from compositionality.text.tags import Tag

CLASSES = (Tag.NOUN, Tag.VERB, Tag.ADJECTIVE)
LEAST_SEEN = 100
SIMILAR_WORDS = 10


class Thesaurus:
    """Every entry is made when the index is built, so a look-up is one binary search."""

    def __init__(self, folder: Path) -> None:
        self._words = arrays.load(folder, "thesaurus_words")
        self._similar = arrays.load(folder, "similar_words")
        self._similarities = arrays.load(folder, "similarities")

    def words(self, tag: Tag) -> Ints:
        """The lemmas that have an entry."""
        _, tags, words = unpack(self._words)
        return words[tags == tag]  # type: ignore[no-any-return]

    def entries(self, tag: Tag, words: Ints) -> tuple[Ints, Floats]:
        """A row for each word: its similar words, closest first, then -1s; their similarities."""
        keys = pack(0, tag, words)
        rows = self._words.searchsorted(keys)
        rows[self._words[rows] != keys] = -1
        return self._similar[rows], self._similarities[rows]
