"""The paper's Table 4 on Farahmand's set, with tied ratings ranked in two ways."""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np
from scipy import stats

from compositionality import METRICS, Scorer
from compositionality.array_types import Floats
from compositionality.evaluation.gold import read_gold
from compositionality.methods.ranked_lists import MEASURES
from compositionality.store.index import open_index
from compositionality.text.language import open_language

PUBLISHED = (0.59, 0.50, 0.60, 0.55, 0.50, 0.62, 0.58)
DRAWS = 2000


def ties_averaged(values: Floats, ratings: Floats) -> float:
    return float(stats.spearmanr(values, ratings).statistic)


def ties_in_order(values: Floats, ratings: Floats) -> float:
    """Spearman's correlation where the rows are sorted by value, and ties ranked as they stand.

    >>> values, ratings = np.array([4.0, 3.0, 2.0, 1.0]), np.array([0.0, 1.0, 1.0, 0.0])
    >>> ties_averaged(values, ratings), round(ties_in_order(values, ratings), 2)
    (0.0, 0.4)
    """
    ranks = stats.rankdata(ratings[np.argsort(values, kind="stable")], "ordinal")
    return ties_averaged(np.arange(len(ranks), dtype=float), ranks)


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.ties", description=__doc__)
    parser.add_argument("--index", type=Path, required=True)
    parser.add_argument("--gold", type=Path, required=True, help="folder that holds the ratings")
    asked = parser.parse_args()
    index, gold = open_index(asked.index), read_gold(asked.gold / "farahmand2015.tsv")
    scorer = Scorer(index, open_language(), None, dictionaries="none", use_model=None)
    results = scorer.score_many(gold.phrases, metrics=tuple(MEASURES), preset="paper")
    # A file in the order of its ratings would otherwise decide the ties between equal values.
    random = np.random.default_rng(0)
    order = random.permutation(len(results))
    ratings, columns = np.array(gold.ratings)[order], []
    for name in MEASURES:
        values = np.array([None if r.error else r.metrics[name].value for r in results], float)
        filled = np.nan_to_num(values, nan=float(np.nanmedian(values)))
        columns.append(METRICS[name].direction * filled[order])
    print(f"| | {' | '.join(f'`{name}`' for name in MEASURES)} |\n{'|---' * 8}|")
    for title, row in (
        ("Published", PUBLISHED),
        ("Ours, ties averaged", [ties_averaged(values, ratings) for values in columns]),
        ("Ours, ties in the metric's order", [ties_in_order(v, ratings) for v in columns]),
    ):
        print(f"| {title} | {' | '.join(f'{rho:.2f}' for rho in row)} |")
    drawn = [ties_in_order(random.random(len(ratings)), ratings) for _ in range(DRAWS)]
    low, high = np.percentile(drawn, [2.5, 97.5])
    print(f"\n{max(Counter(gold.ratings).values())} of {len(ratings)} ratings are the same.")
    print(f"Random scores, ties in their order: {np.mean(drawn):.2f}, 95% {low:.2f} to {high:.2f}")
    print(scorer.signature(preset="paper"))


if __name__ == "__main__":
    main()
