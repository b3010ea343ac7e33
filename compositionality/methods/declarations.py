"""What a method's file declares: its metrics, and the features that it gives the score."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, Self, get_args

from compositionality.methods.base import Method
from compositionality.options import Preset

Need = Literal["encoder", "uses", "idioms"]
"""The sentence encoder, the model of uses, and a dictionary that tells which phrases are idioms."""
NEEDS: tuple[Need, ...] = get_args(Need)


@dataclass(frozen=True)
class Explanation:
    summary: str
    formula: str
    range: str
    source: str


@dataclass(frozen=True)
class Metric:
    """What a metric is by default, and the method that computes it. One method may give several."""

    name: str
    direction: Literal[1, -1]
    method: Method
    summary: str
    formula: str
    range: str
    source: str
    presets: Mapping[Preset, Explanation] = field(default_factory=dict, compare=False)
    """The presets that compute it in another way."""

    def under(self, preset: Preset) -> Self:
        """The metric, explained as this preset computes it."""
        return replace(self, **vars(self.presets[preset])) if preset in self.presets else self


@dataclass(frozen=True)
class Basis:
    """What a feature rests on."""

    occurrences: bool = False
    """Whether it is measured on the phrase's occurrences, and so counts less if they are few."""
    needs: frozenset[Need] = frozenset()
    """A user may lack these. The score has other weights for each such case."""


FROM_OCCURRENCES = Basis(occurrences=True)


@dataclass(frozen=True)
class Features:
    """One kind of evidence for the score: a row of `explain`'s contributions."""

    name: str
    method: Method
    description: str
    basis: Basis
    exceptions: Mapping[str, Basis] = field(default_factory=dict)
    """By their names in the `Measurement`, the features that rest on something else."""
    vector_scales: Mapping[str, float] = field(default_factory=dict)
    """For each of the `Measurement`'s vectors. A larger scale is a weaker penalty in the fit."""
