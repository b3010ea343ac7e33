"""Is the phrase used where its words are used? (Reddy et al. 2011, Cordeiro et al. 2019)

An occurrence's vector is the mean of the word vectors around it, measured from the corpus's own
mean. It is made when it is asked for, so the index needs no list of phrases.
"""

import math
from itertools import pairwise
from statistics import fmean

import numpy as np

from compositionality.array_types import Flags, Floats, Ints
from compositionality.methods.base import NO_CONTENT, NO_VECTORS, UNSEEN, Measurement, Query
from compositionality.methods.declarations import FROM_OCCURRENCES, Basis, Features, Metric
from compositionality.results import ContextWord, Notice
from compositionality.store.kernels import kernel, prefetch, shared
from compositionality.text.tokens import DOCUMENT

REACH = 16
"""Tokens on each side. One at distance d weighs 1 / (1 + d / 4)."""
CONTEXT_WORDS = 12
_NO_CONTEXT = Notice("no_context", "No word with a vector stands near the phrase. Index more text.")
_NEVER_ALONE = Notice(
    "never_alone", "The phrase's words have no context outside it. Index more text."
)


def context(query: Query) -> Measurement:
    phrase, vectors = query.phrase, query.index.vectors
    if not phrase.content:
        return Measurement({"context": NO_CONTENT})
    if not len(vectors):
        return Measurement({"context": NO_VECTORS if len(query.matches) else UNSEEN})
    around = {at: _around(query, use.alone, use.alone + 1) for at, use in query.uses.items()}
    means = {at: _unit(each.sum(axis=0)) for at, each in around.items() if each.any()}
    own = {at: _unit(vectors.centred(u.row)) for at, u in query.uses.items() if u.row >= 0}
    features = _between("word_contexts", means) | _between("word_vectors", own)
    words: dict[int, dict[str, float]] = {at: {} for at in phrase.content}
    for at in means:
        words[at] |= _coherence("word_coherence", around[at])

    occurrences = _around(query, query.sample.starts, query.sample.stops)
    if not occurrences.any() or not means:
        reason = _NEVER_ALONE if occurrences.any() else _NO_CONTEXT
        values = {"context": reason if len(query.matches) else UNSEEN}
        return Measurement(dict(values), features=features, word_features=words)
    total = occurrences.sum(axis=0)
    whole, used = _unit(total), np.count_nonzero(occurrences.any(axis=1))
    for at, mean in means.items():
        cosines = np.sort(around[at] @ whole)
        words[at] |= {
            "cosine": float(whole @ mean),
            "mean_cosine": likeness(total, used, mean),
            # The word's uses that are most like the phrase: its nearest sense.
            "nearest_uses": float(cosines[-math.ceil(len(cosines) / 10) :].mean()),
        }
    for at, vector in own.items():
        words[at]["word_vector"] = float(whole @ vector)
    value = float(whole @ _unit(np.sum(list(means.values()), axis=0)))
    parts = {phrase.words[at]: words[at]["cosine"] for at in means}
    return Measurement(
        {"context": value},
        parts={"context": parts},
        features=features | {"cosine": value} | _coherence("coherence", occurrences),
        word_features=words,
        evidence={"context_words": _context_words(query)} if query.settings.explain else {},
    )


def _unit(vector: Floats) -> Floats:
    return vector / max(math.sqrt(vector @ vector), 1e-12)


def _between(name: str, vectors: dict[int, Floats]) -> dict[str, float]:
    cosines = [float(left @ right) for left, right in pairwise(vectors.values())]
    return {name: fmean(cosines)} if cosines else {}


@shared
def likeness(total: Floats, count: int | np.intp, direction: Floats) -> float:
    """The mean cosine between a unit vector and so many `context_vectors`, given their sum.

    Unlike the cosine of their mean, this does not grow with the number of occurrences.
    """
    return float(total @ direction / count)


@shared
def mutual_likeness(total: Floats, count: int | np.intp) -> float:
    """The mean cosine of two different occurrences: high where one topic is kept to."""
    return float(float(total @ total - count) / (count * (count - 1)))


def _coherence(name: str, occurrences: Floats) -> dict[str, float]:
    total, count = occurrences.sum(axis=0), np.count_nonzero(occurrences.any(axis=1))
    if count < 2:
        return {}
    return {name: math.sqrt(max(mutual_likeness(total, count), 0))}


