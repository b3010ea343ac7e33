"""The weights of discovery's named features. They are chosen by hand, and stand in weights.json."""

import hashlib
import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from compositionality.array_types import Bools, Floats, Ints

Features = Mapping[str, Floats | Ints | Bools | float]
"""By name, a figure for one run of words or an array for many."""


@dataclass(frozen=True)
class Weight:
    """A feature adds `weight` for each unit that it lies above `start`, up to `stop`."""

    weight: float
    start: float | None = None
    """None counts the feature from zero, in both directions."""
    stop: float = math.inf


def weigh(weights: Mapping[str, Weight], features: Features) -> Floats:
    """The weighted sum of these features.

    >>> weights = {"a": Weight(2.0), "b": Weight(-10.0, start=0.5, stop=0.75)}
    >>> weigh(weights, {"a": np.array([-1, 1, 1]), "b": np.array([0.0, 0.625, 1.0])}).tolist()
    [-2.0, 0.75, -0.5]
    """
    total = np.zeros(())
    for name, value in features.items():
        own = weights[name]
        counted = np.minimum(value, own.stop)
        if own.start is not None:
            counted = np.maximum(counted - own.start, 0)
        total = total + own.weight * counted
    return total


_FILE = Path(__file__).with_name("weights.json").read_bytes()
_SECTIONS = json.loads(_FILE)

NAME = hashlib.sha256(json.dumps(_SECTIONS).encode()).hexdigest()[:8]
"""It is part of a cached search's key, so that a change of any weight makes the search anew."""
CONTEXT_DIVERGENCE, MERIT, TERMHOOD = (
    {name: Weight(**fields) for name, fields in _SECTIONS[section].items()}
    for section in ("context_divergence", "merit", "termhood")
)


def least_merit(tokens: int) -> float:
    """The merit that earns a score. A smaller corpus gives less evidence and fewer runs to score.

    >>> least_merit(5_000), least_merit(10**6) < least_merit(10**8) == least_merit(10**10)
    (-inf, True)
    """
    by_size = _SECTIONS["least_merit"]
    sizes = np.log(list(map(int, by_size)))
    return float(np.interp(math.log(tokens), sizes, list(by_size.values()), left=-math.inf))
