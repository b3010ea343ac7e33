"""The corpus as arrays: its tokens in order, and where each term and pair of terms stands.

A term's positions are sorted by the term that follows, and then by position. Every pair of
adjacent words is therefore one slice, found by binary search whatever the corpus's size.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from compositionality.array_types import Flags, Ints
from compositionality.store import arrays
from compositionality.store.kernels import kernel, prefetch
from compositionality.store.vocabulary import Vocabulary
from compositionality.text.tokens import BREAK, DOCUMENT, SENTENCE

NO_FOLLOWER = 2**32 - 1
"""Stands for the following term where a break comes next. It sorts last."""

CHUNK_TOKENS = 4_000_000


@dataclass(frozen=True)
class Chunk:
    """A run of whole documents. Its bounds depend on the corpus alone."""

    folder: Path
    documents: range
    start: int
    stop: int

    def read(self) -> tuple[Ints, Flags]:
        """Its tokens and their flags, copied into memory."""
        return (
            arrays.read(self.folder, "tokens", self.start, self.stop),
            arrays.read(self.folder, "flags", self.start, self.stop),
        )


class Corpus:
    """Read-only views of the token arrays. Positions are handed out as int64."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.vocabulary = Vocabulary(folder)
        self.tokens = arrays.load(folder, "tokens")
        self.flags = arrays.load(folder, "flags")
        self.bounds = arrays.load(folder, "document_bounds")
        """Document `d` runs from `bounds[d]` to `bounds[d + 1]`."""
        self.positions = arrays.load(folder, "positions")
        self.offsets = arrays.load(folder, "position_bounds")
        """Term `t` has `positions[offsets[t] : offsets[t + 1]]`."""

    def __len__(self) -> int:
        return len(self.tokens)

    def chunks(self) -> Iterator[Chunk]:
        """The whole corpus in pieces, for passes in bounded memory while an index is built."""
        first, last = 0, len(self.bounds) - 1
        while first < last:
            start = int(self.bounds[first])
            end = min(int(np.searchsorted(self.bounds, start + CHUNK_TOKENS)), last)
            yield Chunk(self._folder, range(first, end), start, int(self.bounds[end]))
            first = end

    def counts(self, terms: Ints) -> Ints:
        """How often each term occurs."""
        return self.offsets[terms + 1] - self.offsets[terms]  # type: ignore[no-any-return]

    def occurrences(self, term: int) -> Ints:
        """A term's positions as stored, without a copy."""
        return self.positions[self.offsets[term] : self.offsets[term + 1]]

    def sample(self, terms: Ints, most: int) -> Ints:
        """At most so many positions of these terms, evenly spaced over the stored order."""
        return _sample(self.positions, self.offsets[terms], self.offsets[terms + 1], most)

    def pair_slices(self, firsts: Ints, seconds: Ints) -> Ints:
        """For each first term followed by each second: (start, stop) in `positions`."""
        return _pair_slices(self.tokens, self.flags, self.positions, self.offsets, firsts, seconds)

    def find(self, slots: Sequence[Ints]) -> Ints:
        """Where an unbroken run starts that has one of each slot's terms in turn, ascending."""
        pairs = [self.pair_slices(a, b) for a, b in pairwise(slots)]
        rarest = min(range(len(pairs)), key=lambda at: int(np.diff(pairs[at]).sum()))
        starts = _gather(self.positions, pairs[rarest], rarest)
        if len(slots) > 2:
            starts = self._verified(starts, slots, np.zeros(len(slots), np.uint8))
        if np.count_nonzero(np.diff(pairs[rarest])) > 1:
            starts.sort()
        return starts

    def find_punctuated(self, slots: Sequence[Ints], marks: Flags) -> Ints:
        """As `find`, but a break may stand where `marks`, the phrase's own flags, have its like."""
        rarest = min(range(len(slots)), key=lambda at: int(self.counts(slots[at]).sum()))
        slices = np.column_stack([self.offsets[slots[rarest]], self.offsets[slots[rarest] + 1]])
        return np.sort(self._verified(_gather(self.positions, slices, rarest), slots, marks))

    def _verified(self, starts: Ints, slots: Sequence[Ints], marks: Flags) -> Ints:
        ends = np.cumsum([0, *map(len, slots)])
        breaks: Flags = np.asarray(marks & (BREAK | SENTENCE), np.uint8)
        return _verify(self.tokens, self.flags, starts, np.concatenate(slots), ends, breaks)

    def document_of(self, positions: Ints) -> Ints:
        return np.searchsorted(self.bounds, positions, side="right") - 1

    def count_documents(self, ascending: Ints) -> int:
        """In how many documents these positions lie."""
        return _count_documents(self.bounds, ascending)

    def spell(self, start: int, stop: int) -> str:
        """The terms between two positions, with spaces."""
        return " ".join(self.vocabulary[term] for term in self.tokens[start:stop].tolist())


