"""The corpus's word vectors: one for each frequent lemma of a content word, a byte a dimension."""

import functools
from pathlib import Path

import numpy as np

from compositionality.english.grammar import Tag
from compositionality.kernels import Array, kernel
from compositionality.store import arrays
from compositionality.store.corpus import Corpus
from compositionality.store.factorisation import factorise
from compositionality.store.words import Words

LEAST_COUNT = 3
MOST_WORDS = 50_000
FEWEST_WORDS = 24
"""A corpus with fewer frequent words gets no vectors."""
NEIGHBOURS = 20
NEIGHBOUR_WORDS = 15_000
"""Neighbours are sought among these, the most frequent."""
_DAMPING = 3e-4
_CACHED = 1 << 15


def write_vectors(folder: Path, corpus: Corpus, words: Words) -> None:
    content = words.tags < Tag.NUMBER
    totals = np.bincount(words.usual_lemmas, np.diff(corpus.offsets) * content, len(content))
    lemmas = np.argsort(-totals, kind="stable")[:MOST_WORDS]
    lemmas = lemmas[totals[lemmas] >= LEAST_COUNT]
    if len(lemmas) < FEWEST_WORDS:
        lemmas = lemmas[:0]
    row_of_lemma = np.full(len(content), -1, np.int32)
    row_of_lemma[lemmas] = np.arange(len(lemmas))
    rows = np.where(content, row_of_lemma[words.usual_lemmas], -1).astype(np.int32)
    counts = totals[lemmas].astype(np.int64)
    vectors = factorise(corpus, rows, counts) if len(lemmas) else np.zeros((0, 1), np.float32)

    vectors *= 127 / np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-20)
    vectors.round(out=vectors)
    scales = 1 / np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1)
    # A frequent word says little about its surroundings (Arora et al. 2017).
    weights = _DAMPING / (_DAMPING + counts / len(corpus))
    shares = weights * counts / (weights @ counts)
    arrays.save(
        folder,
        vectors=vectors.astype(np.int8),
        vector_scales=scales.astype(np.float32),
        vector_weights=weights.astype(np.float32),
        vector_centre=(shares * scales).astype(np.float32) @ vectors,
        vector_rows=rows,
        vector_lemmas=lemmas.astype(np.int32),
    )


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

    def centred(self, row: int) -> Array:
        return self.table[row] * self.scales[row] - self.centre  # type: ignore[no-any-return]


def _neighbours(
    table: Array, scales: Array, classes: Array, row: int, tag: Tag
) -> tuple[Array, Array]:
    others = np.flatnonzero(classes == (Tag.NOUN if tag == Tag.UNKNOWN else tag))
    others = others[others != row]
    cosines = _products(table, others, row) * scales[others] * scales[row]
    kept = np.arange(len(others))
    if len(others) > NEIGHBOURS:
        kept = np.flatnonzero(cosines >= np.partition(cosines, -NEIGHBOURS)[-NEIGHBOURS])
    kept = kept[np.argsort(-cosines[kept], kind="stable")][:NEIGHBOURS]
    return others[kept], cosines[kept]


@kernel
def _products(table: Array, rows: Array, row: int) -> Array:
    products = np.empty(len(rows), np.int32)
    own = table[row]
    for at in range(len(rows)):
        other, total = table[rows[at]], np.int32(0)
        for dimension in range(len(own)):
            total = np.int32(total + np.int32(own[dimension]) * np.int32(other[dimension]))
        products[at] = total
    return products
