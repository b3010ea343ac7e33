"""Lioma and Hansen's metrics between two descending lists of weights of equal length.

Each returns None where it is undefined.
"""

import numpy as np

from compositionality.array_types import Floats


def rank_distance(v: Floats, w: Floats, p: float = 1) -> float:
    """The Minkowski distance (Eq. 2).

    >>> v, w = np.array([5.0, 4.0]), np.array([2.0, 0.0])
    >>> rank_distance(v, w), rank_distance(v, w, p=2)
    (7.0, 5.0)
    """
    return float(np.linalg.norm(v - w, p))


def chebyshev(v: Floats, w: Floats) -> float:
    """The largest difference at any rank (Eq. 3).

    >>> chebyshev(np.array([5.0, 4.0]), np.array([2.0, 0.0]))
    4.0
    """
    return float(np.abs(v - w).max())


def cosrank(v: Floats, w: Floats) -> float | None:
    """The cosine (Eq. 5), which the paper calls a distance.

    >>> cosrank(np.array([4.0, 3.0]), np.array([1.0, 0.0]))
    0.8
    """
    norms = np.sqrt((v * v).sum() * (w * w).sum())
    return float(min(max((v * w).sum() / norms, -1), 1)) if norms else None


def hamming(v: Floats, w: Floats) -> float:
    """The number of ranks at which the weights differ (Eq. 6).

    >>> hamming(np.array([5.0, 4.0, 1.0]), np.array([5.0, 3.0, 1.0]))
    1.0
    """
    return float(np.count_nonzero(v != w))


def hausdorff(v: Floats, w: Floats) -> float:
    """The farthest that a weight lies from every weight of the other list (Eq. 7).

    >>> hausdorff(np.array([9.0, 2.0]), np.array([3.0, 1.0]))
    6.0
    """
    return max(_farthest(v, w[::-1]), _farthest(w, v[::-1]))


def _farthest(points: Floats, ascending: Floats) -> float:
    fenced = np.concatenate([[-np.inf], ascending, [np.inf]])
    above = np.searchsorted(fenced, points)
    return float(np.minimum(fenced[above] - points, points - fenced[above - 1]).max())


def pearson(v: Floats, w: Floats) -> float | None:
    """The usual coefficient. Eq. 8 as printed lacks two squares.

    >>> pearson(np.array([3.0, 2.0, 1.0]), np.array([6.0, 4.0, 2.0]))
    1.0
    """
    return cosrank(v - v.mean(), w - w.mean()) if np.ptp(v) and np.ptp(w) else None


def ap_correlation(v: Floats, w: Floats) -> float | None:
    """The symmetric AP correlation (Eq. 9 and 10). C(i) counts the j < i with v_j >= w_i.

    >>> ap_correlation(np.array([9.0, 8.0, 7.0]), np.array([8.5, 2.0, 1.0]))
    0.75
    """
    return (_tau_ap(v, w) + _tau_ap(w, v)) / 2 if len(v) > 1 else None


def _tau_ap(v: Floats, w: Floats) -> float:
    earlier = np.arange(1, len(v))
    at_least = np.searchsorted(-v, -w[1:], side="right")
    return float(2 * (np.minimum(at_least, earlier) / earlier).mean() - 1)
