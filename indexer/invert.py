"""A shard's kept documents become a run: their tokens by the corpus's ids, and sorted positions."""

import functools
from itertools import compress
from pathlib import Path

import numpy as np
import orjson

from compositionality.array_types import Flags, Ints
from compositionality.store import arrays
from compositionality.store.corpus import NO_FOLLOWER
from compositionality.store.kernels import kernel
from compositionality.text.tokens import BREAK
from indexer import saving
from indexer.workspace import once


def inverted(shard: Path) -> Path:
    """The folder that `invert_shard` fills."""
    return shard.parent.with_name(f"{shard.parent.name}-{shard.name}")


def invert_shard(shard: Path) -> None:
    once(inverted(shard), functools.partial(_fill, shard))


def _fill(shard: Path, folder: Path) -> None:
    kept, lengths = arrays.read(shard, "kept"), arrays.read(shard, "lengths")
    kept_tokens = np.repeat(kept, lengths)
    own = arrays.load(shard, "tokens")[kept_tokens]
    flags = arrays.load(shard, "flags")[kept_tokens]
    term_ids = arrays.read(shard, "term_ids")

    by_id = np.argsort(term_ids)
    ranks = np.empty_like(term_ids)
    ranks[by_id] = np.arange(len(by_id))
    ids_by_rank = np.append(term_ids[by_id], NO_FOLLOWER).astype(np.uint64)
    positions, pairs, pair_bounds = _sort_by_pair(ranks[own], flags, ids_by_rank)
    saving.save(
        folder,
        tokens=term_ids[own],
        flags=flags,
        lengths=lengths[kept],
        positions=positions,
        pairs=pairs,
        pair_bounds=pair_bounds,
    )
    ids = list(compress(orjson.loads((shard / "ids.json").read_bytes()), kept))
    (folder / "ids.json").write_bytes(orjson.dumps(ids))


@kernel
def _sort_by_pair(ranks: Ints, flags: Flags, ids: Ints) -> tuple[Ints, Ints, Ints]:
    """Positions by (term, follower, position); the distinct pairs; where each pair starts.

    Two counting sorts. A position travels with its other term, so that all reading is in order.
    """
    size, none = len(ranks), len(ids) - 1
    by_follower, by_term = np.zeros(len(ids) + 1, np.uint32), np.zeros(len(ids) + 1, np.uint32)
    for at in range(size):
        joined = at + 1 < size and not flags[at + 1] & BREAK
        by_follower[(ranks[at + 1] if joined else none) + 1] += 1
        by_term[ranks[at] + 1] += 1
    for rank in range(len(ids)):
        by_follower[rank + 1] += by_follower[rank]
        by_term[rank + 1] += by_term[rank]

    # Filling a bucket moves its start to its end.
    once_sorted = np.empty((size, 2), np.uint32)
    for at in range(size):
        joined = at + 1 < size and not flags[at + 1] & BREAK
        follower = ranks[at + 1] if joined else none
        place = by_follower[follower]
        once_sorted[place, 0], once_sorted[place, 1] = at, ranks[at]
        by_follower[follower] += 1
    twice_sorted, follower = np.empty((size, 2), np.uint32), 0
    for at in range(size):
        while at == by_follower[follower]:
            follower += 1
        place = by_term[once_sorted[at, 1]]
        twice_sorted[place, 0], twice_sorted[place, 1] = once_sorted[at, 0], follower
        by_term[once_sorted[at, 1]] += 1

    positions = np.empty(size, np.uint32)
    pairs, bounds = np.empty(size, np.uint64), np.empty(size + 1, np.uint32)
    count, term = 0, 0
    for at in range(size):
        while at == by_term[term]:
            term += 1
        positions[at] = twice_sorted[at, 0]
        pair = ids[term] << np.uint64(32) | ids[twice_sorted[at, 1]]
        if not count or pair != pairs[count - 1]:
            pairs[count], bounds[count] = pair, at
            count += 1
    bounds[count] = size
    return positions, pairs[:count], bounds[: count + 1]
