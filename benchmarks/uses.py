"""Measure `judge` and `annotate` on labelled uses of idioms that the fit has not seen."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from compositionality import Annotator, Use
from compositionality.evaluation.labels import Verdicts, measures
from compositionality.results import Span
from training.uses import labelled
from training.uses.labelled import LabelledUse


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    floor: float | None = None
    """Negative for a ceiling."""

    @property
    def holds(self) -> bool:
        return self.floor is None or self.value * (1 if self.floor > 0 else -1) >= self.floor


def verdicts(annotator: Annotator, uses: Sequence[LabelledUse], choice: str) -> Verdicts:
    asked = [Use(use.phrase, use.text, *use.offsets or ()) for use in uses]
    return [result.label for result in annotator.judge_many(asked, dictionaries=choice)]


def is_marked(use: LabelledUse, spans: Sequence[Span]) -> bool:
    """A mark counts if it covers at least half of the labelled stretch."""
    start, end = use.offsets or (0, 0)
    return any(2 * (min(end, s.end) - max(start, s.start)) >= end - start for s in spans)


def right_meanings(annotator: Annotator) -> float:
    """Of the sentences of meanings.tsv that are judged figurative, the share with their meaning."""
    rows = list(labelled.rows_of(labelled.DATA / "meanings.tsv"))
    uses = [Use(row["phrase"], row["text"].replace("[", "").replace("]", "")) for row in rows]
    pairs = zip(rows, annotator.judge_many(uses), strict=True)
    return fmean(result.meaning == row["meaning"] for row, result in pairs if result.meaning)


def figures(annotator: Annotator, gold: Path, choice: str, floors: bool) -> Iterator[Figure]:
    reserved = labelled.Reserved(gold, annotator.language)
    magpie = labelled.public(gold, "magpie", "dev")
    pairs = [use for use in labelled.pairs() if use.phrase in reserved]
    for name, uses, measure, floor in (
        ("accuracy, MAGPIE `dev`", magpie, "accuracy", 0.91),
        ("accuracy, held-out pairs", pairs, "accuracy", 0.88),
        ("macro F1, SemEval `dev`", labelled.public(gold, "semeval2022", "dev"), "macro_f1", 0.75),
        ("macro F1, VNC", labelled.public(gold, "vnc"), "macro_f1", 0.75),
    ):
        value = measures([use.label for use in uses], verdicts(annotator, uses, choice))[measure]
        yield Figure(f"`judge`: {name} ({len(uses):,} uses)", value, floor if floors else None)
    unprompted = verdicts(
        annotator, [LabelledUse(u.phrase, u.text, None, u.literal) for u in magpie], choice
    )
    placed = fmean(verdict is not None for verdict in unprompted)
    yield Figure("The matcher places a use, given its phrase", placed, 0.97 if floors else None)
    marks = annotator.mark([use.text for use in magpie], dictionaries=choice)
    for name, literal, floor in (("figurative", False, 0.78), ("literal", True, -0.15)):
        pairs_of = zip(magpie, marks, strict=True)
        share = fmean(is_marked(use, spans) for use, spans in pairs_of if use.literal == literal)
        yield Figure(f"`annotate`: {name} uses marked", share, floor if floors else None)


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.uses", description=__doc__)
    parser.add_argument("--gold", type=Path, required=True, help="folder that holds uses/")
    parser.add_argument(
        "--dictionaries",
        nargs="+",
        default=["idioms,wordnet", "wordnet", "idioms,wordnet,wiktionary"],
        help="a column for each choice; the floors hold for the first",
    )
    asked = parser.parse_args()
    annotator = Annotator.open(dictionaries=asked.dictionaries[0])
    print("\n".join(annotator.signature(choice) for choice in asked.dictionaries))
    columns = [
        list(figures(annotator, asked.gold, choice, floors=not number))
        for number, choice in enumerate(asked.dictionaries)
    ]
    print(f"\n| | {' | '.join(asked.dictionaries)} |\n|{'---|' * (len(columns) + 1)}")
    for row in zip(*columns, strict=True):
        print(f"| {row[0].name} | {' | '.join(f'{figure.value:.3f}' for figure in row)} |")
    print(f"\nThe right one of several meanings: {right_meanings(annotator):.3f}")
    missed = [figure.name for figure in columns[0] if not figure.holds]
    print(f"\nMissed: {'; '.join(missed)}." if missed else "\nThe floors hold.")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
