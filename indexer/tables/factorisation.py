"""Word vectors from the corpus: positive PMI with nearby content words, reduced by SVD.

A frequent word is represented by evenly spaced occurrences, so the time and memory of the
factorisation are bounded whatever the corpus's size.
"""

import math

import numpy as np

from compositionality.array_types import Flags, Floats, Ints
from compositionality.store.corpus import Corpus
from compositionality.store.kernels import kernel
from compositionality.text.tokens import DOCUMENT

DIMENSIONS = 300
WINDOW = 4
"""Content words on each side."""
CONTEXT_WORDS = 10_000
CORE_WORDS = 8_000
"""The axes are fitted on these, the most frequent; the others are projected onto them."""
MOST_OCCURRENCES = 24_000_000


def factorise(corpus: Corpus, rows: Ints, counts: Ints) -> Floats:
    """A vector for each of the words with these `counts`. `rows` gives each term's word, or -1."""
    ceiling = int(counts[0])
    while np.minimum(counts, ceiling).sum() > MOST_OCCURRENCES:
        ceiling = ceiling * 9 // 10
    quotas = np.minimum(counts, ceiling)
    bounds = np.concatenate([[0], np.cumsum(quotas)])
    contexts = np.empty((bounds[-1], 2 * WINDOW), np.uint16)
    seen = np.zeros((len(counts), 2), np.int64)
    for chunk in corpus.chunks():
        _collect(*chunk.read(), rows, counts, bounds, seen, contexts)

    # Raising the counts to 0.75 keeps rare contexts from dominating (Levy et al. 2015).
    expected = counts[:CONTEXT_WORDS] ** 0.75
    expected /= expected.sum()
    core = np.zeros((min(len(counts), CORE_WORDS), len(expected)), np.float32)
    _fill_ppmi(contexts, bounds, expected, core)
    axes, strengths = _axes(core, min(DIMENSIONS, len(counts) // 4))
    vectors = np.empty((len(counts), axes.shape[1]), np.float32)
    vectors[: len(core)] = core @ axes
    _project(contexts, bounds[len(core) :], expected, axes, vectors[len(core) :])
    # Evening out the axes makes neighbours alike in meaning, and not only in topic (Caron 2001).
    vectors *= np.maximum(strengths, 1e-3 * strengths[0] + 1e-9).astype(np.float32) ** -0.6
    return vectors


def _axes(matrix: Floats, dimensions: int) -> tuple[Floats, Floats]:
    """The leading right singular vectors, by a seeded randomised SVD (Halko et al. 2011)."""
    sketch = np.random.default_rng(0).standard_normal((len(matrix), dimensions + 40), np.float32)
    columns = _orthonormal(matrix.T @ sketch)
    columns = _orthonormal(matrix.T @ _orthonormal(matrix @ columns))
    reduced = (matrix @ columns).astype(np.float64)
    energies, rotation = np.linalg.eigh(reduced.T @ reduced)
    top = slice(None, -dimensions - 1, -1)
    return (columns @ rotation[:, top]).astype(np.float32), np.sqrt(np.abs(energies[top]))


def _orthonormal(matrix: Floats) -> Floats:
    return np.linalg.qr(matrix)[0]


@kernel
def _collect(
    tokens: Ints,
    flags: Flags,
    rows: Ints,
    counts: Ints,
    bounds: Ints,
    seen: Ints,
    contexts: Ints,
) -> None:
    """Copy the windows of each word's quota of occurrences into that word's rows of `contexts`."""
    width = contexts.shape[1] // 2
    # The content words alone, with enough blanks between documents that no window crosses.
    line = np.full(len(tokens) + width * (2 + np.count_nonzero(flags & DOCUMENT)), 65535, np.uint16)
    size = 0
    for at in range(len(tokens)):
        if flags[at] & DOCUMENT:
            size += width
        if rows[tokens[at]] >= 0:
            line[size] = rows[tokens[at]]
            size += 1
    for at in range(size):
        row = line[at]
        if row != 65535:
            seen[row, 0] += bounds[row + 1] - bounds[row]
            if seen[row, 0] >= counts[row]:
                seen[row, 0] -= counts[row]
                target = bounds[row] + seen[row, 1]
                seen[row, 1] += 1
                for offset in range(width):
                    contexts[target, offset] = line[at - 1 - offset]
                    contexts[target, width + offset] = line[at + 1 + offset]


@kernel
def _ppmi(contexts: Ints, expected: Floats, scratch: Ints) -> tuple[Ints, Floats]:
    """One word's context words and their positive PMI, scaled to unit length."""
    width = contexts.shape[1] // 2
    columns = np.empty(min(contexts.size, len(expected)), np.int64)
    used, total = 0, 0
    for occurrence in range(len(contexts)):
        for slot in range(2 * width):
            column = contexts[occurrence, slot]
            if column < len(expected):
                if not scratch[column]:
                    columns[used] = column
                    used += 1
                nearness = width - slot % width
                scratch[column] += nearness
                total += nearness
    values = np.empty(used, np.float32)
    kept, squares = 0, 0.0
    for at in range(used):
        column = columns[at]
        ratio = scratch[column] / (total * expected[column])
        scratch[column] = 0
        if ratio > 1:
            columns[kept], values[kept] = column, math.log(ratio)
            squares += values[kept] ** 2
            kept += 1
    for at in range(kept):
        values[at] /= math.sqrt(squares)
    return columns[:kept], values[:kept]


@kernel
def _fill_ppmi(contexts: Ints, bounds: Ints, expected: Floats, matrix: Floats) -> None:
    scratch = np.zeros(len(expected), np.int64)
    for row in range(len(matrix)):
        columns, values = _ppmi(contexts[bounds[row] : bounds[row + 1]], expected, scratch)
        for at in range(len(columns)):
            matrix[row, columns[at]] = values[at]


@kernel
def _project(contexts: Ints, bounds: Ints, expected: Floats, axes: Floats, vectors: Floats) -> None:
    scratch = np.zeros(len(expected), np.int64)
    for row in range(len(vectors)):
        columns, values = _ppmi(contexts[bounds[row] : bounds[row + 1]], expected, scratch)
        vector = np.zeros(axes.shape[1], np.float32)
        for at in range(len(columns)):
            axis, value = axes[columns[at]], values[at]
            for dimension in range(len(vector)):
                vector[dimension] += value * axis[dimension]
        for dimension in range(len(vector)):
            vectors[row, dimension] = vector[dimension]
