"""Fitting the model to ratings: ridge regression, then a logistic curve for the scale."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import linalg, optimize, special

from compositionality.array_types import Bools, Floats
from compositionality.methods.table import FEATURES, basis_of
from compositionality.scoring.linear import CLIP, Direction, Linear, Term, trust
from compositionality.scoring.observation import SHAPES, Observation
from compositionality.scoring.weights import PHRASE_ODDS, Model

PENALTY = 400.0
# A larger scale is a weaker penalty on the weights of that part.
SHARED_SCALE = 0.7
LISTED_SCALE = 0.7
VECTOR_SCALES = {
    f"{features.name}.{name}": scale
    for features in FEATURES.values()
    for name, scale in features.vector_scales.items()
}
APART = "verb_object"
APART_SCALE = 2.5
"""This shape also has directions of its own. Its raters count light verbs as idiomatic."""
_FREE = 1000.0
_FEWEST = 30
_INNER_FOLDS = 5
_DIGITS = 5


@dataclass(frozen=True)
class Rating:
    """One rated phrase as one index shows it."""

    observation: Observation
    value: float
    """From 0 (idiomatic) to 1 (literal)."""
    source: str
    """The data set. Each gets an offset of its own, which is thrown away after the fit."""
    weight: float
    group: int
    """The same for all ratings of one phrase."""
    graded: bool
    """Whether the set spans the scale, and so may say where 0 and 1 lie."""
    words: dict[int, float]
    """Ratings of single words, by their place."""


Keep = Callable[[str], bool]


def fit(ratings: Sequence[Rating], keep: Keep = lambda name: True) -> Model:
    """Fit on the features whose names `keep` accepts."""
    seen = [rating.observation for rating in ratings]
    values, weights = np.array([(rating.value, rating.weight) for rating in ratings]).T
    listed = np.array([each.listed for each in seen])
    table = _Table([each.features for each in seen], seen, keep)
    kinds = [np.array([each.shape == shape for each in seen]) for shape in SHAPES]
    scales = [table.standardise(rows) for rows in kinds]
    vectors = {
        name: VECTOR_SCALES[name] * _stacked(seen, name)
        for name in VECTOR_SCALES
        if keep(name) and any(name in each.vectors for each in seen)
    }
    centres = [{name: _mean(each[rows]) for name, each in vectors.items()} for rows in kinds]
    for rows, centre in zip(kinds, centres, strict=True):
        for name, each in vectors.items():
            each[rows] -= centre[name]

    sources = np.unique([rating.source for rating in ratings], return_inverse=True)[1]
    blocks = [
        *(table.values * rows[:, None] for rows in kinds),
        SHARED_SCALE * table.values,
        LISTED_SCALE * table.values * listed[:, None],
        *vectors.values(),
        *(APART_SCALE * each * kinds[SHAPES.index(APART)][:, None] for each in vectors.values()),
        _FREE * np.eye(sources.max() + 1)[sources],
    ]
    folds = np.array([rating.group for rating in ratings]) % _INNER_FOLDS
    solved, held_out = _ridge(blocks, values, weights, folds)
    *own, shared, if_listed = solved[: len(kinds) + 2]

    common = solved[len(kinds) + 2 :][: len(vectors)]
    apart = [a + APART_SCALE * b for a, b in zip(common, solved[-1 - len(vectors) :], strict=False)]

    linears, log_odds = [], np.zeros(len(ratings))
    graded = np.array([rating.graded for rating in ratings])
    for shape, rows, weight, scale, centre in zip(SHAPES, kinds, own, scales, centres, strict=True):
        basis = next(b for b in (rows & graded, graded, graded | True) if b.any())
        slope, intercept = _curve(held_out[basis], values[basis], weights[basis])
        log_odds[rows] = slope * held_out[rows] + intercept
        terms = table.terms(
            scale, slope * (weight + SHARED_SCALE * shared), slope * LISTED_SCALE * if_listed
        )
        directions = {
            name: Direction(
                _short(slope * centre[name] @ direction),
                [_short(x) for x in slope * VECTOR_SCALES[name] * direction],
            )
            for name, direction in zip(vectors, apart if shape == APART else common, strict=True)
        }
        linears.append(Linear(_short(intercept), terms, directions))
    return Model(dict(zip(SHAPES, linears, strict=True)), _fit_words(ratings, log_odds, keep))


def _fit_words(ratings: Sequence[Rating], log_odds: Floats, keep: Keep) -> Linear:
    rated = [
        (rating, rating.observation.words[at] | {PHRASE_ODDS: odds}, value)
        for rating, odds in zip(ratings, log_odds, strict=True)
        for at, value in rating.words.items()
        if at in rating.observation.words
    ]
    if len(rated) < _FEWEST:
        return Linear(0, {PHRASE_ODDS: Term(0, CLIP, CLIP)})
    table = _Table([row[1] for row in rated], [row[0].observation for row in rated], keep)
    scale = table.standardise(np.ones(len(rated), bool))
    boost = np.where(np.array(table.names) == PHRASE_ODDS, 4, 1)
    values, weights, groups = np.array([(v, r.weight, r.group) for r, _, v in rated]).T
    blocks = [table.values * boost, np.full((len(rated), 1), _FREE)]
    solved, held_out = _ridge(blocks, values, weights, groups % _INNER_FOLDS)
    slope, intercept = _curve(held_out, values, weights)
    return Linear(_short(intercept), table.terms(scale, slope * boost * solved[0], 0 * boost))


class _Table:
    """Features as a matrix, turned class by class into what `Linear.sums` makes of them."""

    def __init__(
        self, features: Sequence[dict[str, float]], seen: Sequence[Observation], keep: Keep
    ) -> None:
        self.names = sorted(filter(keep, set().union(*features)))
        self.values = np.array([[row.get(name, np.nan) for name in self.names] for row in features])
        documents = np.array([each.documents for each in seen])[:, None]
        shrunk = [basis_of(name).occurrences for name in self.names]
        self._trust = np.where(shrunk, trust(documents), 1)

    def standardise(self, rows: Bools) -> tuple[Floats, Floats]:
        """Returns each feature's mean and spread there. The spread is 0 for one not to be used."""
        values = np.ma.masked_invalid(self.values[rows])
        means, spreads = np.zeros((2, len(self.names)))
        if rows.any():
            means, spreads = values.mean(axis=0).filled(0), values.std(axis=0).filled(0)
            spreads[(values.count(axis=0) < _FEWEST) | (spreads < 1e-4)] = 0
            standard = ((values - means) / spreads).filled(0)
            self.values[rows] = standard.clip(-CLIP, CLIP) * self._trust[rows]
        return means, spreads

    def terms(
        self, scale: tuple[Floats, Floats], weights: Floats, listed: Floats
    ) -> dict[str, Term]:
        return {
            name: Term(*map(_short, figures))
            for name, *figures in zip(self.names, *scale, weights, listed, strict=True)
            if figures[1]
        }


