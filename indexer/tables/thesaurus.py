"""Writes the thesaurus (Lin 1998) from the collocation database.

A word's features are its (relation, other word) pairs with positive mutual information. Two words'
similarity is the information in the features that they share, over that in all their features.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from compositionality.array_types import Floats, Ints
from compositionality.store.collocations import (
    ANY,
    RELATIONS,
    Collocations,
    mutual_information,
    pack,
    unpack,
)
from compositionality.store.kernels import kernel
from compositionality.store.thesaurus import CLASSES, LEAST_SEEN, SIMILAR_WORDS
from compositionality.text.tags import Tag
from indexer import saving

# These two bound a build's time and memory for each part of speech. The commonest words are kept,
# and the features of the highest counts. 100 million words of text reach neither.
MOST_WORDS = 65_536
MOST_FEATURES = 30_000_000
_HIGHEST_CUT = 1000


def write_thesaurus(folder: Path, seen: Ints) -> None:
    """`seen[tag, lemma]` is how often the corpus has a lemma in one of `CLASSES`."""
    collocations = Collocations(folder)
    keys, similar, similarities = [], [], []
    for tag in CLASSES:
        words = np.flatnonzero(seen[tag] >= LEAST_SEEN)
        words = np.sort(words[np.argsort(-seen[tag, words], kind="stable")[:MOST_WORDS]])
        nearest = np.full((len(words), SIMILAR_WORDS), -1, np.int32)
        values = np.zeros(nearest.shape, np.float32)
        if len(words) > 1:
            numbers = np.full(seen.shape[1], -1, np.int32)
            numbers[words] = np.arange(len(words))
            _compare_all(nearest, values, *_matrix(collocations, tag, numbers))
        found = nearest[:, 0] >= 0
        keys.append(pack(0, tag, words[found]))
        similar.append(np.where(nearest < 0, -1, words[nearest])[found].astype(np.int32))
        similarities.append(values[found])
    # An empty entry closes the table: it answers for every word that has none.
    saving.save(
        folder,
        thesaurus_words=np.concatenate([*keys, [np.iinfo(np.int64).max]]),
        similar_words=np.concatenate([*similar, np.full((1, SIMILAR_WORDS), -1, np.int32)]),
        similarities=np.concatenate([*similarities, np.zeros((1, SIMILAR_WORDS), np.float32)]),
    )


def _features(
    collocations: Collocations, tag: Tag, numbers: Ints
) -> Iterator[tuple[Ints, Ints, Floats, Ints]]:
    """Columns of: word's number, feature's number, mutual information, and the triple's count."""
    first = 0
    for number, relation in enumerate(RELATIONS):
        sides = [
            side for side, kind in enumerate((relation.head, relation.modifier)) if kind == tag
        ]
        blocks = list(collocations.marginals.blocks(number)) if sides else []
        if not blocks:
            continue
        keys, sums = (np.concatenate(column) for column in zip(*blocks, strict=True))
        # The row of a word's marginal also numbers that word as a feature.
        rows = np.empty((2, len(numbers)), np.int32)
        for side, words in enumerate(unpack(keys)[::2]):
            rows[side, words[words != ANY]] = np.flatnonzero(words != ANY)
        for triples, counts in collocations.triples.blocks(number):
            pair = unpack(triples)[::2]
            places = rows[0][pair[0]], rows[1][pair[1]]
            weights = mutual_information(counts, sums[places[0]], sums[places[1]], sums[-1])
            for side in sides:
                own = numbers[pair[side]]
                kept = np.flatnonzero((own >= 0) & (weights > 0))
                yield (
                    own[kept],
                    places[1 - side][kept] + first,
                    weights[kept].astype(np.float32),
                    np.minimum(counts[kept], _HIGHEST_CUT),
                )
        first += len(keys)


def _least_count(collocations: Collocations, tag: Tag, numbers: Ints) -> int:
    """The lowest count at which the features fit in `MOST_FEATURES`."""
    if 2 * len(collocations.triples) <= MOST_FEATURES:
        return 1
    spread = np.zeros(_HIGHEST_CUT + 1, np.int64)
    for *_, counts in _features(collocations, tag, numbers):
        spread += np.bincount(counts, minlength=len(spread))
    return int(np.count_nonzero(spread[::-1].cumsum() > MOST_FEATURES))


def _matrix(
    collocations: Collocations, tag: Tag, numbers: Ints
) -> tuple[Ints, Ints, Floats, Ints, Ints, Floats]:
    """Words by features, compressed by row and then by column."""
    from scipy import sparse

    least = _least_count(collocations, tag, numbers)
    kinds = (np.int32, np.int32, np.float32)
    columns: list[list[NDArray[np.number[Any]]]] = [[np.zeros(0, kind)] for kind in kinds]
    for *block, counts in _features(collocations, tag, numbers):
        for column, values in zip(columns, block, strict=True):
            column.append(values[counts >= least])
    words, features, weights = (np.concatenate(columns.pop(0)) for _ in range(3))
    shape = (int(numbers.max()) + 1, int(features.max(initial=0)) + 1)
    by_word = sparse.csr_array((weights, (words, features)), shape)
    del words, features, weights
    by_feature = by_word.tocsc()
    return (
        by_word.indptr,
        by_word.indices,
        by_word.data,
        by_feature.indptr,
        by_feature.indices.astype(np.uint16),
        by_feature.data,
    )


@kernel
def _compare_all(
    nearest: Ints,
    values: Floats,
    word_bounds: Ints,
    features: Ints,
    weights: Floats,
    feature_bounds: Ints,
    holders: Ints,
    held: Floats,
) -> None:
    """Hold each word against all earlier ones. Of equally similar words, the earlier wins."""
    size, last = len(nearest), SIMILAR_WORDS - 1
    totals, shared, floors = np.zeros(size), np.zeros(size), np.zeros(size)
    for word in range(size):
        for entry in range(word_bounds[word], word_bounds[word + 1]):
            weight = np.float64(weights[entry])
            totals[word] += weight
            # Unsigned indexes spare numba's check for negative ones in the hottest loop.
            at = np.uint64(feature_bounds[features[entry]])
            while holders[at] != word:
                shared[holders[at]] += weight + held[at]
                at += np.uint64(1)
        for other in range(word):
            both = totals[word] + totals[other]
            if shared[other] > both * min(floors[word], floors[other]):
                value = np.float32(shared[other] / both)
                for row, column in ((word, other), (other, word)):
                    place = last
                    if value > values[row, place]:
                        while place and value > values[row, place - 1]:
                            values[row, place] = values[row, place - 1]
                            nearest[row, place] = nearest[row, place - 1]
                            place -= 1
                        values[row, place], nearest[row, place] = value, column
                        floors[row] = values[row, last]
            shared[other] = 0
