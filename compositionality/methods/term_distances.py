"""Lioma and Hansen's seven measures, with the two lists lined up by term and not by rank.

A list that lacks a term gives it the weight 0. Each measure returns None where it is undefined.
"""

from statistics import fmean

import numpy as np

from compositionality.array_types import Floats, Ints
from compositionality.methods import distances
from compositionality.store.kernels import kernel
from compositionality.store.vectors import Vectors

HEAD = 100
"""The Hausdorff distance looks at so many terms of each list."""


def compare(v: Floats, w: Floats, vectors: Vectors) -> dict[str, float | None]:
    """All seven, of two lists that each have a weight for every row of the word vectors."""
    rows = np.flatnonzero((v > 0) | (w > 0))
    a, b = v[rows], w[rows]
    return {
        "rank_distance": distances.rank_distance(a / a.sum(), b / b.sum()),
        "chebyshev": distances.chebyshev(a, b),
        "cosrank": distances.cosrank(a, b),
        "hamming": hamming(a, b),
        "hausdorff": hausdorff(*(vectors.unit(rows[ranking(x)[:HEAD]]) for x in (a, b))),
        "pearson": distances.pearson(a, b),
        "ap_correlation": ap_correlation(a, b),
    }


def ranking(weights: Floats) -> Ints:
    """The places of the positive weights, heaviest first. Ties keep their order.

    >>> ranking(np.array([1.0, 0.0, 3.0, 1.0])).tolist()
    [2, 0, 3]
    """
    places = np.flatnonzero(weights > 0)
    return places[np.argsort(-weights[places], kind="stable")]


def hamming(v: Floats, w: Floats) -> float:
    """How many terms of the longer list the other lacks.

    >>> hamming(np.array([5.0, 4.0, 1.0, 0.0]), np.array([2.0, 0.0, 0.0, 7.0]))
    2.0
    """
    return float(max((v > 0).sum(), (w > 0).sum()) - ((v > 0) & (w > 0)).sum())


def hausdorff(ours: Floats, theirs: Floats) -> float:
    """The modified Hausdorff distance (Dubuisson and Jain 1994) of two sets of unit vectors.

    It takes the mean, not the largest, of the cosine distances from each term to its nearest in
    the other set, so that one stray term does not decide.

    >>> hausdorff(np.array([[1.0, 0.0], [0.0, 1.0]]), np.array([[1.0, 0.0]]))
    0.5
    """
    apart = np.maximum(1 - np.einsum("ik,jk->ij", ours, theirs), 0)
    return float(max(apart.min(axis=0).mean(), apart.min(axis=1).mean()))


def ap_correlation(v: Floats, w: Floats) -> float | None:
    """The symmetric AP correlation (Yilmaz et al. 2008).

    C(i) counts the terms above a list's i-th that the other list puts above it too. A tie there,
    as between two terms that it lacks, counts half.

    >>> ap_correlation(np.array([3.0, 2.0, 1.0]), np.array([3.0, 1.0, 2.0]))
    0.5
    """
    sides = [other[ranking(own)] for own, other in ((v, w), (w, v))]
    if min(map(len, sides)) < 2:
        return None
    return fmean(_tau_ap(np.unique(side, return_inverse=True)[1]) for side in sides)


@kernel
def _tau_ap(levels: Ints) -> float:
    # A Fenwick tree counts the earlier terms below a level, so long lists cost n log n.
    tree, equal, total = np.zeros(len(levels) + 1, np.int64), np.zeros(len(levels), np.int64), 0.0
    for earlier, level in enumerate(levels):
        lower, at = 0, level
        while at > 0:
            lower += tree[at]
            at -= at & -at
        if earlier:
            total += (earlier - 2 * lower - equal[level]) / earlier
        equal[level] += 1
        at = level + 1
        while at < len(tree):
            tree[at] += 1
            at += at & -at
    return total / (len(levels) - 1)
