"""What only the whole corpus can settle: which documents stay, and every term's id."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from compositionality.array_types import Ints
from compositionality.store import arrays
from indexer import saving

_SHARDS_AT_ONCE = 32


@dataclass(frozen=True)
class Census:
    read: int
    empty: int
    duplicates: int
    collections: dict[str, int]
    shards: list[Path]
    """Those that keep a document."""


def choose_documents(
    shards: Sequence[Path], keep_duplicates: bool, earlier: NDArray[np.bytes_] | None = None
) -> Census:
    """Write each shard's `kept`: the documents with a word, and of equal texts the first.

    `earlier` has the digests of texts that come before all of these.
    """
    if not shards:
        return Census(0, 0, 0, {}, [])
    worded = [arrays.read(shard, "lengths") > 0 for shard in shards]
    kept = np.concatenate(worded)
    filled = int(kept.sum())
    if not keep_duplicates:
        digests = np.concatenate([arrays.read(shard, "digests") for shard in shards])
        first = np.zeros_like(kept)
        first[np.unique(digests, return_index=True)[1]] = True
        kept &= first
        if earlier is not None:
            kept &= ~np.isin(digests, earlier)
    collections: Counter[str] = Counter()
    masks = np.split(kept, np.cumsum([len(mask) for mask in worded])[:-1])
    for shard, mask in zip(shards, masks, strict=True):
        saving.save(shard, kept=mask)
        names = orjson.loads((shard / "collections.json").read_bytes())
        collections.update(filter(None, compress(names, mask)))
    return Census(
        read=len(kept),
        empty=len(kept) - filled,
        duplicates=filled - int(kept.sum()),
        collections=dict(sorted(collections.items())),
        shards=[shard for shard, mask in zip(shards, masks, strict=True) if mask.any()],
    )


def number_terms(shards: Sequence[Path], generation: Path, base: Path | None = None) -> Ints:
    """Write the vocabulary, and for each shard `term_ids`, from its own numbers to the corpus's.

    `base` is a generation whose documents are counted too. The result is its terms' new ids.
    """
    import pyarrow as pa

    known = pa.array([], pa.large_string())
    counts = np.zeros(0, np.int64)
    if base:
        counts = np.diff(arrays.load(base, "position_bounds"))
        buffers = (pa.py_buffer(arrays.load(base, name)) for name in ("term_bounds", "term_bytes"))
        known = pa.LargeStringArray.from_buffers(len(counts), *buffers)
    carried = len(known)
    for at in range(0, len(shards), _SHARDS_AT_ONCE):
        group = shards[at : at + _SHARDS_AT_ONCE]
        lists = [known, *(_terms(shard) for shard in group)]
        # The known terms come first and are distinct, so they keep their numbers.
        encoded = pa.concat_arrays(lists).dictionary_encode()
        known = encoded.dictionary
        counts = np.pad(counts, (0, len(known) - len(counts)))
        numbers = np.split(encoded.indices.to_numpy(), np.cumsum([len(terms) for terms in lists]))
        for shard, own in zip(group, numbers[1:], strict=False):
            counts[own] += _kept_counts(shard)
            saving.save(shard, term_numbers=own)

    by_spelling = pa.compute.sort_indices(known).to_numpy().astype(np.int64)
    order = by_spelling[np.argsort(-counts[by_spelling], kind="stable")]
    ids = np.empty(len(order), np.uint32)
    ids[order] = np.arange(len(order))
    for shard in shards:
        saving.save(shard, term_ids=ids[arrays.read(shard, "term_numbers")])
    terms = known.take(order)
    bounds = np.frombuffer(terms.buffers()[1], np.int64, len(terms) + 1)
    saving.save(
        generation,
        term_bytes=np.frombuffer(terms.buffers()[2], np.uint8, bounds[-1]),
        term_bounds=bounds,
        terms_by_spelling=ids[by_spelling],
        position_bounds=np.concatenate([[0], np.cumsum(counts[order])]),
    )
    del known, terms, encoded, lists, numbers, bounds
    pa.default_memory_pool().release_unused()
    return ids[:carried]


def _terms(shard: Path) -> Any:
    import pyarrow as pa
    import pyarrow.compute as pc

    lines = pa.array([(shard / "terms").read_bytes()[:-1]], pa.large_string())
    return pc.split_pattern(lines, "\n").flatten()


def _kept_counts(shard: Path) -> Ints:
    """A dropped document's terms all stand in its first copy, so no term loses its last count."""
    counts, kept = arrays.read(shard, "counts"), arrays.read(shard, "kept")
    dropped = np.repeat(~kept, arrays.read(shard, "lengths"))
    lost = np.bincount(arrays.load(shard, "tokens")[dropped], minlength=len(counts))
    left: Ints = counts - lost
    return left
