"""Do the words recur alone near the phrase?

"Oil" near "olive oil" does, and "tape" near "red tape" does not.
"""

import math
from statistics import fmean

import numpy as np

from compositionality.array_types import Flags, Ints
from compositionality.methods.base import NO_CONTENT, UNSEEN, Measurement, Query
from compositionality.methods.declarations import FROM_OCCURRENCES, Features, Metric
from compositionality.methods.uses import is_inside
from compositionality.store.kernels import kernel, prefetch, shared
from compositionality.text.tags import Tag
from compositionality.text.tokens import BREAK

REACH = 150
"""Tokens on each side, within the document."""
_NOUN, _ADJECTIVE, _UNKNOWN = int(Tag.NOUN), int(Tag.ADJECTIVE), int(Tag.UNKNOWN)


def echo(query: Query) -> Measurement:
    if not query.phrase.content:
        return Measurement({"echo": NO_CONTENT})
    if not len(query.matches):
        return Measurement({"echo": UNSEEN})
    corpus, matches = query.index.corpus, query.matches
    spans = surroundings(corpus.bounds, query.sample.starts, query.sample.stops)
    arrays = corpus.tokens, corpus.flags, query.index.words.tags
    shares, words = {}, {}
    for at, use in query.uses.items():
        alone, bare = count_echoes(*arrays, spans, use.terms, matches.starts, matches.lengths)
        rate = max(use.count - len(matches), 0) / len(corpus)
        by_chance = len(spans) * -math.expm1(-2 * REACH * rate)
        shares[at] = alone / len(spans)
        words[at] = {
            "share": math.sqrt(shares[at]),
            "bare_share": math.sqrt(bare / len(spans)),
            "lift": math.log((alone + 1) / (by_chance + 1)),
        }
    parts = {query.phrase.words[at]: share for at, share in shares.items()}
    return Measurement({"echo": fmean(shares.values())}, {"echo": parts}, word_features=words)


@shared
def surroundings(bounds: Ints, starts: Ints, stops: Ints) -> Ints:
    """For each occurrence, where its surroundings start and stop. `bounds` are the documents'."""
    documents = np.searchsorted(bounds, starts, side="right") - 1
    firsts = np.maximum(starts - REACH, bounds[documents])
    lasts = np.minimum(stops + REACH, bounds[documents + 1])
    return np.column_stack((firsts, lasts)).astype(np.int64)


@kernel
def count_echoes(
    tokens: Ints,
    flags: Flags,
    tags: Ints,
    spans: Ints,
    terms: Ints,
    starts: Ints,
    lengths: Ints,
) -> tuple[int, int]:
    """How many spans hold one of the terms outside the phrase; and outside any compound."""
    sieve = np.zeros(4096, np.bool_)
    for term in terms:
        sieve[term & 4095] = True
    alone, bare = 0, 0
    for span in range(len(spans)):
        coming = min(span + 1, len(spans) - 1)
        for at in range(spans[coming, 0], spans[coming, 1], 16):
            prefetch(tokens, at)
        found = False
        for at in range(spans[span, 0], spans[span, 1]):
            token = tokens[at]
            if not sieve[token & 4095] or token not in terms or is_inside(at, starts, lengths):
                continue
            found = True
            joined = not flags[at] & BREAK and tags[tokens[at - 1]] in (_NOUN, _ADJECTIVE, _UNKNOWN)
            if at + 1 < len(tokens) and not flags[at + 1] & BREAK:
                joined |= tags[tokens[at + 1]] in (_NOUN, _UNKNOWN)
            if not joined:
                bare += 1
                break
        alone += found
    return alone, bare


METRICS = (
    Metric(
        "echo",
        1,
        echo,
        "How often the words recur on their own near the phrase.",
        "mean over the words of the share of occurrences with that word alone within 150 tokens",
        "0 to 1",
        "this project",
    ),
)
FEATURES = Features("echo", echo, "Whether its words recur on their own near it.", FROM_OCCURRENCES)
