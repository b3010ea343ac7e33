"""The second map: the kept documents of a few shards become a Lucene segment."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import orjson

from compositionality.array_types import Bytes, Ints
from compositionality.store import arrays
from compositionality.store.kernels import kernel
from indexer import segments
from indexer.executors import Executor
from indexer.workspace import once

MOST_SHARDS = 32
"""In one segment, which is about a minute's work. An interrupted one is written again."""
SHARDS_ON_A_CLUSTER = 2


def plan_segments(shards: Sequence[Path], executor: Executor) -> list[Sequence[Path]]:
    """As few as keep the workers busy: each lists most of the vocabulary, and has to be merged."""
    most = SHARDS_ON_A_CLUSTER if executor.scheduler else MOST_SHARDS
    rounds = math.ceil(len(shards) / (most * executor.workers))
    count = min(rounds * executor.workers, len(shards))
    cuts = [len(shards) * number // count for number in range(count + 1)]
    return [shards[first:stop] for first, stop in pairwise(cuts)]


def segment_of(shards: Sequence[Path]) -> Path:
    """The folder that `index_shards` fills."""
    part = shards[0].parent
    return part.with_name(f"lucene-{part.name}-{shards[0].name}-{len(shards)}")


def index_shards(shards: Sequence[Path]) -> None:
    documents = (document for shard in shards for document in _documents(shard))
    once(segment_of(shards), lambda folder: segments.write_segment(folder, documents))


def _documents(shard: Path) -> Iterator[tuple[str, str, str]]:
    tokens, kept, lengths = (arrays.load(shard, name) for name in ("tokens", "kept", "lengths"))
    lines = np.frombuffer((shard / "terms").read_bytes(), np.uint8)
    bounds = np.concatenate([[0], np.flatnonzero(lines == ord("\n")) + 1]).astype(np.int32)
    counts = np.zeros(len(bounds), np.uint32)
    ids = orjson.loads((shard / "ids.json").read_bytes())
    starts = np.concatenate([[0], np.cumsum(lengths)])
    with (shard / "texts").open("rb") as texts:
        for number, size in enumerate(arrays.read(shard, "text_sizes").tolist()):
            text = texts.read(size)
            if kept[number]:
                terms = tokens[starts[number] : starts[number + 1]]
                listed = _list_counts(terms, lines, bounds, counts)
                yield ids[number], str(listed.data, "utf-8"), text.decode()


@kernel
def _list_counts(terms: Ints, lines: Bytes, bounds: Ints, counts: Ints) -> Bytes:
    """`term|frequency ` for each distinct term, which spares Lucene two thirds of the tokens."""
    distinct, found = np.empty(len(terms), np.uint32), 0
    for term in terms:
        # Without a branch, since the processor cannot foresee which terms are new.
        distinct[found] = term
        found += counts[term] == 0
        counts[term] += 1
    size = 0
    for term in distinct[:found]:
        size += bounds[term + 1] - bounds[term] + 11
    listed = np.empty(size, np.uint8)
    used = 0
    for term in distinct[:found]:
        count = np.int64(counts[term])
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
