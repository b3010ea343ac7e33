"""The combined score: a small model over the methods' evidence, with its weights in JSON."""

import functools
import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from compositionality import text
from compositionality.model.linear import Direction, Linear, Term
from compositionality.model.observation import SOURCES, Observation
from compositionality.neural.odds import logistic
from compositionality.results import Confidence, Contribution, Label

WEIGHTS = Path(__file__).with_name("weights.json")
IDIOMATIC_BELOW = 0.4
LITERAL_FROM = 0.6
_DIVIDED = 0.15
_LEVELS: tuple[Confidence, ...] = ("low", "medium", "high")
PHRASE_ODDS = "phrase.log_odds"
"""The feature through which the phrase's own score bears on each word's literalness."""


@dataclass(frozen=True)
class Verdict:
    score: float
    confidence: Confidence
    baseline: float
    contributions: list[Contribution]
    words: dict[int, float]
    """Each content word's literalness, by its place."""


@dataclass(frozen=True)
class Model:
    """One sum for verbal phrases, one for all others, and one for a word's own literalness."""

    nominal: Linear
    verbal: Linear
    word: Linear

    def judge(self, seen: Observation) -> Verdict:
        linear = self.verbal if seen.verbal else self.nominal
        sums = linear.sums(seen.features, seen.vectors, seen.listed, seen.documents)
        total = sum(sums.values())
        baseline, score = logistic(linear.intercept), logistic(linear.intercept + total)
        # The curve's mean slope shares its rise out in proportion, so the parts add up.
        slope = (score - baseline) / total if abs(total) > 1e-6 else baseline * (1 - baseline)
        contributions = [
            Contribution(source.name, source.description, slope * sums[source.name])
            for source in SOURCES
            if source.name in sums
        ]
        words = {}
        for at, features in seen.words.items():
            own = features | {PHRASE_ODDS: linear.intercept + total}
            parts = self.word.sums(own, {}, seen.listed, seen.documents)
            words[at] = logistic(self.word.intercept + sum(parts.values()))
        return Verdict(score, confidence(seen, score), baseline, contributions, words)


@dataclass(frozen=True)
class Weights:
    """What the JSON file holds."""

    encoder: str
    """The encoder that `with_encoder` was fitted to. Its directions mean nothing to another."""
    with_encoder: Model
    without_encoder: Model
    fitted: list[str]
    """A hash of each rated phrase. It serves only to tell users what is not held out."""

    def to_json(self) -> str:
        return _laid_out(asdict(self), "") + "\n"

    @functools.cached_property
    def name(self) -> str:
        """For the signature: it changes with every refit."""
        return hashlib.sha256(self.to_json().encode()).hexdigest()[:8]


@functools.cache
def load_weights(path: Path = WEIGHTS) -> Weights:
    fields = json.loads(path.read_bytes())
    for variant in ("with_encoder", "without_encoder"):
        fields[variant] = Model(**{name: _linear(**part) for name, part in fields[variant].items()})
    return Weights(**fields)


def label(score: float) -> Label:
    """
    >>> label(0.1), label(0.5), label(0.9)
    ('idiomatic', 'partly_literal', 'literal')
    """
    if score < IDIOMATIC_BELOW:
        return "idiomatic"
    return "partly_literal" if score < LITERAL_FROM else "literal"


def confidence(seen: Observation, score: float) -> Confidence:
    """How many documents show the phrase in use; one level less if the evidence is divided."""
    documents = seen.documents if "context.cosine" in seen.features else 0
    level = sum(documents >= least for least in ((1, 5) if seen.listed else (3, 20)))
    return _LEVELS[max(level - (abs(score - 0.5) < _DIVIDED), 0)]


def phrase_hash(phrase: str) -> str:
    return hashlib.sha256(" ".join(text.words(phrase)).encode()).hexdigest()[:10]


def fitted_rows(phrases: Iterable[str]) -> int:
    """How many of these phrases the shipped weights were fitted on."""
    fitted = set(load_weights().fitted)
    return sum(phrase_hash(phrase) in fitted for phrase in phrases)


def _linear(intercept: float, terms: dict[str, Any], directions: dict[str, Any]) -> Linear:
    return Linear(
        intercept,
        {name: Term(**term) for name, term in terms.items()},
        {name: Direction(**direction) for name, direction in directions.items()},
    )


def _laid_out(value: Any, indent: str) -> str:
    """JSON with one feature to a line, so that people and diffs can read it."""
    if not isinstance(value, dict) or not any(isinstance(part, dict) for part in value.values()):
        return json.dumps(value)
    lines = [f'{indent} "{key}": {_laid_out(part, indent + " ")}' for key, part in value.items()]
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
