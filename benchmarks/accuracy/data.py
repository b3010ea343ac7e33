"""The rated sets, and the evidence for their phrases in indexes of several sizes."""

import csv
import hashlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from compositionality import Scorer
from compositionality.evaluation.gold import read_gold
from compositionality.model.fitting import Rating
from indexer import build_index

FOLDS = 10


@dataclass(frozen=True)
class RatedSet:
    name: str
    file: str
    scale: tuple[int, int]
    weight: int
    """The two small sets are graded finely, and would be drowned at equal weights."""
    graded: bool


SETS = (
    RatedSet("Farahmand", "farahmand2015.tsv", (0, 1), 1, graded=False),
    RatedSet("Reddy", "reddy2011.tsv", (0, 5), 4, graded=True),
    RatedSet("Ramisch", "ramisch2016.tsv", (0, 5), 4, graded=True),
    RatedSet("Venkatapathy", "venkatapathy2005.tsv", (1, 6), 1, graded=True),
)


@dataclass(frozen=True)
class Row:
    index: str
    phrase: str
    head: str
    rating: Rating


def fold_of(key: str) -> int:
    """Fixed by the spelling alone, so a phrase that stands in two sets is in one fold."""
    return _number(key) % FOLDS


def _number(key: str) -> int:
    return int.from_bytes(hashlib.sha256(key.encode()).digest()[:4], "big")


def open_indexes(corpus: Path, work: Path) -> dict[str, Scorer]:
    """The whole corpus, a tenth of it, and the starter corpus. One built before is used again."""
    parts = sorted(corpus.glob("*.jsonl*"))
    sources = {"full": parts, "tenth": parts[: max(len(parts) // 10, 1)], "starter": ["starter"]}
    for name, source in sources.items():
        if not (work / name / "CURRENT").exists():
            build_index(source, work / name, progress=True)
    return {name: Scorer.open(work / name) for name in sources}


def gather(scorers: dict[str, Scorer], gold: Path) -> list[Row]:
    words, rows = _word_ratings(gold / "as-published"), []
    for name, scorer in scorers.items():
        for rated in SETS:
            found, (low, high) = read_gold(gold / rated.file), rated.scale
            with ThreadPoolExecutor(2) as pool:
                observations = list(pool.map(scorer.observe, found.phrases))
            for phrase, value, seen in zip(found.phrases, found.ratings, observations, strict=True):
                rating = Rating(
                    seen,
                    (value - low) / (high - low),
                    rated.name,
                    rated.weight / len(scorers),
                    _number(phrase) // FOLDS,
                    rated.graded,
                    words.get((rated.name, phrase), {}),
                )
                rows.append(Row(name, phrase, phrase.split()[0 if seen.verbal else -1], rating))
    return rows


def _word_ratings(published: Path) -> dict[tuple[str, str], dict[int, float]]:
    """Reddy and Ramisch also asked how literal each word is, from 0 to 5."""
    ratings = {}
    for line in (published / "MeanAndDeviations.clean.txt").read_text("utf-8").splitlines()[1:]:
        first, second, *figures = line.split()
        phrase = f"{first[:-2]} {second[:-2]}"
        ratings["Reddy", phrase] = {0: float(figures[0]) / 5, 1: float(figures[2]) / 5}
    with (published / "compounds90.txt").open(encoding="utf-8") as lines:
        for row in csv.DictReader(lines, delimiter="\t"):
            each = {0: float(row["avgModifier"]) / 5, 1: float(row["avgHead"]) / 5}
            for column in ("compound_lemma", "compound_surface"):
                ratings["Ramisch", row[column].replace("_", " ")] = each
    return ratings
