"""The corpus's recurring runs of words.

Runs grow a word at a time from the positions of their first stem. A batch of first stems is
independent of all others, which bounds the memory and lets threads share the work.
"""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from compositionality import cores
from compositionality.array_types import Bools, Flags, Ints
from compositionality.discovery.candidates.shapes import LETTERS
from compositionality.discovery.candidates.usage import Observer
from compositionality.store.kernels import kernel, prefetch
from compositionality.text.tags import Tag
from compositionality.text.tokens import BREAK

Records: TypeAlias = NDArray[np.void]

_BATCH = 1_000_000
_AHEAD = 24
_MIX = np.uint64(0x9E3779B97F4A7C15)


def batches(observer: Observer) -> list[range]:
    """Ranges of stems that occur about equally often."""
    counts = observer.stems.counts
    cuts = np.flatnonzero(np.diff(np.cumsum(counts) // _BATCH)) + 1
    bounds = [0, *cuts.tolist(), len(counts)]
    return list(map(range, bounds, bounds[1:]))


def codes(observer: Observer, phrases: Iterable[str]) -> Ints:
    """The codes by which `are_among` knows these phrases, sorted."""
    found: list[Ints] = [np.zeros(1, np.uint64)]
    by_length: dict[int, list[str]] = {}
    for phrase in phrases:
        by_length.setdefault(phrase.count(" ") + 1, []).extend(phrase.split(" "))
    for length, words in by_length.items():
        terms = observer.index.vocabulary.ids(words).reshape(-1, length)
        found.append(_code(observer.stems.of_term[terms[(terms >= 0).all(axis=1)]]))
    return np.unique(np.concatenate(found))


class Runs(NamedTuple):
    """Runs of one length."""

    stems: Ints
    """A row for each run."""
    starts: Ints
    slices: Ints
    """For each run, the (first, stop) of its occurrences in `starts`."""

    @property
    def length(self) -> int:
        return int(self.stems.shape[1])

    @property
    def counts(self) -> Ints:
        return np.asarray(self.slices[:, 1] - self.slices[:, 0])

    def only(self, kept: Bools) -> "Runs":
        return Runs(self.stems[kept], self.starts, self.slices[kept])


def recurring(observer: Observer, firsts: range, least: int, longest: int) -> Iterator[Runs]:
    """For each length, the runs that open with one of these stems and occur so often."""
    corpus, stems = observer.index.corpus, observer.stems
    terms = stems.terms(firsts.start, firsts.stop)
    terms = terms[stems.counts[stems.of_term[terms]] >= least]
    terms = terms[observer.index.words.tags[terms] != Tag.NUMBER]
    starts = corpus.sample(terms, len(corpus))
    sizes = np.bincount(stems.of_term[terms] - firsts.start, corpus.counts(terms)).astype(np.int64)
    slices = np.column_stack([np.cumsum(sizes) - sizes, np.cumsum(sizes)])
    for length in range(2, longest + 1):
        followers = _followers(corpus.tokens, corpus.flags, stems.of_term, starts, length - 1)
        starts, slices = _split(starts, slices, followers, least, len(stems.counts))
        if not len(slices):
            return
        run = stems.of_term[corpus.tokens[starts[slices[:, :1]] + np.arange(length)]]
        yield Runs(run, starts, slices)


@kernel
def _followers(tokens: Ints, flags: Flags, stems: Ints, starts: Ints, length: int) -> Ints:
    """The stem after each occurrence of this length, or -1 at a break."""
    followers = np.full(len(starts), -1, np.int32)
    for at in range(len(starts)):
        coming = starts[min(at + _AHEAD, len(starts) - 1)] + length
        prefetch(tokens, coming)
        prefetch(flags, coming)
        after = starts[at] + length
        if after < len(tokens) and not flags[after] & BREAK:
            followers[at] = stems[tokens[after]]
    return followers


@kernel
def _split(
    starts: Ints, slices: Ints, followers: Ints, least: int, stems: int
) -> tuple[Ints, Ints]:
    """Part each run's occurrences by their follower, and keep the parts that are so large."""
    kept, parts = np.empty_like(starts), np.empty((len(starts) // least, 2), np.int64)
    counts, places = np.zeros(stems, np.int64), np.empty(stems, np.int64)
    common = np.empty(stems, np.int64)
    made, used = 0, 0
    for run in range(len(slices)):
        first, stop, found = slices[run, 0], slices[run, 1], 0
        for stem in followers[first:stop]:
            if stem >= 0:
                counts[stem] += 1
                if counts[stem] == least:
                    common[found] = stem
                    found += 1
        common[:found].sort()
        for stem in common[:found]:
            places[stem] = parts[made, 0] = used
            used = parts[made, 1] = used + counts[stem]
            made += 1
        for at in range(first, stop):
            if followers[at] >= 0 and counts[followers[at]] >= least:
                kept[places[followers[at]]] = starts[at]
                places[followers[at]] += 1
        for stem in followers[first:stop]:
            counts[max(stem, 0)] = 0
    return kept[:used], parts[:made]


def best_of(
    observer: Observer,
    search: Callable[[range], Iterable[Records]],
    choose: Callable[[Records], Records],
    kind: np.dtype[np.void],
    progress: bool,
) -> Records:
    """Search every batch of first stems. `choose` thins the finds out after each."""
    parts, best = batches(observer), np.zeros(0, kind)
    pool = ThreadPoolExecutor(cores.threads())
    try:
        searched = pool.map(lambda firsts: list(search(firsts)), parts)
        for found in tqdm(searched, "Searching", len(parts), unit="part", disable=not progress):
            best = choose(np.concatenate([best, *found], dtype=kind))
    finally:
        pool.shutdown(cancel_futures=True)
    return best


def are_among(runs: Runs, listed: Ints) -> Bools:
    """Which runs have one of these `codes`."""
    code = _code(runs.stems)
    return np.asarray(listed[np.searchsorted(listed, code) % len(listed)] == code)


def _code(run: Ints) -> Ints:
    code = np.zeros(len(run), np.uint64)
    for column in run.T:
        code = (code + column.astype(np.uint64) + np.uint64(1)) * _MIX
    return code


def are_shaped(observer: Observer, runs: Runs, fits: Callable[[str], bool]) -> Bools:
    """Which runs have letters that fit."""
    letters = observer.stems.letters[runs.stems]
    numbers = letters @ len(LETTERS) ** np.arange(runs.length)
    _, first, inverse = np.unique(numbers, return_index=True, return_inverse=True)
    spelled = ("".join(LETTERS[letter] for letter in row) for row in letters[first].tolist())
    return np.array([fits(row) for row in spelled], bool)[inverse]
