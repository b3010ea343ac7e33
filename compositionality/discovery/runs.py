"""The corpus's recurring runs of words that have an idiom's shape or stand in WordNet.

Runs grow a word at a time from the positions of their first stem. A batch of first stems is
independent of all others, which bounds the memory and lets threads share the work.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from compositionality.discovery.candidates.merit import LEAST_ASSOCIATION, association
from compositionality.discovery.candidates.shapes import LETTERS, LONGEST, has_shape
from compositionality.discovery.candidates.usage import Observer
from compositionality.english.grammar import Tag
from compositionality.kernels import Array
from compositionality.text import BREAK

_BATCH = 1_000_000
_MIX = np.uint64(0x9E3779B97F4A7C15)


def batches(observer: Observer) -> list[range]:
    """Ranges of stems that occur about equally often."""
    counts = observer.stems.counts
    cuts = np.flatnonzero(np.diff(np.cumsum(counts) // _BATCH)) + 1
    bounds = [0, *cuts.tolist(), len(counts)]
    return list(map(range, bounds, bounds[1:]))


def codes(observer: Observer, phrases: Iterable[str]) -> Array:
    """The codes by which `runs` knows these phrases, sorted."""
    found = [np.zeros(1, np.uint64)]
    by_length: dict[int, list[str]] = {}
    for phrase in phrases:
        by_length.setdefault(phrase.count(" ") + 1, []).extend(phrase.split(" "))
    for length, words in by_length.items():
        terms = observer.index.vocabulary.ids(words).reshape(-1, length)
        found.append(_code(observer.stems.of_term[terms[(terms >= 0).all(axis=1)]]))
    return np.unique(np.concatenate(found))


def runs(
    observer: Observer, firsts: range, least: int, listed: Array
) -> Iterator[tuple[int, Array, Array]]:
    """For each length: the runs' usages, and which of the runs have a code in `listed`."""
    corpus, stems = observer.index.corpus, observer.stems
    terms = stems.terms(firsts.start, firsts.stop)
    terms = terms[stems.counts[stems.of_term[terms]] >= least]
    terms = terms[observer.index.words.tags[terms] != Tag.NUMBER]
    starts = corpus.sample(terms, len(corpus))
    groups = np.repeat(stems.of_term[terms].astype(np.int64), corpus.counts(terms))
    for length in range(2, LONGEST + 1):
        last = np.minimum(starts + length - 1, len(corpus) - 1)
        goes_on = (starts + length <= len(corpus)) & (corpus.flags[last] & BREAK == 0)
        keys = groups[goes_on] << 32 | stems.of_term[corpus.tokens[last[goes_on]]]
        order = np.argsort(keys)
        sizes = np.diff(np.flatnonzero(np.diff(keys[order], prepend=-1, append=-1)))
        starts = starts[goes_on][order[np.repeat(sizes >= least, sizes)]]
        sizes = sizes[sizes >= least]
        if not len(sizes):
            return
        groups = np.repeat(np.arange(len(sizes)), sizes)
        slices = np.column_stack([np.cumsum(sizes) - sizes, np.cumsum(sizes)])
        run = stems.of_term[corpus.tokens[starts[slices[:, :1]] + np.arange(length)]]
        code = _code(run)
        known = listed[np.searchsorted(listed, code) % len(listed)] == code
        bound = association(observer, run, sizes) >= LEAST_ASSOCIATION
        kept = known | (bound & _shaped(stems.letters[run]))
        yield length, observer.observe(starts, slices[kept], length), known[kept]


def _code(run: Array) -> Array:
    code = np.zeros(len(run), np.uint64)
    for column in run.T:
        code = (code + column.astype(np.uint64) + np.uint64(1)) * _MIX
    return code


def _shaped(letters: Array) -> Array:
    numbers = letters @ len(LETTERS) ** np.arange(letters.shape[1])
    _, first, inverse = np.unique(numbers, return_index=True, return_inverse=True)
    spelled = ("".join(LETTERS[letter] for letter in row) for row in letters[first].tolist())
    return np.array([has_shape(row) for row in spelled])[inverse]