@kernel
def _sample(positions: Ints, starts: Ints, stops: Ints, most: int) -> Ints:
    total = (stops - starts).sum()
    picked = np.empty(min(total, most), np.int64)
    part, passed = 0, 0
    for at in range(len(picked)):
        place = (2 * at + 1) * total // (2 * len(picked))
        while place - passed >= stops[part] - starts[part]:
            passed += stops[part] - starts[part]
            part += 1
        picked[at] = positions[starts[part] + place - passed]
    return picked


@kernel
def _first_followed_by(
    tokens: Ints, flags: Flags, positions: Ints, low: int, high: int, least: int
) -> int:
    while low < high:
        middle = (low + high) // 2
        after = np.int64(positions[middle]) + 1
        if after < len(tokens) and not flags[after] & BREAK and tokens[after] < least:
            low = middle + 1
        else:
            high = middle
    return low


@kernel
def _pair_slices(
    tokens: Ints, flags: Flags, positions: Ints, offsets: Ints, firsts: Ints, seconds: Ints
) -> Ints:
    slices = np.empty((len(firsts), len(seconds), 2), np.int64)
    for row, first in enumerate(firsts):
        low, high = offsets[first], offsets[first + 1]
        for column, second in enumerate(seconds):
            start = _first_followed_by(tokens, flags, positions, low, high, second)
            slices[row, column, 0] = start
            slices[row, column, 1] = _first_followed_by(
                tokens, flags, positions, start, high, second + 1
            )
    return slices


@kernel
def _gather(positions: Ints, slices: Ints, shift: int) -> Ints:
    slices = slices.reshape(-1, 2)
    found = np.empty((slices[:, 1] - slices[:, 0]).sum(), np.int64)
    count = 0
    for row in range(len(slices)):
        for position in positions[slices[row, 0] : slices[row, 1]]:
            found[count] = np.int64(position) - shift
            count += 1
    return found


@kernel
def _verify(
    tokens: Ints, flags: Flags, starts: Ints, terms: Ints, ends: Ints, breaks: Flags
) -> Ints:
    length, count = len(ends) - 1, 0
    for number, start in enumerate(starts):
        coming = starts[min(number + 16, len(starts) - 1)]
        prefetch(tokens, coming)
        prefetch(flags, coming)
        fits = start >= 0 and start + length <= len(tokens)
        slot = 0
        while fits and slot < length:
            fits = False
            before = flags[start + slot] & (BREAK | SENTENCE | DOCUMENT)
            if slot == 0 or not before & BREAK or before == breaks[slot]:
                for at in range(ends[slot], ends[slot + 1]):
                    fits |= terms[at] == tokens[start + slot]
            slot += 1
        if fits:
            starts[count] = start
            count += 1
    return starts[:count]


@kernel
def _count_documents(bounds: Ints, ascending: Ints) -> int:
    count, end = 0, 0
    for position in ascending:
        if position >= bounds[end]:
            count += 1
            end += 1
            if position >= bounds[end]:
                end = int(np.searchsorted(bounds, position, side="right"))
    return count
