"""The lists of the preset `phrase`: terms with their weights, the phrase's from its own windows.

A list is held as a weight for each row of the corpus's word vectors, and most weights are 0.
"""

import threading
from collections.abc import Mapping
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from compositionality.array_types import Floats, Ints
from compositionality.methods.base import NO_CONTENT, NO_VECTORS, UNSEEN, Query
from compositionality.methods.context import REACH, rows_near
from compositionality.methods.echo import echo
from compositionality.methods.term_distances import ranking
from compositionality.methods.uses import positions_alone
from compositionality.results import Notice
from compositionality.store.index import Index

PHRASE_OCCURRENCES = 1000
WORD_OCCURRENCES = 2000
SUBSTITUTE_OCCURRENCES = 500
LONE_REACH = 200
"""Tokens on each side of a phrase that one document holds. More documents share them out."""
TERMS = 5000
"""Context terms are the corpus's commonest content words, names aside."""
SMOOTHING = 0.6
"""What the terms that resemble those of the phrase's list weigh, beside them."""
PERTURBATION_SMOOTHING = 0.3
"""The same in a perturbation's list, which comes from many more windows."""
OWN_WORD = 0.4
"""The weight of a word itself, in a list whose other terms have length 1."""
SUBSTITUTE = 1 / 3
"""The near-synonym's share of its place. It is chosen blind to the phrase, and is often far off."""

_NEARNESS = 1 / (1.25 + np.arange(LONE_REACH) / 4)
_PRIOR_USES = 5
_NO_CONTEXT = Notice(
    "no_context", "The phrase or its words have no context terms in the corpus. Index more text."
)


@dataclass(frozen=True)
class _Terms:
    rows: Ints
    shares: Floats
    """Of the corpus's content words."""
    vectors: Floats


_terms: WeakKeyDictionary[Index, _Terms] = WeakKeyDictionary()
_lock = threading.Lock()


def term_lists(query: Query, substitutes: Mapping[int, str]) -> list[Floats] | Notice:
    """The phrase's list, and then one for each place that has a substitute."""
    index, uses = query.index, query.uses
    if not uses:
        return NO_CONTENT
    if not len(query.matches):
        return UNSEEN
    if not len(index.vectors):
        return NO_VECTORS
    terms, sample = _terms_of(index), query.matches.sample(PHRASE_OCCURRENCES)

    def alone(forms: Ints) -> Floats:
        positions = positions_alone(forms, WORD_OCCURRENCES, query.matches, index)
        return _observed(query, terms, positions, positions + 1)

    reach = max(REACH, LONE_REACH // query.documents)
    observed = _observed(query, terms, sample.starts, sample.stops, reach)
    words = {at: alone(use.terms) for at, use in uses.items()}
    if not observed.any() or not any(weights.any() for weights in words.values()):
        return _NO_CONTEXT
    shares = echo(query).parts["echo"]
    echoes = {use.row: shares[query.phrase.words[at]] ** 0.5 for at, use in uses.items()}
    lists = [_listed(query, terms, observed, echoes, SMOOTHING)]
    # A common word stands near anything, and so says little of where the phrase should stand.
    says = {at: (use.count + _PRIOR_USES) ** -0.5 for at, use in uses.items()}
    for place, substitute in substitutes.items():
        parts = [says[at] * (1 - SUBSTITUTE * (at == place)) * words[at] for at in words]
        positions = index.corpus.sample(
            index.vocabulary.known([substitute]), SUBSTITUTE_OCCURRENCES
        )
        # A function word that the user replaces counts as the commonest content word does.
        share = SUBSTITUTE * says.get(place, min(says.values()))
        parts.append(share * _observed(query, terms, positions, positions + 1))
        own = dict.fromkeys(echoes, 1.0)
        lists.append(_listed(query, terms, np.sum(parts, axis=0), own, PERTURBATION_SMOOTHING))
    return lists


def _terms_of(index: Index) -> _Terms:
    with _lock:
        if index not in _terms:
            vectors = index.vectors
            known = np.flatnonzero(vectors.rows >= 0)
            counts = np.bincount(vectors.rows[known], index.corpus.counts(known), len(vectors))
            rows = np.flatnonzero(index.words.capitalised[vectors.lemmas] < 0.5)[:TERMS]
            _terms[index] = _Terms(rows, counts[rows] / counts.sum(), vectors.unit(rows))
        return _terms[index]


def _observed(query: Query, terms: _Terms, starts: Ints, stops: Ints, reach: int = REACH) -> Floats:
    """The terms' weights in the windows of these occurrences, at length 1."""
    corpus, vectors = query.index.corpus, query.index.vectors
    own = np.array([use.row for use in query.uses.values()], np.int32)
    near = rows_near(corpus.tokens, corpus.flags, vectors.rows, own, starts, stops, reach)
    # A document that repeats a phrase fifty times is not fifty witnesses.
    _, document, repeats = np.unique(
        corpus.document_of(starts), return_inverse=True, return_counts=True
    )
    votes = np.broadcast_to(repeats[document, None, None] ** -0.5 * _NEARNESS[:reach], near.shape)
    everything = np.bincount(near.ravel() + 1, votes.ravel(), len(vectors) + 1)[1:]
    counts, expected = everything[terms.rows], everything.sum() * terms.shares
    weights, above = np.zeros(len(counts)), counts > expected
    weights[above] = np.sqrt(np.sqrt(counts[above]) * np.log(counts[above] / expected[above]))
    return _unit(weights)


def _listed(
    query: Query, terms: _Terms, observed: Floats, own: Mapping[int, float], smoothing: float
) -> Floats:
    """`own` has the rows of the phrase's words, each with its share of `OWN_WORD`."""
    vectors, length = query.index.vectors, query.settings.list_length
    rows = [row for row in own if row >= 0]
    # A few windows miss most of the terms that could stand in them. Similar terms fill the gaps.
    # einsum, unlike BLAS, adds in one order whatever the number of threads.
    topic = np.einsum("i,ij->j", observed.astype(np.float32), terms.vectors)
    topic -= np.float32(observed.sum()) * vectors.centre
    alike = np.einsum("ij,j->i", terms.vectors, topic).astype(np.float64)
    alike[np.isin(terms.rows, rows)] = 0
    weights = np.zeros(len(vectors))
    smoothed = _unit(observed) + smoothing * _above_the_rest(alike, length)
    weights[terms.rows] = _above_the_rest(smoothed, length)
    weights[rows] = [OWN_WORD * own[row] for row in rows]
    weights[ranking(weights)[length:]] = 0
    return _unit(weights)


def _above_the_rest(weights: Floats, length: int) -> Floats:
    """The top weights less the next one, so that a list fades out and has no edge."""
    rest = np.sort(weights)[-length - 1] if len(weights) > length else 0
    return _unit(np.maximum(weights - max(rest, 0), 0))


def _unit(weights: Floats) -> Floats:
    return weights / max(float(np.sqrt(np.square(weights).sum())), 1e-12)
