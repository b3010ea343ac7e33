"""Finds the documents of an index among newly read ones, from the arrays alone.

A document is known by a hash of its words' letters, so case, punctuation and the places where words
part do not count. Nothing is stored for this, so it serves every index and costs a build nothing.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from compositionality.array_types import Bytes, Ints
from compositionality.store import arrays
from compositionality.store.corpus import Corpus
from compositionality.store.kernels import kernel

_MIXER = np.uint64(0x9E3779B97F4A7C15)


def hashes_of_shards(shards: Sequence[Path]) -> Ints:
    hashes: list[Ints] = [np.zeros(0, np.uint64)]
    for shard in shards:
        lines = np.frombuffer((shard / "terms").read_bytes(), np.uint8)
        ends = np.flatnonzero(lines == ord("\n"))
        terms = _hash_terms(lines, np.append(0, ends + 1)[:-1], ends)
        bounds = np.append(0, np.cumsum(arrays.read(shard, "lengths")))
        hashes.append(_hash_documents(arrays.read(shard, "tokens"), bounds, terms))
    return np.concatenate(hashes)


def hashes_of_index(generation: Path) -> Ints:
    corpus, edges = Corpus(generation), arrays.read(generation, "term_bounds")
    terms = _hash_terms(arrays.load(generation, "term_bytes"), edges[:-1], edges[1:])
    hashes = []
    for chunk in corpus.chunks():
        bounds = corpus.bounds[chunk.documents.start : chunk.documents.stop + 1] - chunk.start
        hashes.append(_hash_documents(chunk.read()[0], bounds, terms))
    return np.concatenate(hashes)


@kernel
def _hash_terms(spelled: Bytes, starts: Ints, ends: Ints) -> Ints:
    """Each term's hash, and the factor by which its letters move the hash of those before."""
    terms = np.empty((len(starts), 2), np.uint64)
    for term in range(len(starts)):
        code, factor = np.uint64(0), np.uint64(1)
        for byte in spelled[starts[term] : ends[term]]:
            code = (code + np.uint64(byte)) * _MIXER
            factor *= _MIXER
        terms[term, 0], terms[term, 1] = code, factor
    return terms


@kernel
def _hash_documents(tokens: Ints, bounds: Ints, terms: Ints) -> Ints:
    hashes = np.empty(len(bounds) - 1, np.uint64)
    for document in range(len(hashes)):
        code = np.uint64(0)
        for token in tokens[bounds[document] : bounds[document + 1]]:
            code = code * terms[token, 1] + terms[token, 0]
        hashes[document] = code
    return hashes
