"""Writes each term's TF-IDF weight, and summaries of the frequent words' contexts."""

import math
from pathlib import Path

import numpy as np

from compositionality.array_types import Bytes, Flags, Floats, Ints
from compositionality.store.corpus import Corpus
from compositionality.store.kernels import kernel
from compositionality.text.tokens import DOCUMENT
from indexer import saving

# Frequent words get a summary: which of the heaviest terms occur in their windows.
SUMMARISED_COUNT = 2000
SUMMARISED_TERMS = 8192


def write_weights(folder: Path, corpus: Corpus, window: int) -> None:
    """Sum in corpus order in float64, so that weights never depend on how the build was cut."""
    shares = np.zeros(len(corpus.vocabulary))
    in_documents = np.zeros(len(shares), np.int64)
    for chunk in corpus.chunks():
        bounds = corpus.bounds[chunk.documents.start : chunk.documents.stop + 1] - chunk.start
        _add_shares(chunk.read()[0], bounds, shares, in_documents)
    weights = _times_idf(shares, in_documents, len(corpus.bounds) - 1)
    order = np.argsort(-weights, kind="stable").astype(np.uint32)
    places = np.empty_like(order)
    places[order] = np.arange(len(order))

    frequent = int(np.count_nonzero(np.diff(corpus.offsets) >= SUMMARISED_COUNT))
    summaries = np.zeros((min(frequent, 1 << 15), SUMMARISED_TERMS // 8), np.uint8)
    for chunk in corpus.chunks():
        _summarise(*chunk.read(), places, window, summaries)
    saving.save(
        folder,
        weights=weights[order],
        terms_by_weight=order,
        weight_places=places,
        context_summaries=summaries,
    )


@kernel
def _add_shares(tokens: Ints, bounds: Ints, shares: Floats, in_documents: Ints) -> None:
    counts = np.zeros(len(shares), np.int32)
    for document in range(len(bounds) - 1):
        terms = tokens[bounds[document] : bounds[document + 1]]
        for term in terms:
            counts[term] += 1
        for term in terms:
            if counts[term]:
                shares[term] += counts[term] / len(terms)
                in_documents[term] += 1
                counts[term] = 0


@kernel
def _times_idf(shares: Floats, document_frequencies: Ints, documents: int) -> Floats:
    for term in range(len(shares)):
        shares[term] *= math.log(documents / document_frequencies[term])
    return shares


@kernel
def _summarise(tokens: Ints, flags: Flags, places: Ints, window: int, summaries: Bytes) -> None:
    words, width = summaries.shape
    # Rare words and light terms fall into one spare row and column, which spares the branches.
    bits = np.zeros((words + 1, width + 1), np.uint8)
    rows = np.minimum(tokens, np.uint32(words))
    columns = np.minimum(places[tokens], np.uint32(8 * width))
    first = 0
    for at in range(len(tokens)):
        if flags[at] & DOCUMENT:
            first = at
        row, column = rows[at], columns[at]
        for other in range(max(first, at - window), at):
            bits[row, columns[other] >> 3] |= 1 << (columns[other] & 7)
            bits[rows[other], column >> 3] |= 1 << (column & 7)
    for word in range(words):
        for byte in range(width):
            summaries[word, byte] |= bits[word, byte]
