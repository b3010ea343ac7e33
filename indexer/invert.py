"""The second map: a shard's kept documents become a Lucene segment and sorted positions."""

import functools
from collections.abc import Iterator
from itertools import compress
from pathlib import Path

import numpy as np
import orjson

from compositionality.array_types import Bools, Bytes, Flags, Ints
from compositionality.kernels import kernel
from compositionality.store import arrays
from compositionality.store.corpus import NO_FOLLOWER
from compositionality.text import BREAK
from indexer import saving, segments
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
    del positions, pairs, pair_bounds
    ids = list(compress(orjson.loads((shard / "ids.json").read_bytes()), kept))
    (folder / "ids.json").write_bytes(orjson.dumps(ids))
    segments.write_segment(folder / "lucene", _documents(shard, own, kept, lengths))


def _documents(
    shard: Path, tokens: Ints, kept: Bools, lengths: Ints
) -> Iterator[tuple[str, str, str]]:
    lines = np.frombuffer((shard / "terms").read_bytes(), np.uint8)
    bounds = np.concatenate([[0], np.flatnonzero(lines == ord("\n")) + 1])
    counts = np.zeros(len(bounds), np.int64)
    ids = orjson.loads((shard / "ids.json").read_bytes())
    start = 0
    with (shard / "texts").open("rb") as texts:
        for number, size in enumerate(arrays.read(shard, "text_sizes").tolist()):
            text = texts.read(size)
            if kept[number]:
                terms = tokens[start : start + lengths[number]]
                start += len(terms)
                listed = _list_counts(terms, lines, bounds, counts)
                yield ids[number], listed.tobytes().decode(), text.decode()


@kernel
def _list_counts(terms: Ints, lines: Bytes, bounds: Ints, counts: Ints) -> Bytes:
    """`term|frequency ` for each distinct term, which spares Lucene two thirds of the tokens."""
    size = 0
    for term in terms:
        if not counts[term]:
            size += bounds[term + 1] - bounds[term] + 11
        counts[term] += 1
    listed = np.empty(size, np.uint8)
    used = 0
    for term in terms:
        count = counts[term]
        if count:
            counts[term] = 0
            for at in range(bounds[term], bounds[term + 1] - 1):
                listed[used] = lines[at]
                used += 1
            if count > 1:
                listed[used] = 124
                used += 1
                power = 1
                while power * 10 <= count:
                    power *= 10
                while power:
                    listed[used] = 48 + count // power % 10
                    used += 1
                    power //= 10
            listed[used] = 32
            used += 1
    return listed[:used]


@kernel
def _stable_order(keys: Ints, order: Ints, buckets: int) -> Ints:
    starts = np.zeros(buckets + 1, np.uint32)
    for key in keys:
        starts[key + 1] += 1
    for bucket in range(buckets):
        starts[bucket + 1] += starts[bucket]
    result = np.empty_like(order)
    for position in order:
        key = keys[position]
        result[starts[key]] = position
        starts[key] += 1
    return result


@kernel
def _sort_by_pair(ranks: Ints, flags: Flags, ids: Ints) -> tuple[Ints, Ints, Ints]:
    """Positions by (term, follower, position); the distinct pairs; where each pair starts."""
    size = len(ranks)
    followers = np.empty_like(ranks)
    order: Ints = np.empty(size, np.uint32)
    for at in range(size):
        joined = at + 1 < size and not flags[at + 1] & BREAK
        followers[at] = ranks[at + 1] if joined else len(ids) - 1
        order[at] = at
    order = _stable_order(ranks, _stable_order(followers, order, len(ids)), len(ids))
    pairs, bounds = np.empty(size, np.uint64), np.empty(size + 1, np.uint32)
    count = 0
    for at in range(size):
        pair = ids[ranks[order[at]]] << np.uint64(32) | ids[followers[order[at]]]
        if not count or pair != pairs[count - 1]:
            pairs[count], bounds[count] = pair, at
            count += 1
    bounds[count] = size
    return order, pairs[:count], bounds[: count + 1]
