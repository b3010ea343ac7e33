"""Scores that the model gives to phrases it was not fitted on, and how they agree with people."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from benchmarks.accuracy.data import SETS, Row
from compositionality.evaluation.ratings import bootstrap_interval, spearman
from compositionality.model.fitting import Keep, fit
from compositionality.model.weights import Verdict


@dataclass(frozen=True)
class Trial:
    rows: Sequence[Row]
    verdicts: Sequence[Verdict]

    def where(self, wanted: Callable[[Row], bool]) -> "Trial":
        return self._only([at for at, row in enumerate(self.rows) if wanted(row)])

    def at_confidence(self, level: str) -> "Trial":
        return self._only([at for at, v in enumerate(self.verdicts) if v.confidence == level])

    def _only(self, kept: list[int]) -> "Trial":
        return Trial([self.rows[at] for at in kept], [self.verdicts[at] for at in kept])

    def by_set(self, index: str) -> list["Trial"]:
        return [
            self.where(lambda row, name=rated.name: (row.index, row.rating.source) == (index, name))
            for rated in SETS
        ]

    @property
    def scores(self) -> list[float]:
        return [verdict.score for verdict in self.verdicts]

    @property
    def ratings(self) -> list[float]:
        return [row.rating.value for row in self.rows]

    @property
    def spearman(self) -> float | None:
        return spearman(self.scores, self.ratings)

    @property
    def interval(self) -> tuple[float, float] | None:
        return bootstrap_interval(self.scores, self.ratings)

    @property
    def error(self) -> float:
        """The mean distance of score and rating, both from 0 to 1."""
        return float(np.abs(np.subtract(self.scores, self.ratings)).mean())


def held_out(
    rows: Sequence[Row], part_of: Callable[[Row], Hashable], keep: Keep = lambda name: True
) -> Trial:
    """Score each part with a model fitted on the others, less any phrase that the part holds."""
    verdicts: dict[int, Verdict] = {}
    for part in dict.fromkeys(map(part_of, rows)):
        tested = {at: row for at, row in enumerate(rows) if part_of(row) == part}
        phrases = {row.phrase for row in tested.values()}
        model = fit([row.rating for row in rows if row.phrase not in phrases], keep)
        verdicts |= {at: model.judge(row.rating.observation) for at, row in tested.items()}
    return Trial(rows, [verdicts[at] for at in range(len(rows))])
