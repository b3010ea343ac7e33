"""Spearman's correlation of the seven ranked-list metrics with human ratings, for each preset."""

import argparse
import sys
from pathlib import Path
from typing import get_args

from compositionality import METRICS, Scorer
from compositionality.evaluation import spearman
from compositionality.evaluation.gold import read_gold
from compositionality.methods.ranked_lists import MEASURES
from compositionality.options import Preset
from compositionality.store.index import open_index
from compositionality.text.language import open_language

SETS = {
    "Reddy": "reddy2011.tsv",
    "Ramisch": "ramisch2016.tsv",
    "Farahmand": "farahmand2015.tsv",
    "Venkatapathy": "venkatapathy2005.tsv",
}
COSRANK_FLOORS = {"Reddy": 0.70, "Ramisch": 0.58, "Farahmand": 0.20}
GOOD, LEAST_GOOD_ON_REDDY = 0.5, 5

Correlations = dict[str, float | None]


def correlations(scorer: Scorer, file: Path, preset: str) -> Correlations:
    gold = read_gold(file)
    results = scorer.score_many(gold.phrases, metrics=tuple(MEASURES), preset=preset)
    found = {}
    for name in MEASURES:
        rho = spearman([None if r.error else r.metrics[name].value for r in results], gold.ratings)
        found[name] = None if rho is None else METRICS[name].direction * rho
    return found


def missed(by_set: dict[str, Correlations]) -> list[str]:
    """The floors that the preset `phrase` falls below."""
    faults = [
        f"`cosrank` of {floor} on {name}"
        for name, floor in COSRANK_FLOORS.items()
        if name in by_set and (by_set[name]["cosrank"] or 0) < floor
    ]
    good = [rho for rho in by_set.get("Reddy", {}).values() if (rho or 0) >= GOOD]
    if "Reddy" in by_set and len(good) < LEAST_GOOD_ON_REDDY:
        faults.append(f"{LEAST_GOOD_ON_REDDY} metrics at {GOOD} on Reddy")
    return faults


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.ranked_lists", description=__doc__)
    parser.add_argument("--index", type=Path, required=True)
    parser.add_argument("--gold", type=Path, required=True, help="folder that holds the ratings")
    parser.add_argument("--presets", nargs="+", choices=get_args(Preset), default=get_args(Preset))
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    asked = parser.parse_args()
    # The ranked lists use neither the models nor a dictionary of phrases.
    index, language = open_index(asked.index), open_language()
    scorer = Scorer(index, language, None, dictionaries="none", use_model=None)
    faults = []
    for preset in asked.presets:
        by_set = {
            name: correlations(scorer, asked.gold / SETS[name], preset) for name in asked.sets
        }
        print(f"| Preset `{preset}` | {' | '.join(by_set)} |\n|{'---|' * (len(by_set) + 1)}")
        for metric in MEASURES:
            rhos = (column[metric] for column in by_set.values())
            print(f"| `{metric}` | {' | '.join('-' if x is None else f'{x:.3f}' for x in rhos)} |")
        print(f"\n{scorer.signature(preset=preset)}\n", flush=True)
        faults += missed(by_set) if preset == "phrase" else []
    if faults:
        print(f"The preset `phrase` missed: {'; '.join(faults)}.")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
