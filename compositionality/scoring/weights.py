"""The combined score: a small model over the methods' evidence, with its weights in JSON."""

import functools
import hashlib
import json
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import orjson

from compositionality.methods.declarations import NEEDS, Need
from compositionality.methods.table import FEATURES
from compositionality.neural.odds import logistic
from compositionality.options import LITERAL_FROM
from compositionality.results import Confidence, Contribution, Label
from compositionality.scoring.linear import Direction, Linear, Term
from compositionality.scoring.observation import Observation, Shape
from compositionality.text import tokens as text

WEIGHTS = Path(__file__).with_name("weights.json")
IDIOMATIC_BELOW = 0.4
_CLEAR = 0.4
_LEANING = 0.2
PHRASE_ODDS = "phrase.log_odds"
"""The feature through which the phrase's own score bears on each word's literalness."""


@dataclass(frozen=True)
class Verdict:
    score: float
    label: Label
    confidence: Confidence
    baseline: float
    contributions: list[Contribution]
    words: dict[int, float]
    """Each content word's literalness, by its place."""


@dataclass(frozen=True)
class Model:
    """One sum for each shape of phrase, and one for a word's own literalness."""

    shapes: dict[Shape, Linear]
    word: Linear

    def judge(self, seen: Observation) -> Verdict:
        linear = self.shapes[seen.shape]
        sums = linear.sums(seen.features, seen.vectors, seen.listed, seen.documents)
        total = sum(sums.values())
        baseline, score = logistic(linear.intercept), logistic(linear.intercept + total)
        # The curve's mean slope shares its rise out in proportion, so the parts add up.
        slope = (score - baseline) / total if abs(total) > 1e-6 else baseline * (1 - baseline)
        contributions = [
            Contribution(source.name, source.description, slope * sums[source.name])
            for source in FEATURES.values()
            if source.name in sums
        ]
        words = {}
        for at, features in seen.words.items():
            own = features | {PHRASE_ODDS: linear.intercept + total}
            parts = self.word.sums(own, {}, seen.listed, seen.documents)
            words[at] = logistic(self.word.intercept + sum(parts.values()))
        return Verdict(
            score, label_of(seen, score), confidence(seen, score), baseline, contributions, words
        )


@dataclass(frozen=True)
class Weights:
    """What the JSON file holds."""

    encoder: str
    """The encoder that they were fitted to. Their directions mean nothing to another."""
    uses: str
    """The same for the model of uses."""
    models: dict[str, Model]
    """One for each `case` of what a user has."""
    fitted: list[str]
    """A hash of each rated phrase. It serves only to tell users what is not held out."""

    def to_json(self) -> str:
        return _laid_out(asdict(self), "") + "\n"


def case(present: Collection[Need]) -> str:
    """
    >>> case({"uses", "encoder"}), case(())
    ('encoder+uses', 'none')
    """
    return "+".join(need for need in NEEDS if need in present) or "none"


@functools.cache
def load_weights(path: Path = WEIGHTS) -> Weights:
    fields = orjson.loads(path.read_bytes())
    fields["models"] = {
        name: Model(
            {shape: _linear(**part) for shape, part in model["shapes"].items()},
            _linear(**model["word"]),
        )
        for name, model in fields["models"].items()
    }
    return Weights(**fields)


@functools.cache
def weights_name(path: Path = WEIGHTS) -> str:
    """For the signature: it changes with every refit."""
    return hashlib.sha256(path.read_bytes()).hexdigest()[:8]


def label(score: float) -> Label:
    """
    >>> label(0.1), label(0.5), label(0.9)
    ('idiomatic', 'partly_literal', 'literal')
    """
    if score < IDIOMATIC_BELOW:
        return "idiomatic"
    return "partly_literal" if score < LITERAL_FROM else "literal"


def confidence(seen: Observation, score: float) -> Confidence:
    """How far the score is from the middle, and whether a corpus or dictionary has the phrase."""
    lead = abs(score - 0.5) if _is_attested(seen) else 0
    return "high" if lead >= _CLEAR else "medium" if lead >= _LEANING else "low"


def label_of(seen: Observation, score: float) -> Label:
    """A middling score from the words alone means that we cannot tell, not half an idiom."""
    plain = label(score)
    return "unknown" if plain == "partly_literal" and not _is_attested(seen) else plain


def _is_attested(seen: Observation) -> bool:
    return bool(seen.documents) or seen.listed or seen.vouched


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
