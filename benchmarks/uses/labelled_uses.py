"""Uses that were labelled before the product saw them: public sets, and ours."""

import zipfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.uses.figure import LABELS, Figure, is_marked
from compositionality import Annotator, Use, resources
from compositionality.dictionaries.base import unbracketed
from compositionality.evaluation.labels import measures
from training.uses import labelled

_INFORMAL = (
    ("movie_reviews", "", 4000),
    ("webtext", "overheard.txt", 4000),
    ("webtext", "pirates.txt", 2000),
)
"""The last so many words of film reviews, overheard talk and a film's script."""


def public(annotator: Annotator, gold: Path) -> Iterator[Figure]:
    magpie = labelled.public(gold, "magpie", "dev")
    for name, uses, measure, floor in (
        ("accuracy, MAGPIE `dev`", magpie, "accuracy", 0.93),
        ("macro F1, SemEval `dev`", labelled.public(gold, "semeval2022", "dev"), "macro_f1", 0.80),
        ("macro F1, VNC", labelled.public(gold, "vnc"), "macro_f1", 0.82),
    ):
        asked = [Use(use.phrase, use.text, *use.offsets or ()) for use in uses]
        verdicts = [result.label for result in annotator.judge_many(asked)]
        value = measures([use.label for use in uses], verdicts)[measure]
        yield Figure(f"`judge`: {name}", value, len(uses), floor)
    marks = list(zip(magpie, annotator.mark([use.text for use in magpie]), strict=True))
    for name, literal, floor in (("figurative", False, 0.85), ("literal", True, -0.12)):
        alike = [(use.offsets or (0, 0), spans) for use, spans in marks if use.literal == literal]
        found = [is_marked(*offsets, spans) for offsets, spans in alike]
        yield Figure.share(f"`annotate`: {name} uses of MAGPIE `dev` marked", found, floor)


def short(annotator: Annotator) -> Iterator[Figure]:
    rows = list(labelled.rows_of(LABELS / "short.tsv"))
    read = [unbracketed(row["text"]) for row in rows]
    marks = annotator.mark([text for text, _ in read])
    for reading, floor in (("figurative", 0.92), ("literal", -0.10)):
        found = [
            is_marked(spans[0][0], spans[-1][1], marked)
            for row, (_, spans), marked in zip(rows, read, marks, strict=True)
            if row["reading"] == reading
        ]
        yield Figure.share(f"Short sentences: {reading} uses marked", found, floor)


def informal_lines() -> Iterator[str]:
    for corpus, ending, most in _INFORMAL:
        with zipfile.ZipFile(resources.starter_dir() / f"{corpus}.zip") as archive:
            names = sorted(name for name in archive.namelist() if name.endswith(ending or ".txt"))
            text = "\n".join(archive.read(name).decode("latin-1") for name in names[-20:])
        words = 0
        for line in filter(str.split, reversed(text.splitlines())):
            yield line.strip()
            if (words := words + len(line.split())) >= most:
                break


def informal(annotator: Annotator) -> Iterator[Figure]:
    lines = list(informal_lines())
    marks = dict(zip(map(labelled.digest, lines), annotator.mark(lines), strict=True))
    rows = list(labelled.rows_of(LABELS / "informal.tsv"))
    for kind, name, floor in (("idiom", "idioms", 0.80), ("phrasal_verb", "phrasal verbs", None)):
        alike = (row for row in rows if row["kind"] == kind)
        found = [is_marked(int(r["start"]), int(r["end"]), marks[r["text"]]) for r in alike]
        yield Figure.share(f"10,000 words of informal text: {name} found", found, floor)
