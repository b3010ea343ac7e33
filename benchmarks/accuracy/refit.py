"""Fit the score's weights, for each case of what a user has."""

import itertools
import random
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.accuracy.data import CHOICES, MAGPIE, Row
from compositionality.evaluation.fitting import Keep, fit
from compositionality.methods.declarations import NEEDS, Need
from compositionality.methods.table import basis_of
from compositionality.scoring.weights import WEIGHTS, Model, Weights, case, phrase_hash

# How often a row is seen with all dictionaries, with WordNet alone and with none. Hidden entries
# teach the model to judge a phrase that no dictionary has.
_WITH_IDIOMS = (0.8, 0.12, 0.08)
_WITHOUT_IDIOMS = (0, 0.6, 0.4)
_IDIOMS_UNAIDED = 1.5
"""With no dictionary to vouch for them, idioms must weigh more, or too many pass for literal."""


def fit_case(rows: Sequence[Row], present: Collection[Need], keep: Keep = lambda _: True) -> Model:
    shares = _WITH_IDIOMS if "idioms" in present else _WITHOUT_IDIOMS
    ratings = []
    for row in rows:
        (choice,) = random.Random(row.index + row.rated.phrase).choices(CHOICES, shares)
        if (seen := row.seen[choice]) and not row.rated.held_out:
            rating = row.rating(seen)
            if row.rated.set == MAGPIE and "idioms" not in present:
                rating = replace(rating, weight=_IDIOMS_UNAIDED * rating.weight)
            ratings.append(rating)
    return fit(ratings, lambda name: basis_of(name).needs.issubset(present) and keep(name))


def refit(rows: Sequence[Row], encoder: str, uses: str, path: Path = WEIGHTS) -> None:
    cases = (each for n in range(len(NEEDS) + 1) for each in itertools.combinations(NEEDS, n))
    weights = Weights(
        encoder,
        uses,
        {case(present): fit_case(rows, present) for present in cases},
        sorted({phrase_hash(row.rated.phrase) for row in rows if not row.rated.held_out}),
    )
    path.write_text(weights.to_json(), "ascii")
