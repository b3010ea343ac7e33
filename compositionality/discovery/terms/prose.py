"""Which occurrences stand in running prose, not in a heading or a listing, and a term's example."""

import re

import numpy as np

from compositionality.array_types import Bools, Flags, Ints
from compositionality.discovery.runs import Runs
from compositionality.discovery.terms.spelling import is_code
from compositionality.results import Example
from compositionality.store.index import Index
from compositionality.store.kernels import kernel
from compositionality.store.matching import Matches
from compositionality.store.occurrences import examples
from compositionality.text.tags import Tag
from compositionality.text.tokens import BREAK, CAPITAL, HYPHEN, SENTENCE

_REACH = 7
_LEAST_FUNCTION_WORDS = 2
_SAMPLE = 1000
_TRIED = 8
_SYNTAX = re.compile(r"[][{}|=<>_\\$*]|\w\(")


def in_prose(index: Index, runs: Runs) -> Runs:
    """The same runs, with only those of their occurrences."""
    counts = runs.counts
    before = np.cumsum(counts) - counts
    starts = runs.starts[np.repeat(runs.slices[:, 0] - before, counts) + np.arange(counts.sum())]
    kept = are_in_prose(index, starts, runs.length)
    ends = np.concatenate([[0], np.cumsum(kept)])
    return Runs(runs.stems, starts[kept], np.column_stack([ends[before], ends[before + counts]]))


def are_in_prose(index: Index, starts: Ints, length: int) -> Bools:
    corpus = index.corpus
    return _in_prose(corpus.tokens, corpus.flags, index.words.tags, starts, length)


@kernel
def _in_prose(tokens: Ints, flags: Flags, tags: Ints, starts: Ints, length: int) -> Bools:
    """A sentence has function words near any of its phrases, with no punctuation before them."""
    kept = np.zeros(len(starts), np.bool_)
    for row, start in enumerate(starts):
        # "Hand side" is no part of "right-hand side" that could stand alone.
        if flags[start] & HYPHEN or (
            start + length < len(flags) and flags[start + length] & HYPHEN
        ):
            continue
        found = 0
        for side in range(2):
            for step in range(_REACH):
                at = start + length + step if side else start - 1 - step
                if not 0 <= at < len(tokens) or flags[at + 1 - side] & SENTENCE:
                    break
                plain = flags[at] & SENTENCE or not flags[at] & (BREAK | CAPITAL)
                if plain and tags[tokens[at]] > Tag.NUMBER:
                    found += 1
        kept[row] = found >= _LEAST_FUNCTION_WORDS
    return kept


def term_example(index: Index, matches: Matches) -> Example | None:
    sample = matches.sample(_SAMPLE)
    if not len(sample):
        return None
    length = int(sample.lengths.min())
    kept = (sample.lengths == length) & are_in_prose(index, sample.starts, length)
    if kept.any():
        sample = Matches(sample.starts[kept], sample.lengths[kept])
    # Each costs the reading of a document, and the first is mostly good.
    (first,) = examples(index, sample, 1)
    return min(examples(index, sample, _TRIED), key=_faults) if any(_faults(first)) else first


def _faults(example: Example) -> tuple[bool, int]:
    return is_code(example.text, example.start, example.end), len(_SYNTAX.findall(example.text))