def _neighbourhoods(query: Query, starts: Ints, stops: Ints) -> Ints:
    """The vector rows around each occurrence, or -1. The phrase's own words are left out."""
    index = query.index
    own = np.array([use.row for use in query.uses.values()], np.int32)
    return rows_near(
        index.corpus.tokens, index.corpus.flags, index.vectors.rows, own, starts, stops, REACH
    )


def _around(query: Query, starts: Ints, stops: Ints) -> Floats:
    """A unit vector for each occurrence; zeros where no word near it has a vector."""
    vectors = query.index.vectors
    rows = _neighbourhoods(query, starts, stops)
    return context_vectors(rows, vectors.table, vectors.scales, vectors.weights, vectors.centre)


def _context_words(query: Query) -> list[ContextWord]:
    alone = np.concatenate([use.alone for use in query.uses.values()])
    here, there = (
        np.bincount(rows[rows >= 0], minlength=len(query.index.vectors))
        for rows in (
            _neighbourhoods(query, query.sample.starts, query.sample.stops),
            _neighbourhoods(query, alone, alone + 1),
        )
    )
    share = here.sum() / (here.sum() + there.sum())
    rows = np.flatnonzero((here > share * (here + there)) & (here >= min(len(query.sample), 2)))
    a, b = here[rows], there[rows]
    keyness = 2 * a * np.log(a / (share * (a + b)))
    keyness += 2 * b * np.log(np.maximum(b, 1) / ((1 - share) * (a + b)))
    spell, lemmas = query.index.vocabulary, query.index.vectors.lemmas
    return [
        ContextWord(spell[lemmas[rows[at]]], int(a[at]), float(keyness[at]))
        for at in np.argsort(-keyness, kind="stable")[:CONTEXT_WORDS]
    ]


@kernel
def rows_near(
    tokens: Ints, flags: Flags, rows: Ints, own: Ints, starts: Ints, stops: Ints, reach: int
) -> Ints:
    """The vector rows on each side of each occurrence, or -1. The rows `own` are left out."""
    near = np.full((len(starts), 2, reach), -1, np.int32)
    for occurrence in range(len(starts)):
        coming = starts[min(occurrence + 4, len(starts) - 1)]
        for offset in (-REACH, 0, REACH):
            prefetch(tokens, coming + offset)
            prefetch(flags, coming + offset)
        for side in range(2):
            for distance in range(reach):
                at = stops[occurrence] + distance if side else starts[occurrence] - 1 - distance
                if at >= len(tokens) or flags[at + 1 - side] & DOCUMENT:
                    break
                row = rows[tokens[at]]
                for other in own:
                    if row == other:
                        row = -1
                near[occurrence, side, distance] = row
    return near


@kernel
def context_vectors(
    near: Ints, table: Ints, scales: Floats, weights: Floats, centre: Floats
) -> Floats:
    """A unit vector for each occurrence of `rows_near`; zeros where it has no row."""
    means = np.zeros((len(near), table.shape[1]), np.float32)
    for occurrence in range(len(near)):
        for row in near[min(occurrence + 1, len(near) - 1)].flat:
            if row >= 0:
                for offset in range(0, table.shape[1], 64):
                    prefetch(table, row * table.shape[1] + offset)
        mean, total = means[occurrence], np.float32(0)
        for side in range(2):
            for distance in range(REACH):
                row = near[occurrence, side, distance]
                if row >= 0:
                    weight = np.float32(weights[row] / (1.25 + distance / 4))
                    total += weight
                    factor, vector = weight * scales[row], table[row]
                    for dimension in range(len(mean)):
                        mean[dimension] += factor * np.float32(vector[dimension])
        if total:
            for dimension in range(len(mean)):
                mean[dimension] -= total * centre[dimension]
            scale = np.float32(1 / max(math.sqrt(np.dot(mean, mean)), 1e-12))
            for dimension in range(len(mean)):
                mean[dimension] *= scale
    return means


METRICS = (
    Metric(
        "context",
        1,
        context,
        "How alike the contexts of the phrase and of its words on their own are.",
        "cos(phrase's context vector, sum of its words' unit context vectors)",
        "-1 to 1",
        "after Reddy et al. 2011 and Cordeiro et al. 2019",
    ),
)
FEATURES = Features(
    "context",
    context,
    "Whether it is used where its words are used.",
    FROM_OCCURRENCES,
    dict.fromkeys(("word_contexts", "word_vectors", "word_coherence"), Basis()),
)
