"""The corpus's word vectors: one for each frequent lemma of a content word, a byte a dimension."""

import functools
from pathlib import Path

import numpy as np

from compositionality.array_types import Floats, Ints
from compositionality.store import arrays
from compositionality.store.kernels import kernel
from compositionality.store.words import Words
from compositionality.text.tags import Tag

NEIGHBOURS = 20
NEIGHBOUR_WORDS = 15_000
"""Neighbours are sought among these, the most frequent."""
_CACHED = 1 << 14


class Vectors:
    """A row is a lemma, the most frequent first. `table[row] * scales[row]` has length 1."""

    def __init__(self, folder: Path, words: Words) -> None:
        self.table = arrays.load(folder, "vectors")
        self.scales = arrays.load(folder, "vector_scales")
        self.weights = arrays.load(folder, "vector_weights")
        """What a word counts for in a context: near 1 if rare, less if frequent."""
        self.centre = arrays.load(folder, "vector_centre")
        """The weighted mean over the whole corpus, which contexts are measured from."""
        self.rows = arrays.load(folder, "vector_rows")
        """Each term's row, or -1."""
        self.lemmas = arrays.load(folder, "vector_lemmas")
        """Each row's term."""
        frequent = self.lemmas[:NEIGHBOUR_WORDS]
        tags = np.where(words.tags[frequent] == Tag.UNKNOWN, Tag.NOUN, words.tags[frequent])
        classes = np.where(words.capitalised[frequent] > 0.8, Tag.UNKNOWN, tags)
        # A cached method would make a cycle, and keep a replaced index's files on disk.
        self.neighbours = functools.lru_cache(_CACHED)(
            functools.partial(_neighbours, self.table, self.scales, classes)
        )
        """Of (row, tag): the rows and cosines of the closest words of that class, names aside."""

    def __len__(self) -> int:
        return len(self.table)

    def unit(self, rows: Ints) -> Floats:
        return self.table[rows] * self.scales[rows, None]  # type: ignore[no-any-return]

    def centred(self, row: int) -> Floats:
        return self.table[row] * self.scales[row] - self.centre  # type: ignore[no-any-return]


def _neighbours(
    table: Ints, scales: Floats, classes: Ints, row: int, tag: Tag
) -> tuple[Ints, Floats]:
    others = np.flatnonzero(classes == (Tag.NOUN if tag == Tag.UNKNOWN else tag))
    others = others[others != row]
    cosines = _products(table, others, row) * scales[others] * scales[row]
    kept = np.arange(len(others))
    if len(others) > NEIGHBOURS:
        kept = np.flatnonzero(cosines >= np.partition(cosines, -NEIGHBOURS)[-NEIGHBOURS])
    kept = kept[np.argsort(-cosines[kept], kind="stable")][:NEIGHBOURS]
    return others[kept], cosines[kept]


@kernel
def _products(table: Ints, rows: Ints, row: int) -> Ints:
    products = np.empty(len(rows), np.int32)
    own = table[row]
    for at in range(len(rows)):
        other, total = table[rows[at]], np.int32(0)
        for dimension in range(len(own)):
            total = np.int32(total + np.int32(own[dimension]) * np.int32(other[dimension]))
        products[at] = total
    return products
