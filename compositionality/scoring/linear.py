"""A logistic curve over a weighted sum of standardised features."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from compositionality.array_types import Floats, Ints
from compositionality.methods.table import basis_of

CLIP = 3.0
"""Standard deviations. Evidence far outside what was fitted counts for no more than this."""
_PRIOR_DOCUMENTS = 0.7


def trust(documents: int | Ints) -> float | Floats:
    """What evidence from the phrase's occurrences counts for: a rare phrase's is shrunk."""
    return documents / (documents + _PRIOR_DOCUMENTS)


@dataclass(frozen=True)
class Term:
    """One feature's part in the sum, which is in log odds of being literal."""

    mean: float
    spread: float
    weight: float
    """For one standard deviation above the mean."""
    if_listed: float = 0.0
    """Added to the weight where WordNet has the phrase."""


@dataclass(frozen=True)
class Direction:
    """A vector's part in the sum: its product with `weights`, less `mean`."""

    mean: float
    weights: list[float]


@dataclass(frozen=True)
class Linear:
    intercept: float
    terms: dict[str, Term]
    directions: dict[str, Direction] = field(default_factory=dict)

    def sums(
        self,
        features: Mapping[str, float],
        vectors: Mapping[str, Floats],
        listed: bool,
        documents: int,
    ) -> dict[str, float]:
        """The log odds that each source adds. A feature that is missing adds nothing."""
        sums: dict[str, float] = {}
        for name, value in features.items():
            if term := self.terms.get(name):
                standard = max(-CLIP, min((value - term.mean) / term.spread, CLIP))
                if basis_of(name).occurrences:
                    standard *= float(trust(documents))
                source = name.partition(".")[0]
                weight = term.weight + listed * term.if_listed
                sums[source] = sums.get(source, 0) + weight * standard
        for name, vector in vectors.items():
            if direction := self.directions.get(name):
                source = name.partition(".")[0]
                product = float(np.dot(vector, direction.weights))
                sums[source] = sums.get(source, 0) + product - direction.mean
        return sums
