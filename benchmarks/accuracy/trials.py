"""Scores that the model gives to phrases it was not fitted on, and how they agree with ratings."""

from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass
from statistics import fmean

from benchmarks.accuracy.data import ALL, SETS, Row
from benchmarks.accuracy.refit import fit_case
from compositionality.evaluation.fitting import Keep
from compositionality.evaluation.ratings import bootstrap_interval, spearman
from compositionality.methods.declarations import NEEDS, Need
from compositionality.scoring.weights import Model, Verdict, label


@dataclass(frozen=True)
class Trial:
    rows: Sequence[Row]
    verdicts: Sequence[Verdict | None]
    """None where a phrase gets no score."""

    def where(self, wanted: Callable[[Row], bool]) -> "Trial":
        return self._only([at for at, row in enumerate(self.rows) if wanted(row)])

    def at_confidence(self, level: str) -> "Trial":
        return self._only([at for at, v in enumerate(self.verdicts) if v and v.confidence == level])

    def _only(self, kept: list[int]) -> "Trial":
        return Trial([self.rows[at] for at in kept], [self.verdicts[at] for at in kept])

    def by_set(self, index: str) -> list["Trial"]:
        return [
            self.where(lambda row, name=rated.name: (row.index, row.rated.set) == (index, name))
            for rated in SETS
        ]

    @property
    def scores(self) -> list[float | None]:
        return [verdict.score if verdict else None for verdict in self.verdicts]

    @property
    def ratings(self) -> list[float]:
        return [row.rated.value for row in self.rows]

    @property
    def spearman(self) -> float | None:
        return spearman(self.scores, self.ratings)

    @property
    def interval(self) -> tuple[float, float] | None:
        return bootstrap_interval(self.scores, self.ratings)

    def labelled(self, wanted: str) -> float:
        return fmean(bool(verdict and verdict.label == wanted) for verdict in self.verdicts)

    @property
    def right(self) -> float:
        """The share of labels that are those of the ratings."""
        pairs = zip(self.verdicts, self.ratings, strict=True)
        return fmean(bool(verdict and verdict.label == label(value)) for verdict, value in pairs)


def judged(model: Model, rows: Sequence[Row], choice: str = ALL) -> Trial:
    return Trial(rows, [model.judge(seen) if (seen := row.seen[choice]) else None for row in rows])


def held_out(
    rows: Sequence[Row],
    part_of: Callable[[Row], Hashable],
    choice: str = ALL,
    keep: Keep = lambda name: True,
    present: Collection[Need] = NEEDS,
) -> Trial:
    """Score people's ratings part by part, with a model fitted on no phrase of that part."""
    present = [need for need in present if need != "idioms" or choice == ALL]
    names = [rated.name for rated in SETS]
    by_people = [row for row in rows if row.rated.set in names]
    verdicts: dict[int, Verdict | None] = {}
    for part in dict.fromkeys(map(part_of, by_people)):
        tested = {at: row for at, row in enumerate(by_people) if part_of(row) == part}
        phrases = {row.rated.phrase for row in tested.values()}
        model = fit_case([row for row in rows if row.rated.phrase not in phrases], present, keep)
        trial = judged(model, list(tested.values()), choice)
        verdicts |= dict(zip(tested, trial.verdicts, strict=True))
    return Trial(by_people, [verdicts[at] for at in range(len(by_people))])
