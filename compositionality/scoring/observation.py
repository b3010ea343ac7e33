"""The evidence about one phrase, in the form that the model takes."""

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean
from typing import Literal, get_args

from compositionality.array_types import Floats
from compositionality.matching.wordings import Variants
from compositionality.methods.base import Measurement, Method, Query
from compositionality.methods.table import FEATURES

Shape = Literal["compound", "verb_object", "verb_phrase", "other"]
"""The same evidence means more for one shape than for another, so each has its own weights."""
SHAPES: tuple[Shape, ...] = get_args(Shape)


@dataclass(frozen=True)
class Observation:
    """A feature's name starts with its source's. One that cannot be had is left out."""

    features: dict[str, float]
    """Of the phrase; and of its words, ending in `.head` or, for the others' mean, `.other`."""
    vectors: dict[str, Floats]
    words: dict[int, dict[str, float]]
    """Each content word's own features, by its place."""
    shape: Shape
    listed: bool
    """Whether WordNet has the phrase."""
    documents: int
    vouched: bool = False
    """Whether a dictionary of idioms has it."""


def observe(query: Query, findings: Mapping[Method, Measurement]) -> Observation:
    features: dict[str, float] = {}
    vectors: dict[str, Floats] = {}
    words: dict[int, dict[str, float]] = {at: {} for at in query.phrase.content}
    for source in (each for each in FEATURES.values() if each.method in findings):
        finding, prefix = findings[source.method], f"{source.name}."
        features |= {prefix + name: value for name, value in finding.features.items()}
        vectors |= {prefix + name: vector for name, vector in finding.vectors.items()}
        for at, own in finding.word_features.items():
            if at in words:
                words[at] |= {prefix + name: value for name, value in own.items()}
    others: dict[str, list[float]] = {}
    for at, own in words.items():
        for name, value in own.items():
            if at == query.phrase.head:
                features[f"{name}.head"] = value
            else:
                others.setdefault(f"{name}.other", []).append(value)
    features |= {name: fmean(values) for name, values in others.items()}
    vouched = any(entry.figurative for entry in query.entries)
    return Observation(
        features,
        vectors,
        words,
        shape_of(query.phrase),
        bool(query.synsets),
        query.documents,
        vouched,
    )


def shape_of(phrase: Variants) -> Shape:
    if phrase.pattern in ("noun-noun", "adjective-noun"):
        return "compound"
    if phrase.pattern == "verb-object" and len(phrase.words) == 2:
        return "verb_object"
    return "verb_phrase" if phrase.is_verbal else "other"
