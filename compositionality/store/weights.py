"""Each term's TF-IDF weight for the whole corpus, and the context terms of a word by weight."""

from pathlib import Path

import numpy as np

from compositionality.array_types import Bools, Flags, Ints
from compositionality.store import arrays
from compositionality.store.corpus import Corpus
from compositionality.store.kernels import kernel, prefetch
from compositionality.text.tokens import DOCUMENT


class Weights:
    """Terms in order of descending weight. A *place* is a term's rank in that order."""

    def __init__(self, folder: Path, corpus: Corpus, window: int) -> None:
        self._corpus, self._window = corpus, window
        self.descending = arrays.load(folder, "weights")
        self.terms = arrays.load(folder, "terms_by_weight")
        self.places = arrays.load(folder, "weight_places")
        self._summaries = arrays.load(folder, "context_summaries")

    def context(self, term: int, length: int) -> Ints:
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

    def _head(self, places: Ints, length: int) -> Ints:
        steps = np.flatnonzero(np.diff(self.descending[places]))
        return places if len(steps) < length else places[: steps[length - 1] + 1].copy()


@kernel
def _mark(
    tokens: Ints, flags: Flags, positions: Ints, places: Ints, window: int, seen: Bools
) -> None:
    for number in range(len(positions)):
        coming = positions[min(number + 8, len(positions) - 1)]
        prefetch(tokens, coming)
        prefetch(flags, coming)
        position = np.int64(positions[number])
        for at in range(position + 1, min(int(position) + window + 1, len(tokens))):
            if flags[at] & DOCUMENT:
                break
            seen[places[tokens[at]]] = True
        for at in range(position - 1, position - window - 1, -1):
            if flags[at + 1] & DOCUMENT:
                break
            seen[places[tokens[at]]] = True
