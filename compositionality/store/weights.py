"""Each term's TF-IDF weight for the whole corpus, and the context terms of a word by weight."""

import math
from pathlib import Path

import numpy as np

from compositionality.kernels import Array, kernel
from compositionality.store import arrays
from compositionality.store.corpus import Corpus
from compositionality.text import DOCUMENT

# Frequent words get a summary: which of the heaviest terms occur in their windows.
SUMMARISED_COUNT = 2000
SUMMARISED_TERMS = 8192


def write_weights(
    folder: Path, corpus: Corpus, document_frequencies: Array, documents: int, window: int
) -> None:
    """Sum in corpus order in float64, so that weights never depend on how the build was cut."""
    shares = np.zeros(len(corpus.vocabulary))
    for chunk in corpus.chunks():
        bounds = corpus.bounds[chunk.documents.start : chunk.documents.stop + 1] - chunk.start
        _add_shares(chunk.read()[0], bounds, shares)
    weights = _times_idf(shares, document_frequencies, documents)
    order = np.argsort(-weights, kind="stable").astype(np.uint32)
    places = np.empty_like(order)
    places[order] = np.arange(len(order))

    frequent = int(np.count_nonzero(np.diff(corpus.offsets) >= SUMMARISED_COUNT))
    summaries = np.zeros((min(frequent, 1 << 15), SUMMARISED_TERMS // 8), np.uint8)
    for chunk in corpus.chunks():
        _summarise(*chunk.read(), places, window, summaries)
    arrays.save(
        folder,
        weights=weights[order],
        terms_by_weight=order,
        weight_places=places,
        context_summaries=summaries,
    )


class Weights:
    """Terms in order of descending weight. A *place* is a term's rank in that order."""

    def __init__(self, folder: Path, corpus: Corpus, window: int) -> None:
        self._corpus, self._window = corpus, window
        self.descending = arrays.load(folder, "weights")
        self.terms = arrays.load(folder, "terms_by_weight")
        self.places = arrays.load(folder, "weight_places")
        self._summaries = arrays.load(folder, "context_summaries")

    def context(self, term: int, length: int) -> Array:
        """The places of a word's context terms, ascending, as far as `length` distinct weights."""
        if term < len(self._summaries):
            places = np.flatnonzero(np.unpackbits(self._summaries[term], bitorder="little"))
            head = self._head(places, length)
            if len(head) < len(places):
                return head
        corpus = self._corpus
        seen = np.zeros(len(self.places), np.bool_)
        _mark(
            corpus.tokens, corpus.flags, corpus.occurrences(term), self.places, self._window, seen
        )
        return self._head(np.flatnonzero(seen), length)

    def _head(self, places: Array, length: int) -> Array:
        steps = np.flatnonzero(np.diff(self.descending[places]))
        return places if len(steps) < length else places[: steps[length - 1] + 1].copy()


@kernel
def _add_shares(tokens: Array, bounds: Array, shares: Array) -> None:
    counts = np.zeros(len(shares), np.int32)
    for document in range(len(bounds) - 1):
        terms = tokens[bounds[document] : bounds[document + 1]]
        for term in terms:
            counts[term] += 1
        for term in terms:
            if counts[term]:
                shares[term] += counts[term] / len(terms)
                counts[term] = 0


@kernel
def _times_idf(shares: Array, document_frequencies: Array, documents: int) -> Array:
    for term in range(len(shares)):
        shares[term] *= math.log(documents / document_frequencies[term])
    return shares


@kernel
def _mark(
    tokens: Array, flags: Array, positions: Array, places: Array, window: int, seen: Array
) -> None:
    for stored in positions:
        position = np.int64(stored)
        for at in range(position + 1, min(int(position) + window + 1, len(tokens))):
            if flags[at] & DOCUMENT:
                break
            seen[places[tokens[at]]] = True
        for at in range(position - 1, position - window - 1, -1):
            if flags[at + 1] & DOCUMENT:
                break
            seen[places[tokens[at]]] = True


@kernel
def _summarise(tokens: Array, flags: Array, places: Array, window: int, summaries: Array) -> None:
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
