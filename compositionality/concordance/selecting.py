"""Choosing among a phrase's uses and putting them in order, from the index's tokens alone."""

from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np

from compositionality.array_types import Bools, Ints
from compositionality.store.corpus import Corpus
from compositionality.store.matching import Matches
from compositionality.text.tokens import DOCUMENT

Side = Literal["left", "right"]

SORTED_WORDS = 5


def taken(uses: Matches, places: Ints | Bools | slice) -> Matches:
    return Matches(uses.starts[places], uses.lengths[places])


def drawn(uses: Matches, size: int, seed: int) -> Matches:
    """A random sample, in the corpus's order."""
    if size >= len(uses):
        return uses
    places = np.random.default_rng(seed).choice(len(uses), size, replace=False, shuffle=False)
    return taken(uses, np.sort(places))


def in_form(corpus: Corpus, uses: Matches, words: Sequence[str]) -> Matches:
    """The uses that have exactly these words."""
    uses = taken(uses, uses.lengths == len(words))
    for at, term in enumerate(corpus.vocabulary.ids(words)):
        uses = taken(uses, corpus.tokens[uses.starts + at] == term)
    return uses


def step_out(corpus: Corpus, edges: Ints, side: Side, stop_at: int) -> tuple[Ints, Bools]:
    """The positions next to these on one side, and whether no flag of `stop_at` parts the two."""
    beside = edges - 1 if side == "left" else edges + 1
    np.clip(beside, 0, len(corpus) - 1, out=beside)
    parted = corpus.flags[edges if side == "left" else beside] & stop_at
    return beside, (parted == 0) & (beside != edges)


def edges_of(uses: Matches, side: Side) -> Ints:
    """Each use's outermost position on one side."""
    return uses.starts if side == "left" else uses.stops - 1


def alphabet_of(corpus: Corpus) -> Ints:
    """Each term's place in the order of spelling, from 1."""
    order = corpus.vocabulary.by_spelling
    places = np.empty(len(order), np.uint32)
    places[order] = np.arange(1, len(order) + 1, dtype=np.uint32)
    return places


def sorted_stretch(
    corpus: Corpus, alphabet: Ints, uses: Matches, side: Side, start: int, stop: int
) -> Matches:
    """The uses from `start` to `stop` in the order of their neighbours, the nearest word first.

    Each word rules out the uses that sort before or after the stretch, so only the nearest is
    read for all of them. Ties keep the corpus's order.
    """
    count = min(stop, len(uses)) - start
    edges, within = edges_of(uses, side), np.ones(len(uses), bool)
    keys: Ints = np.zeros(1, np.uint32)
    for _ in range(SORTED_WORDS):
        edges, joined = step_out(corpus, edges, side, DOCUMENT)
        within &= joined
        keys = keys * (len(alphabet) + 1) + alphabet[corpus.tokens[edges]] * within
        ordered = np.sort(keys)
        low, high = ordered[start], ordered[start + count - 1]
        start -= int(ordered.searchsorted(low))
        kept = np.flatnonzero((keys >= low) & (keys <= high))
        uses, edges, within, keys = taken(uses, kept), edges[kept], within[kept], keys[kept]
        # Numbered anew, so that another word fits into the key.
        keys = np.unique(keys).searchsorted(keys)
    return taken(uses, np.argsort(keys, kind="stable")[start : start + count])


def in_steps(uses: Matches, size: int) -> Iterator[Matches]:
    return (taken(uses, slice(at, at + size)) for at in range(0, len(uses), size))
