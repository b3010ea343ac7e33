"""Carries a published index over into a new build, so that documents can be added to it.

Only the index itself is read, never its sources. Its tokens and positions become the first run of
the merge, and every table is derived again, so the result is that of a full build.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import fields, replace
from itertools import groupby, pairwise
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from compositionality.array_types import Bytes, Flags, Ints
from compositionality.kernels import kernel
from compositionality.store import arrays
from compositionality.store.corpus import NO_FOLLOWER, Corpus
from compositionality.store.generations import open_current
from compositionality.store.lucene import Lucene
from compositionality.store.manifest import FormatCount, IndexInfo, read_manifest
from compositionality.text import BREAK
from indexer import merge, saving
from indexer.shard import DIGEST, text_digest

_SUMMED = ("read", "empty", "duplicates", "skipped")
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Base:
    """The generation that is added to. The caller holds the index's lock."""

    def __init__(self, index: Path) -> None:
        self.folder = open_current(index, Path)
        # Every byte, or the new manifest would vouch for damage that the old one reveals.
        self.manifest = read_manifest(self.folder, whole=True)
        self.info = self.manifest.info
        self.lucene = Lucene(self.folder / "lucene")

    def digests_like(self, shards: Sequence[Path]) -> NDArray[np.bytes_]:
        """The digests of those of its texts that have the words of a document of these shards.

        Equal texts have equal words, so only these few need to be fetched from Lucene.
        """
        new: list[Ints] = [np.zeros(0, np.uint64)]
        for shard in shards:
            lines = np.frombuffer((shard / "terms").read_bytes(), np.uint8)
            ends = np.flatnonzero(lines == ord("\n"))
            terms = _hash_terms(lines, np.append(0, ends + 1)[:-1], ends)
            bounds = np.append(0, np.cumsum(arrays.read(shard, "lengths")))
            new.append(_hash_documents(arrays.read(shard, "tokens"), bounds, terms))
        corpus, edges = Corpus(self.folder), arrays.read(self.folder, "term_bounds")
        terms = _hash_terms(arrays.load(self.folder, "term_bytes"), edges[:-1], edges[1:])
        old = []
        for chunk in corpus.chunks():
            bounds = corpus.bounds[chunk.documents.start : chunk.documents.stop + 1] - chunk.start
            old.append(_hash_documents(chunk.read()[0], bounds, terms))
        alike = np.flatnonzero(np.isin(np.concatenate(old), np.concatenate(new)))
        texts = (self.lucene.document(number)[1] for number in alike.tolist())
        return np.frombuffer(b"".join(text_digest(text.encode()) for text in texts), DIGEST)

    def write_run(self, term_ids: Ints, document_ids: list[str], run: Path) -> None:
        """Fill `run` as an inverted shard is filled, given the new id of each of its terms."""
        corpus = Corpus(self.folder)
        (run / "ids.json").write_bytes(orjson.dumps(document_ids))
        saving.save(run, lengths=np.diff(corpus.bounds))
        with (
            saving.growing(run, "tokens", np.uint32) as add_tokens,
            saving.growing(run, "flags", np.uint8) as add_flags,
        ):
            for chunk in corpus.chunks():
                tokens, flags = chunk.read()
                add_tokens(term_ids[tokens])
                add_flags(flags)
        _write_positions(corpus, term_ids, run)

    def with_history(self, added: IndexInfo) -> IndexInfo:
        """`added` describes the new corpus, but accounts only for the new sources. Add the old."""
        joined: dict[str, Any] = {}
        for field in fields(IndexInfo):
            old, new = getattr(self.info, field.name), getattr(added, field.name)
            if field.name in _SUMMED or isinstance(old, list):
                joined[field.name] = old + new
        joined["formats"] = _added_up(joined["formats"])
        collections = Counter(self.info.collections) + Counter(added.collections)
        return replace(
            added,
            **joined,
            collections=dict(sorted(collections.items())),
            known_totals=dict(sorted((self.info.known_totals | added.known_totals).items())),
        )


