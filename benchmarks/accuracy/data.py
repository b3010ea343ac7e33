"""The rated sets, and the evidence for their phrases in a large and a small index."""

import csv
import hashlib
import pickle
import re
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import fmean

from tqdm import tqdm

from compositionality import Scorer
from compositionality.evaluation.fitting import Rating
from compositionality.evaluation.gold import read_gold
from compositionality.methods.table import FEATURES
from compositionality.scoring.observation import Observation
from compositionality.text.language import Language
from indexer import build_index
from training.uses import labelled

FOLDS = 10
ALL, WORDNET, NONE = CHOICES = ("idioms,wordnet", "wordnet", "none")
"""The dictionaries under which each phrase is observed."""
MAGPIE, GRADED = "MAGPIE", "graded"
_OWN_WEIGHTS = {MAGPIE: 0.5, GRADED: 1.0}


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
class Rated:
    """A phrase with a rating from 0 (idiomatic) to 1 (literal)."""

    phrase: str
    value: float
    set: str
    held_out: bool = False
    """Whether it stays out of every fit. The others are held out fold by fold."""
    shape: str = ""
    words: dict[int, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Row:
    """A rated phrase as one index shows it."""

    index: str
    rated: Rated
    seen: dict[str, Observation | None]
    """By the choice of dictionaries; None where the phrase then gets no score."""

    @property
    def head(self) -> str:
        seen = self.seen[ALL]
        return self.rated.phrase.split()[0 if seen and seen.shape.startswith("verb") else -1]

    def rating(self, seen: Observation) -> Rating:
        rated, group = self.rated, _number(self.rated.phrase) // FOLDS
        if rated.set in _OWN_WEIGHTS:
            # With an offset of its own, a set of idioms alone would teach nothing.
            return Rating(seen, rated.value, GRADED, _OWN_WEIGHTS[rated.set], group, True, {})
        of = next(each for each in SETS if each.name == rated.set)
        return Rating(seen, rated.value, of.name, of.weight / 2, group, of.graded, rated.words)


def fold_of(key: str) -> int:
    """Fixed by the spelling alone, so a phrase that stands in two sets is in one fold."""
    return _number(key) % FOLDS


def _number(key: str) -> int:
    return int.from_bytes(hashlib.sha256(key.encode()).digest()[:4], "big")


def open_indexes(corpus: Path, work: Path) -> dict[str, Scorer]:
    """The whole corpus and the starter corpus. One built before is used again."""
    parts = sorted(corpus.glob("*.jsonl*"))
    sources = {"full": parts, "starter": ["starter"]}
    for name, source in sources.items():
        if not (work / name / "CURRENT").exists():
            build_index(source, work / name, progress=True)
    return {name: Scorer.open(work / name) for name in sources}


def gather(scorers: dict[str, Scorer], gold: Path, work: Path) -> list[Row]:
    """People's ratings in every index; the others in one each, to halve the time."""
    own = list(_of_every_shape(gold, scorers["full"].language))
    wanted = [(index, rated) for index in scorers for rated in _by_people(gold)]
    wanted += [("starter" if r.held_out or _number(r.phrase) % 5 < 3 else "full", r) for r in own]
    # The slow sources are kept apart, so that a new fit of the model of uses repeats only its part.
    neural = [name for name, features in FEATURES.items() if "uses" in features.basis.needs]
    others = [name for name in FEATURES if name not in neural]
    parts = (_observed(scorers, wanted, sources, work) for sources in (others, neural))
    return [
        Row(index, rated, {choice: _joined(one[choice], other[choice]) for choice in CHOICES})
        for (index, rated), one, other in zip(wanted, *parts, strict=True)
    ]


def _observed(
    scorers: dict[str, Scorer], wanted: list[tuple[str, Rated]], sources: list[str], work: Path
) -> list[dict[str, Observation | None]]:
    unread = "model" if any("uses" in FEATURES[s].basis.needs for s in sources) else "model|uses"
    signatures = [
        re.sub(rf"\|({unread}|scales):\w+|\+\w+", "", each.signature(dictionaries=ALL))
        for each in scorers.values()
    ]
    kept = work / f"evidence-{_number(repr((signatures, sources, wanted))):08x}.pickle"

    def observed(index: str, rated: Rated) -> dict[str, Observation | None]:
        return {c: scorers[index].observe(rated.phrase, c, sources) for c in CHOICES}

    if not kept.exists():
        with ThreadPoolExecutor(2) as pool:
            seen = pool.map(observed, *zip(*wanted, strict=True))
            shown = tqdm(seen, "Gathering evidence", len(wanted), mininterval=10)
            kept.write_bytes(pickle.dumps(list(shown)))
    observations: list[dict[str, Observation | None]] = pickle.loads(kept.read_bytes())
    return observations


def _joined(one: Observation | None, other: Observation | None) -> Observation | None:
    if one is None or other is None:
        return None
    return replace(one, features=one.features | other.features, vectors=one.vectors | other.vectors)


def rated_phrases(gold: Path, language: Language) -> list[Rated]:
    """Those of every set, the held-out ones included."""
    return [*_by_people(gold), *_of_every_shape(gold, language)]


def _by_people(gold: Path) -> Iterator[Rated]:
    words = _word_ratings(gold / "as-published")
    for rated in SETS:
        found, (low, high) = read_gold(gold / rated.file), rated.scale
        for phrase, value in zip(found.phrases, found.ratings, strict=True):
            each = words.get((rated.name, phrase), {})
            yield Rated(phrase, (value - low) / (high - low), rated.name, words=each)


def _of_every_shape(gold: Path, language: Language) -> Iterator[Rated]:
    for row in labelled.graded():
        held_out = row["split"] == "held_out"
        yield Rated(row["phrase"], int(row["grade"]) / 4, GRADED, held_out, row["shape"])
    rated = {labelled.key(each.phrase, language) for each in _by_people(gold)}
    for split in ("train", "dev"):
        literal = defaultdict(list)
        for use in labelled.public(gold, "magpie", split):
            literal[use.phrase].append(use.literal)
        for phrase, uses in literal.items():
            if split == "dev":
                yield Rated(phrase, fmean(uses), MAGPIE, held_out=True)
            elif labelled.key(phrase, language) not in rated:
                # An idiom whose words are mostly meant literally is still half an idiom.
                yield Rated(phrase, 0.5 * fmean(uses), MAGPIE)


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
