"""What every interval of a report has in common."""

import numpy as np

from compositionality.array_types import Floats

RESAMPLES = 2000
FEW_ROWS = 20


def percentile_interval(drawn: Floats, level: float = 0.95) -> tuple[float, float] | None:
    """The middle of a figure's values over resamples. One in which it is NaN is left out.

    >>> percentile_interval(np.array([0, 1, 2, 3, 4, np.nan]), 0.5)
    (1.0, 3.0)
    """
    if np.isnan(drawn).all():
        return None
    low, high = np.nanquantile(drawn, [(1 - level) / 2, (1 + level) / 2])
    return float(low), float(high)


def p_value(differences: Floats) -> float | None:
    """Twice the share of resamples on the rarer side of 0, counting one more so that it is not 0.

    >>> p_value(np.ones(19)), p_value(np.zeros(19))
    (0.1, 1.0)
    """
    known = differences[~np.isnan(differences)]
    if not len(known):
        return None
    rarer = min(np.count_nonzero(known <= 0), np.count_nonzero(known >= 0))
    return min(1.0, 2 * (int(rarer) + 1) / (len(known) + 1))
