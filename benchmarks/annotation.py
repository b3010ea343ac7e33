"""`annotate` on text that the index does not hold: speed, marks per 1,000 words, and precision.

    python -m benchmarks.annotation --index INDEX --texts FILE.jsonl.xz

The texts are the openings of the file's first documents. Precision is taken over 200 of the marks,
drawn by a hash of their place, against the model-labelled spans in annotation_labels.tsv. A span
is right if its words belong together in that sentence, and their ordinary senses do not add up to
what they mean there. The file holds places and labels, and none of the text.
"""

import csv
import hashlib
import itertools
import json
import lzma
import time
from pathlib import Path

import click
from scipy.stats import binomtest

from compositionality import Scorer
from compositionality.annotation import annotate

LABELS = Path(__file__).with_name("annotation_labels.tsv")
DOCUMENTS = 350
CHARACTERS = 1500
SAMPLE = 200

Place = tuple[str, int, int]


def openings(path: Path) -> dict[str, str]:
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8") as lines:
        records = map(json.loads, itertools.islice(lines, DOCUMENTS))
        return {str(record["id"]): record["contents"][:CHARACTERS] for record in records}


def read_labels(path: Path) -> dict[Place, bool]:
    with path.open(encoding="utf-8", newline="") as file:
        return {
            (row["document"], int(row["start"]), int(row["end"])): row["right"] == "1"
            for row in csv.DictReader(file, delimiter="\t")
        }


@click.command(help=__doc__)
@click.option("--index", type=Path, required=True)
@click.option("--texts", type=Path, required=True, help="JSON Lines with `id` and `contents`.")
@click.option("--labels", type=Path, default=LABELS)
@click.option("--threshold", type=float)
@click.option("--unlabelled", is_flag=True, help="Print the marks that have no label yet.")
def main(index: Path, texts: Path, labels: Path, threshold: float | None, unlabelled: bool) -> None:
    scorer, documents = Scorer.open(index), openings(texts)
    annotate(scorer, "One sentence cuts through the red tape, so that the loops are loaded.")
    words = sum(len(text.split()) for text in documents.values())
    wall, cpu = time.perf_counter(), time.process_time()
    marks = [
        (name, span.start, span.end)
        for name, text in documents.items()
        for span in annotate(scorer, text, threshold=threshold)
    ]
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(f"{scorer.signature()}\n{words:,} words, each text seen for the first time")
    print(f"{words / wall:,.0f} words a second; {words / cpu:,.0f} a CPU second")
    print(f"{len(marks)} marks, {1000 * len(marks) / words:.1f} per 1,000 words")

    known = read_labels(labels)
    marks.sort(key=lambda place: hashlib.sha256(repr(place).encode()).digest())
    judged = [known[place] for place in marks[:SAMPLE] if place in known]
    print(f"{len(judged)} of the {len(marks[:SAMPLE])} sampled marks have a label")
    if judged:
        low, high = binomtest(sum(judged), len(judged)).proportion_ci(method="wilson")
        print(f"precision {sum(judged) / len(judged):.1%} (95% interval {low:.0%} to {high:.0%})")
    for name, start, end in sorted(set(marks) - known.keys()) if unlabelled else ():
        text = documents[name]
        quoted = f"{text[max(start - 50, 0) : start]}[{text[start:end]}]{text[end : end + 40]}"
        print(name, start, end, " ".join(quoted.split()), sep="\t")


if __name__ == "__main__":
    main()
