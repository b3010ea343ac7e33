"""Each metric on the scale of the score: a curve over its value and the phrase's rarity.

A rare phrase has noisy evidence, and by most raw metrics looks more idiomatic than it is. The
curves are fitted so that 0.5 parts idioms from plain phrases that are equally rare and long.
"""

import functools
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import orjson

from compositionality.methods.base import Query
from compositionality.neural.odds import logistic

SCALES = Path(__file__).with_name("scales.json")
_USUAL_TOKENS = 10_000_000
_USUAL_SHARE = 1e-4


@dataclass(frozen=True)
class Counts:
    """What moves a metric's value, however literal the phrase is."""

    tokens: int
    """Of the corpus."""
    documents: int
    uses: int
    words: list[int]
    """The uses of each content word."""

    @classmethod
    def of(cls, query: Query) -> Self:
        corpus, phrase = query.index.corpus, query.phrase
        words = [int(corpus.counts(phrase.slots[at]).sum()) for at in phrase.content]
        return cls(len(corpus), query.documents, len(query.matches), words)


@dataclass(frozen=True)
class Curve:
    """The log odds of a literal phrase are the sum of `weights` times `terms`."""

    values: list[float]
    """Quantiles of the fitted values, ascending."""
    standings: list[float]
    """For each, by how many deviations of a normal curve it is more literal than the median."""
    weights: list[float]
    """The first two are slopes, and never negative: a curve cannot turn a metric around."""

    def terms(self, value: float, counts: Counts) -> list[float]:
        """Each is held within what the fit has seen, so that no corpus runs off the curve."""
        literal = float(np.interp(value, self.values, self.standings))
        documents = max(counts.documents, 1)
        rarity = documents**-0.25
        size = _within(math.log10(counts.tokens / _USUAL_TOKENS), 1)
        repeats = _within(math.log(max(counts.uses, 1) / documents), 1.5)
        shares = [math.log10(max(uses, 1) / counts.tokens / _USUAL_SHARE) for uses in counts.words]
        rarest, commonest = (_within(pick(shares, default=0), 1.5) for pick in (min, max))
        return [
            *(literal * rarity, literal * (1 - rarity)),
            *(1, rarity, rarity**2, repeats, size),
            *(len(counts.words) == 1, rarest, commonest, commonest * rarity),
        ]

    def at(self, value: float, counts: Counts) -> float:
        """From 0 (idiomatic) to 1 (literal).

        >>> Curve([0, 0.4], [-1, 1], [1, 1] + [0] * 9).at(0.2, Counts(10**7, 16, 20, [900, 50]))
        0.5
        """
        terms = self.terms(value, counts)
        return logistic(sum(w * term for w, term in zip(self.weights, terms, strict=True)))


def _within(figure: float, reach: float) -> float:
    return min(max(figure, -reach), reach)


@functools.cache
def load_curves() -> dict[str, Curve]:
    """By metric. `python -m benchmarks.scaled --refit` writes the file."""
    return {name: Curve(**fields) for name, fields in orjson.loads(SCALES.read_bytes()).items()}
