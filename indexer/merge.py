"""Joins runs into the corpus's arrays, a bounded block at a time.

A run is an inverted shard, or an earlier index in that form.
"""

import hashlib
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import orjson

from compositionality.array_types import Ints
from compositionality.store import arrays
from compositionality.store.kernels import kernel
from indexer import saving

BLOCK_POSITIONS = 4_000_000


def merge_tokens(runs: Sequence[Path], generation: Path, options: Mapping[str, object]) -> str:
    """Write the tokens, flags and document bounds, and return the corpus's fingerprint."""
    lengths = np.concatenate([arrays.read(run, "lengths") for run in runs])
    bounds = np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
    saving.save(generation, document_bounds=bounds)

    # Each hashed stream runs across the runs, so the way the input was packed leaves no trace.
    digest = hashlib.sha256(orjson.dumps(options, option=orjson.OPT_SORT_KEYS))
    for name in ("term_bytes", "term_bounds"):
        digest.update(arrays.load(generation, name).data)
    for name, dtype in (("tokens", np.uint32), ("flags", np.uint8)):
        with saving.writing(generation, name, dtype, (int(bounds[-1]),)) as file:
            for run in runs:
                piece = arrays.load(run, name).data
                digest.update(piece)
                file.write(piece)
    for run in runs:
        ids = orjson.loads((run / "ids.json").read_bytes())
        digest.update(b"".join(map(orjson.dumps, ids)))
    return digest.hexdigest()


def merge_positions(runs: Sequence[Path], starts: Sequence[int], generation: Path) -> None:
    """Merge sorted runs of positions. Run `i` holds tokens from `starts[i]` to `starts[i + 1]`."""
    dtype = saving.position_type(starts[-1])
    total = sum(len(arrays.load(run, "positions")) for run in runs)
    splitters = _splitters(runs)
    cuts = [
        [0, *np.searchsorted(pairs := arrays.load(run, "pairs"), splitters), len(pairs)]
        for run in runs
    ]
    with saving.writing(generation, "positions", dtype, (total,)) as file:
        for block in zip(*map(pairwise, cuts), strict=True):
            keys, sizes, positions = [], [], []
            for run, start, (low, high) in zip(runs, starts, block, strict=False):
                bounds = arrays.read(run, "pair_bounds", low, high + 1).astype(np.int64)
                keys.append(arrays.read(run, "pairs", low, high))
                sizes.append(np.diff(bounds))
                own = arrays.load(run, "positions")[bounds[0] : bounds[-1]]
                positions.append(own.astype(dtype) + dtype.type(start))
            order = np.argsort(np.concatenate(keys), kind="stable")
            edges = np.concatenate([[0], np.cumsum(np.concatenate(sizes))])
            file.write(reorder(np.concatenate(positions), edges, order).data)


def _splitters(runs: Sequence[Path]) -> Ints:
    """Pairs that cut the merged order into blocks of about `BLOCK_POSITIONS`."""
    step = max(BLOCK_POSITIONS // (4 * len(runs)), 1)
    samples = []
    for run in runs:
        bounds = arrays.load(run, "pair_bounds")
        places = np.arange(0, bounds[-1], step, dtype=bounds.dtype)
        samples.append(arrays.load(run, "pairs")[np.searchsorted(bounds, places, "right") - 1])
    stride = BLOCK_POSITIONS // step
    return np.unique(np.sort(np.concatenate(samples))[stride::stride])


@kernel
def reorder(positions: Ints, edges: Ints, order: Ints) -> Ints:
    """The slices of `positions` between `edges`, joined in this order."""
    merged = np.empty_like(positions)
    used = 0
    for run in order:
        for at in range(edges[run], edges[run + 1]):
            merged[used] = positions[at]
            used += 1
    return merged
