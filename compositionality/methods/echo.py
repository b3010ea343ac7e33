"""Do the words recur alone near the phrase? "Oil" near "olive oil" does, "tape" near "red tape" not."""

import math
from statistics import fmean

import numpy as np

from compositionality.grammar import Tag
from compositionality.kernels import Array, kernel
from compositionality.methods.base import NO_CONTENT, UNSEEN, Finding, Query
from compositionality.methods.uses import is_inside
from compositionality.text import BREAK

REACH = 150
"""Tokens on each side, within the document."""
_ANY, _BARE, _IN_PHRASE = range(3)
_NOUN, _ADJECTIVE, _UNKNOWN = int(Tag.NOUN), int(Tag.ADJECTIVE), int(Tag.UNKNOWN)


def echo(query: Query) -> Finding:
    phrase, sample, size = query.phrase, query.sample, len(query.index.corpus)
    if not phrase.content:
        return Finding({"echo": NO_CONTENT})
    words: dict[int, dict[str, float]] = {at: {} for at in phrase.content}
    for at, use in query.uses.items():
        others = [other for place, other in query.uses.items() if place != at]
        if others and len(use.alone):
            partner = min(others, key=lambda other: other.count)
            found = _nearby(query, use.alone, use.alone + 1, partner.terms)
            words[at]["meets_partner"] = _lift(
                found[:, _ANY], (partner.count - len(query.matches)) / size
            )
    if not len(sample):
        return Finding({"echo": UNSEEN}, word_features=words)

    shares, features = {}, {}
    for at, use in query.uses.items():
        found = _nearby(query, sample.starts, sample.stops, use.terms)
        shares[at] = float(found[:, _ANY].mean())
        words[at] |= {
            "share": math.sqrt(shares[at]),
            "bare_share": math.sqrt(found[:, _BARE].mean()),
            "lift": _lift(found[:, _ANY], (use.count - len(query.matches)) / size),
        }
        features["recurs"] = float(found[:, _IN_PHRASE].mean())
        if use.row >= 0:
            vectors = query.index.vectors
            similar = vectors.lemmas[vectors.neighbours(use.row, phrase.tags[at])[0][:10]]
            for other in query.uses.values():
                similar = similar[~np.isin(similar, other.terms)]
            found = _nearby(query, sample.starts, sample.stops, similar.astype(np.int64))
            rate = query.index.corpus.counts(similar).sum() / size
            words[at]["similar_words"] = _lift(found[:, _ANY], rate)
    return Finding(
        {"echo": fmean(shares.values())},
        parts={"echo": {phrase.words[at]: share for at, share in shares.items()}},
        features=features,
        word_features=words,
    )


def _lift(found: Array, rate: float) -> float:
    """The log of found over expected, for a word that makes up this share of the corpus."""
    expected = len(found) * -math.expm1(-2 * REACH * max(rate, 0))
    return math.log((np.count_nonzero(found) + 1) / (expected + 1))


def _nearby(query: Query, starts: Array, stops: Array, terms: Array) -> Array:
    corpus, matches = query.index.corpus, query.matches
    documents = corpus.document_of(starts)
    spans = np.column_stack(
        [
            np.maximum(starts - REACH, corpus.bounds[documents]),
            starts,
            stops,
            np.minimum(stops + REACH, corpus.bounds[documents + 1]),
        ]
    ).astype(np.int64)
    tags = query.index.words.tags
    return _scan(corpus.tokens, corpus.flags, tags, spans, terms, matches.starts, matches.lengths)


@kernel
def _scan(
    tokens: Array,
    flags: Array,
    tags: Array,
    spans: Array,
    terms: Array,
    starts: Array,
    lengths: Array,
) -> Array:
    """For each span: is one of the terms there alone, alone and in no compound, in the phrase?"""
    found = np.zeros((len(spans), 3), np.bool_)
    sieve = np.zeros(4096, np.bool_)
    for term in terms:
        sieve[term & 4095] = True
    for row in range(len(spans)):
        first, start, stop, last = spans[row]
        for at in range(first, last):
            if not sieve[tokens[at] & 4095] or start <= at < stop or tokens[at] not in terms:
                continue
            if is_inside(at, starts, lengths):
                found[row, _IN_PHRASE] = True
                continue
            joined = not flags[at] & BREAK and tags[tokens[at - 1]] in (_NOUN, _ADJECTIVE, _UNKNOWN)
            if at + 1 < len(tokens) and not flags[at + 1] & BREAK:
                joined |= tags[tokens[at + 1]] in (_NOUN, _UNKNOWN)
            found[row, _ANY] = True
            found[row, _BARE] |= not joined
    return found