def _ridge(
    blocks: list[Floats], values: Floats, weights: Floats, folds: Floats
) -> tuple[list[Floats], Floats]:
    """Each block's weights; and each row's sum, the last block aside, fitted without its fold."""
    matrix, ends = np.hstack(blocks), np.cumsum([block.shape[1] for block in blocks])
    roots = np.sqrt(weights)
    weighted = matrix * roots[:, None]
    parts = {fold: weighted[folds == fold] for fold in np.unique(folds)}
    grams = {fold: part.T @ part for fold, part in parts.items()}
    moments = {fold: part.T @ (values * roots)[folds == fold] for fold, part in parts.items()}
    gram = np.sum(list(grams.values()), axis=0) + PENALTY * np.eye(matrix.shape[1])
    moment = np.sum(list(moments.values()), axis=0)
    held_out = np.zeros(len(values))
    for fold in parts:
        solved = linalg.cho_solve(linalg.cho_factor(gram - grams[fold]), moment - moments[fold])
        held_out[folds == fold] = matrix[folds == fold, : ends[-2]] @ solved[: ends[-2]]
    return np.split(linalg.cho_solve(linalg.cho_factor(gram), moment), ends[:-1]), held_out


def _curve(sums: Floats, values: Floats, weights: Floats) -> tuple[float, float]:
    """The slope and intercept in log odds that take held-out sums closest to the ratings."""
    found = optimize.least_squares(
        lambda line: np.sqrt(weights) * (special.expit(line[0] * sums + line[1]) - values),
        x0=[4.0, 0.0],
        bounds=([1, -5], [20, 5]),
    )
    return float(found.x[0]), float(found.x[1])


def _stacked(seen: Sequence[Observation], name: str) -> Floats:
    blank = 0 * next(each.vectors[name] for each in seen if name in each.vectors)
    return np.array([each.vectors.get(name, blank) for each in seen], np.float64)


def _mean(vectors: Floats) -> Floats:
    return vectors.sum(axis=0) / max(len(vectors), 1)  # type: ignore[no-any-return]


def _short(value: float | Floats) -> float:
    return round(float(value), _DIGITS)
