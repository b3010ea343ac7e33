"""Measure `judge` and `annotate` on uses that no fit or choice has seen."""

import argparse
import sys
from pathlib import Path

from benchmarks.uses import labelled_uses, real_text
from compositionality import Annotator

STEPS = ("public", "short", "informal", "real")


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.uses", description=__doc__)
    add = parser.add_argument
    add("--gold", type=Path, required=True, help="folder that holds uses/")
    add("--texts", type=Path, nargs="+", default=[], help="JSON Lines files, or folders of files")
    add("--only", nargs="+", choices=STEPS, default=STEPS)
    add("--dictionaries", default="idioms,wordnet")
    asked = parser.parse_args()
    annotator = Annotator.open(dictionaries=asked.dictionaries)

    def ask(name: str, key: str, shown: str) -> None:
        print(f"Unlabelled\t{name}\t{key}\t{shown}", file=sys.stderr)

    steps = {
        "public": labelled_uses.public(annotator, asked.gold),
        "short": labelled_uses.short(annotator),
        "informal": labelled_uses.informal(annotator),
        "real": real_text.figures(annotator, asked.texts, ask) if asked.texts else (),
    }
    print(f"{annotator.signature()}\n\n| | Measured | Of |\n|---|---|---|")
    missed = []
    for figure in (figure for step in asked.only for figure in steps[step]):
        print(f"| {figure.name} | {figure.value:.3f} | {figure.count:,} |", flush=True)
        missed += [] if figure.holds else [figure.name]
    print(f"\nMissed: {'; '.join(missed)}." if missed else "\nThe floors hold.")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
