"""The evidence about one phrase, in the form that the model takes."""

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean

from compositionality.kernels import Array
from compositionality.methods import (
    context,
    echo,
    embedding,
    fixedness,
    gloss,
    lin,
    substitution,
    word_types,
)
from compositionality.methods.base import Finding, Method, Query


@dataclass(frozen=True)
class Source:
    """One kind of evidence: a row of `explain`'s contributions."""

    name: str
    method: Method
    description: str


SOURCES = (
    Source("context", context.context, "Whether it is used where its words are used."),
    Source("echo", echo.echo, "Whether its words recur on their own near it."),
    Source("substitution", substitution.substitution, "Whether similar words can stand in it."),
    Source("lin", lin.lin, "Whether similar collocations are bound as tightly."),
    Source("fixedness", fixedness.fixedness, "How it is spelled, quoted and varied."),
    Source("embedding", embedding.embedding, "What the sentence encoder makes of it."),
    Source("gloss", gloss.gloss, "Whether WordNet lists it, and with a meaning near its words."),
    Source("word_types", word_types.word_types, "How plain or many-sided its words are."),
)


@dataclass(frozen=True)
class Observation:
    """A feature's name starts with its source's. One that cannot be had is left out."""

    features: dict[str, float]
    """Of the phrase; and of its words, ending in `.head` or, for the others' mean, `.other`."""
    vectors: dict[str, Array]
    words: dict[int, dict[str, float]]
    """Each content word's own features, by its place."""
    verbal: bool
    listed: bool
    """Whether WordNet has the phrase."""
    documents: int


def observe(query: Query, findings: Mapping[Method, Finding]) -> Observation:
    features: dict[str, float] = {}
    vectors: dict[str, Array] = {}
    words: dict[int, dict[str, float]] = {at: {} for at in query.phrase.content}
    for source in SOURCES:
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
    return Observation(
        features, vectors, words, query.phrase.is_verbal, bool(query.entry), query.documents
    )
