"""The last stage of a build: joins the runs into one generation, and derives its tables."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Any, TypeVar

from compositionality.store import arrays
from indexer import census, merge, postings, segments
from indexer.appending import Base
from indexer.invert import invert_shard, inverted
from indexer.tables import steps
from indexer.workspace import once

_MOST_THREADS = 3
_R = TypeVar("_R")


def assemble(
    shards: Sequence[Path], base: Base | None, settings: Mapping[str, object], job: steps.Job
) -> str:
    """Fill `job.generation` from `base`, if any, and these shards. Returns the fingerprint."""
    job.generation.mkdir()
    base_ids = census.number_terms(shards, job.generation, base.folder if base else None)
    # The arrays get one of the cores. A further Java would also spend seconds compiling itself.
    for_lucene = replace(job.executor, workers=max(job.executor.workers - 1, 1))
    planned = postings.plan_segments(shards, for_lucene)
    runs, lucenes = list(map(inverted, shards)), list(map(postings.segment_of, planned))
    makers: list[Callable[[], object]] = [partial(invert_shard, shard) for shard in shards]
    if base:
        runs.insert(0, job.work / "base")
        lucenes.insert(0, base.folder / "lucene")
        carry = partial(base.write_run, base_ids, base.ids)
        makers.insert(0, partial(once, runs[0], carry))

    def join_arrays() -> str:
        fingerprint = merge.merge_tokens(runs, job.generation, settings)
        starts = [0, *accumulate(len(arrays.load(run, "tokens")) for run in runs)]
        merge.merge_positions(runs, starts, job.generation)
        for step in steps.FIRST:
            step(job)
        return fingerprint

    pool = ThreadPoolExecutor(min(max(job.executor.workers, 2), _MOST_THREADS))

    def after(needed: Sequence[Future[Any]], work: Callable[[], _R]) -> Future[_R]:
        def waiting() -> _R:
            for earlier in needed:
                earlier.result()
            return work()

        return pool.submit(waiting)

    written: Future[None] = Future()
    try:
        # First in the queue, so that its thread takes other work only once Lucene is done.
        lucene = after(
            [written], partial(segments.merge_segments, lucenes, job.generation / "lucene")
        )
        joined = after([pool.submit(make) for make in makers], join_arrays)
        tasks: list[Future[Any]] = [joined, lucene]
        tasks += [after([joined], partial(step, job)) for step in steps.SIDE_BY_SIDE]
        tasks += [after([joined, lucene], partial(step, job)) for step in steps.AFTER_LUCENE]
        # Lucene's segments are written from this thread, where Ctrl-C stops their workers.
        lacking = [each for each in planned if not postings.segment_of(each).exists()]
        for_lucene.map(postings.index_shards, lacking, "Indexing")
        written.set_result(None)
        for task in job.executor.bar(tasks, "Merging", len(tasks)):
            task.result()
    except KeyboardInterrupt:
        job.executor.say("Stopping once the steps that are being written have ended.")
        raise
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        written.cancel()
        pool.shutdown()
    for step in steps.LAST:
        step(job)
    return joined.result()
