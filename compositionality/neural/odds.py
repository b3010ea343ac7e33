"""Between a probability and its log odds."""

import math


def logistic(odds: float) -> float:
    """
    >>> logistic(0), round(logistic(log_odds(0.9)), 9)
    (0.5, 0.9)
    """
    return (1 + math.tanh(odds / 2)) / 2


def log_odds(probability: float) -> float:
    inside = min(max(probability, 1e-9), 1 - 1e-9)
    return math.log(inside / (1 - inside))
