"""Writes the word vectors: which lemmas get one, and their packing into a byte a dimension."""

from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from compositionality.store.corpus import Corpus
from compositionality.store.words import Words
from compositionality.text.tags import Tag
from indexer import saving
from indexer.tables.factorisation import factorise

LEAST_COUNT = 3
MOST_WORDS = 50_000
FEWEST_WORDS = 24
"""A corpus with fewer frequent words gets no vectors."""
_DAMPING = 3e-4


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
    # Other steps have the other cores, and BLAS's threads would spin while they wait for one.
    with threadpool_limits(1, "blas"):
        vectors = factorise(corpus, rows, counts) if len(lemmas) else np.zeros((0, 1), np.float32)

    vectors *= 127 / np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-20)
    vectors.round(out=vectors)
    scales = 1 / np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1)
    # A frequent word says little about its surroundings (Arora et al. 2017).
    weights = _DAMPING / (_DAMPING + counts / len(corpus))
    shares = weights * counts / (weights @ counts)
    saving.save(
        folder,
        vectors=vectors.astype(np.int8),
        vector_scales=scales.astype(np.float32),
        vector_weights=weights.astype(np.float32),
        vector_centre=(shares * scales).astype(np.float32) @ vectors,
        vector_rows=rows,
        vector_lemmas=lemmas.astype(np.int32),
    )
