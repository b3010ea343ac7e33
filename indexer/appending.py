"""Carries a published index over into a new build, so that documents can be added to it.

Only the index itself is read, never its sources. Its tokens and positions become the first run of
the merge, and every table is derived again, so the result is that of a full build.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import fields, replace
from functools import cached_property
from itertools import groupby, pairwise
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from compositionality.array_types import Flags, Ints
from compositionality.store.corpus import NO_FOLLOWER, Corpus
from compositionality.store.generations import open_current
from compositionality.store.kernels import kernel
from compositionality.store.lucene import Lucene
from compositionality.store.manifest import FormatCount, IndexInfo, read_manifest
from compositionality.text.tokens import BREAK
from indexer import comparing, merge, saving
from indexer.shard import DIGEST, text_digest

_SUMMED = ("read", "empty", "duplicates", "skipped")


class Base:
    """The generation that is added to, or replaced. The caller holds the index's lock."""

    def __init__(self, index: Path) -> None:
        self.folder = open_current(index, Path)
        # Every byte, or the new manifest would vouch for damage that the old one reveals.
        self.manifest = read_manifest(self.folder, whole=True)
        self.info = self.manifest.info
        self.lucene = Lucene(self.folder / "lucene")
        self._digests: dict[int, bytes] = {}

    @cached_property
    def ids(self) -> list[str]:
        return self.lucene.identifiers()

    def digest(self, number: int) -> bytes:
        if number not in self._digests:
            self._digests[number] = text_digest(self.lucene.document(number)[1].encode())
        return self._digests[number]

    def digests_like(self, shards: Sequence[Path], but: Collection[int]) -> NDArray[np.bytes_]:
        """The digests of those of its texts that have the words of a document of these shards.

        Equal texts have equal words, so only these few need to be fetched from Lucene.
        """
        alike = np.isin(comparing.hashes_of_index(self.folder), comparing.hashes_of_shards(shards))
        alike[list(but)] = False
        return np.frombuffer(b"".join(map(self.digest, np.flatnonzero(alike).tolist())), DIGEST)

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

    def with_history(self, added: IndexInfo, removed: int, gone: Counter[str]) -> IndexInfo:
        """`added` describes the new corpus, but accounts only for the new sources. Add the old.

        So many of the old documents were `removed`, and `gone` counts them by collection.
        """
        joined: dict[str, Any] = {}
        for field in fields(IndexInfo):
            old, new = getattr(self.info, field.name), getattr(added, field.name)
            if field.name in _SUMMED or isinstance(old, list):
                joined[field.name] = old + new
        joined["read"] -= removed
        joined["formats"] = _added_up(joined["formats"])
        collections = Counter(self.info.collections) + Counter(added.collections) - gone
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
