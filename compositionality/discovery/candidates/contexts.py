"""The context likeness and the echo of many runs at once, as `methods` defines the two."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from compositionality.array_types import Bools, Flags, Floats, Ints
from compositionality.discovery.candidates.stems import Stems
from compositionality.methods.context import (
    REACH,
    context_vectors,
    likeness,
    mutual_likeness,
    rows_near,
)
from compositionality.methods.echo import count_echoes, surroundings
from compositionality.store.index import Index
from compositionality.store.kernels import kernel
from compositionality.text.tags import Tag

SAMPLE = 48
"""The occurrences of a run that are looked at."""
_WORD_SAMPLE = 192
_ALL_INSIDE = 0.95
_LEAST_OUTSIDE = 0.3


class _Text(NamedTuple):
    tokens: Ints
    flags: Flags
    bounds: Ints
    positions: Ints
    offsets: Ints
    tags: Ints
    stems: Ints
    terms_by_stem: Ints
    stem_bounds: Ints


class _Space(NamedTuple):
    rows: Ints
    table: Ints
    scales: Floats
    weights: Floats
    centre: Floats


class Contexts:
    """It is safe to share between threads."""

    def __init__(self, index: Index, stems: Stems) -> None:
        corpus, vectors, tags = index.corpus, index.vectors, index.words.tags
        arrays = corpus.tokens, corpus.flags, corpus.bounds, corpus.positions, corpus.offsets
        self._text = _Text(*arrays, tags, stems.of_term, *stems.groups)
        self._space = _Space(
            vectors.rows, vectors.table, vectors.scales, vectors.weights, vectors.centre
        )
        self._usual = np.full((len(tags), 2), np.nan, np.float32)
        """Remembers each term's likeness and echo over the whole corpus."""

    def measure(
        self, usages: NDArray[np.void], starts: Ints, slices: Ints, length: int, wanted: Bools
    ) -> None:
        _measure(self._text, self._space, self._usual, starts, slices, length, wanted, usages)


@kernel
def spread(positions: Ints, most: int) -> Ints:
    """At most so many of the positions, evenly spaced."""
    picked = np.empty(min(len(positions), most), np.int64)
    for at in range(len(picked)):
        picked[at] = positions[(2 * at + 1) * len(positions) // (2 * len(picked))]
    return picked


@kernel
def _measure(
    text: _Text,
    space: _Space,
    usual: Floats,
    starts: Ints,
    slices: Ints,
    length: int,
    wanted: Bools,
    usages: NDArray[np.void],
) -> None:
    for run in range(len(slices)):
        if not wanted[run]:
            continue
        own, usage = starts[slices[run, 0] : slices[run, 1]], usages[run]
        sample, forms = spread(own, SAMPLE), usage["forms"]
        total, used = _context(text, space, forms[:length].copy(), sample)
        usage["one_topic"] = mutual_likeness(total, used) if used > 1 else 0.0
        for at in range(length):
            term = forms[at]
            if text.tags[term] >= Tag.NUMBER:
                continue
            everywhere = text.positions[text.offsets[term] : text.offsets[term + 1]]
            if np.isnan(usual[term, 0]) or np.isnan(usual[term, 1]):
                places = spread(everywhere, _WORD_SAMPLE)
                around, count = _context(text, space, np.full(1, term), places)
                usual[term, 0] = _likeness(space, around, count, term)
                echoes = 0.0
                for place in range(len(places)):
                    one = places[place : place + 1]
                    echoes += _echo(text, one, one, np.int64(1), term)
                usual[term, 1] = echoes / len(places)
            alike = _likeness(space, total, used, term)
            usage["likeness"][at] = usage["usual_likeness"][at] = alike
            usage["echo"][at] = usage["usual_echo"][at] = _echo(text, sample, own, length, term)
            # The run's own part is taken out of the mean. A word with no other life loses nothing.
            inside = len(own) * usage["form_shares"][at] / len(everywhere)
            if inside < _ALL_INSIDE:
                outside = max(1 - inside, _LEAST_OUTSIDE)
                usage["usual_likeness"][at] += (usual[term, 0] - alike) / outside
                usage["usual_echo"][at] = usual[term, 1]


@kernel
def _context(text: _Text, space: _Space, terms: Ints, sample: Ints) -> tuple[Floats, int]:
    """The sum of the context vectors of these occurrences of a run, and how many have one."""
    own = space.rows[terms]
    near = rows_near(text.tokens, text.flags, space.rows, own, sample, sample + len(terms), REACH)
    vectors = context_vectors(near, space.table, space.scales, space.weights, space.centre)
    total, used = np.zeros(vectors.shape[1], np.float32), 0
    for occurrence in range(len(vectors)):
        used += int(near[occurrence].max() >= 0)
        for dimension in range(len(total)):
            total[dimension] += vectors[occurrence, dimension]
    return total, used


@kernel
def _likeness(space: _Space, total: Floats, count: int, term: int) -> float:
    """Of the contexts to the word's own vector."""
    row = space.rows[term]
    if row < 0 or not count:
        return 0.0
    own = np.empty(len(total), np.float32)
    for dimension in range(len(own)):
        own[dimension] = space.table[row, dimension] * space.scales[row] - space.centre[dimension]
    return likeness(total, count, own) / max(float(np.sqrt(own @ own)), 1e-12)


@kernel
def _echo(text: _Text, sample: Ints, starts: Ints, length: int | np.int64, term: int) -> float:
    """The share of the sample near which the word stands outside the run's occurrences."""
    stem = text.stems[term]
    forms = text.terms_by_stem[text.stem_bounds[stem] : text.stem_bounds[stem + 1]]
    spans = surroundings(text.bounds, sample, sample + length)
    lengths = np.full(len(starts), length, np.int8)
    alone, _ = count_echoes(text.tokens, text.flags, text.tags, spans, forms, starts, lengths)
    return alone / len(sample)
