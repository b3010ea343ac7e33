"""Stops a build at a chosen stage. As a program: `stages.py STAGE SOURCE INDEX [append]`."""

import itertools
import os
import pkgutil
import signal
import sys
from unittest import mock

from compositionality.store import generations

_FLUSH = "indexer.publishing._flush"

# Each stage is the moment before a function's n-th call.
WRITING = {
    "reading": ("indexer.shard._write_shard", 2),
    "numbering terms": ("indexer.census.number_terms", 1),
    "indexing": ("indexer.segments.write_segment", 2),
    "merging Lucene": ("indexer.segments.merge_segments", 1),
    "merging positions": ("indexer.merge.merge_positions", 1),
    "counting collocations": ("indexer.tables.triples._write_collocations", 1),
    "deriving tables": ("compositionality.store.lucene.Lucene.frequencies", 1),
    "writing the manifest": ("indexer.publishing.write_manifest", 1),
    "publishing": ("indexer.publishing.publish", 1),
}
STAGES = WRITING | {"before the switch": (_FLUSH, 1), "after the switch": (_FLUSH, 2)}


def at_stage(stage, action):
    """A context in which a build does `action` when it reaches the stage."""
    target, wanted = STAGES[stage]
    original, calls = pkgutil.resolve_name(target), itertools.count(1)

    def hooked(*arguments):
        counts = target != _FLUSH or (arguments[0] / generations.LOCK).exists()
        if counts and next(calls) == wanted:
            action()
        return original(*arguments)

    return mock.patch(target, hooked)


if __name__ == "__main__":
    from indexer import build_index, postings, shard

    stage, source, index, *append = sys.argv[1:]
    shard.PART_BYTES = postings.MOST_SHARDS = 1
    with at_stage(stage, lambda: os.kill(os.getpid(), signal.SIGKILL)):
        build_index(source, index, workers=1, append=bool(append), replace=not append)