def _added_up(counts: Sequence[FormatCount]) -> list[FormatCount]:
    kind = attrgetter("suffix", "format")
    groups = (list(rows) for _, rows in groupby(sorted(counts, key=kind), kind))
    return [
        replace(rows[0], files=sum(r.files for r in rows), records=sum(r.records for r in rows))
        for rows in groups
    ]


def _write_positions(corpus: Corpus, term_ids: Ints, run: Path) -> None:
    """Each pair's positions are in order already. Only the pairs move, since the ids have."""
    terms = np.argsort(term_ids)
    starts = np.append(0, np.cumsum(corpus.counts(terms)))
    cuts = np.searchsorted(starts, np.arange(0, starts[-1], merge.BLOCK_POSITIONS))
    new_ids = np.append(term_ids, NO_FOLLOWER).astype(np.uint32)
    with (
        saving.growing(run, "positions", corpus.positions.dtype) as add_positions,
        saving.growing(run, "pairs", np.uint64) as add_pairs,
        saving.growing(run, "pair_bounds", np.int64) as add_bounds,
    ):
        add_bounds(np.zeros(1, np.int64))
        for low, high in pairwise(np.union1d(cuts, [len(terms)]).tolist()):
            positions, pairs, edges = _pairs_of(
                terms[low:high],
                corpus.offsets,
                corpus.positions,
                corpus.tokens,
                corpus.flags,
                new_ids,
            )
            order = np.argsort(pairs)
            add_positions(merge.reorder(positions, edges, order))
            add_pairs(pairs[order])
            add_bounds(starts[low] + np.cumsum(np.diff(edges)[order]))


@kernel
def _pairs_of(
    terms: Ints, offsets: Ints, stored: Ints, tokens: Ints, flags: Flags, new_ids: Ints
) -> tuple[Ints, Ints, Ints]:
    """These terms' positions as stored, their distinct pairs in new ids, and where each starts."""
    size = (offsets[terms + 1] - offsets[terms]).sum()
    positions, followers = np.empty(size, stored.dtype), np.empty(size, np.uint32)
    pairs, edges = np.empty(size, np.uint64), np.empty(size + 1, np.int64)
    used, count, last = 0, 0, len(tokens) - 1
    for term in terms:
        own = stored[offsets[term] : offsets[term + 1]]
        # Those before a break come last.
        joined, high = 0, len(own)
        while joined < high:
            middle = (joined + high) // 2
            after = np.int64(own[middle]) + 1
            if after <= last and not flags[after] & BREAK:
                joined = middle + 1
            else:
                high = middle
        # No branch depends on these scattered reads, so the processor makes many at once.
        for at in range(joined):
            followers[used + at] = tokens[np.int64(own[at]) + 1]
        followers[used + joined : used + len(own)] = len(new_ids) - 1
        for at in range(len(own)):
            positions[used] = own[at]
            if not at or followers[used] != followers[used - 1]:
                pairs[count] = np.uint64(new_ids[term]) << np.uint64(32) | new_ids[followers[used]]
                edges[count] = used
                count += 1
            used += 1
    edges[count] = used
    return positions, pairs[:count], edges[: count + 1]


@kernel
def _hash_terms(spelled: Bytes, starts: Ints, ends: Ints) -> Ints:
    hashes = np.zeros(len(starts), np.uint64)
    for term in range(len(starts)):
        for byte in spelled[starts[term] : ends[term]]:
            hashes[term] = (hashes[term] + byte) * _MIXER
        hashes[term] ^= hashes[term] >> np.uint64(32)
    return hashes


@kernel
def _hash_documents(tokens: Ints, bounds: Ints, terms: Ints) -> Ints:
    hashes = np.empty(len(bounds) - 1, np.uint64)
    for document in range(len(hashes)):
        code = np.uint64(0)
        for token in tokens[bounds[document] : bounds[document + 1]]:
            code = (code + terms[token]) * _MIXER
        hashes[document] = code
    return hashes
