"""The last stage of a build: joins the runs into one generation, and derives its tables."""

import functools
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import accumulate
from pathlib import Path

from compositionality.store import arrays
from indexer import census, merge, segments
from indexer.appending import Base
from indexer.invert import invert_shard, inverted
from indexer.tables import steps
from indexer.workspace import once

_MOST_THREADS = 3


def assemble(
    shards: Sequence[Path], base: Base | None, settings: Mapping[str, object], job: steps.Job
) -> str:
    """Fill `job.generation` from `base`, if any, and these shards. Returns the fingerprint."""
    job.generation.mkdir()
    base_ids = census.number_terms(shards, job.generation, base.folder if base else None)
    job.executor.map(invert_shard, [s for s in shards if not inverted(s).exists()], "Indexing")
    runs = [inverted(shard) for shard in shards]
    lucenes = [run / "lucene" for run in runs]
    carry = None
    if base:
        runs.insert(0, job.work / "base")
        lucenes.insert(0, base.folder / "lucene")
        carry = functools.partial(base.write_run, base_ids, base.lucene.identifiers())

    def join_arrays() -> str:
        if carry:
            once(runs[0], carry)
        fingerprint = merge.merge_tokens(runs, job.generation, settings)
        starts = [0, *accumulate(len(arrays.load(run, "tokens")) for run in runs)]
        merge.merge_positions(runs, starts, job.generation)
        for step in steps.FIRST:
            step(job)
        return fingerprint

    def join_lucene() -> None:
        segments.merge_segments(lucenes, job.generation / "lucene")

    fingerprint = _side_by_side(join_arrays, join_lucene, job)
    for step in steps.LAST:
        step(job)
    return fingerprint


def _side_by_side(
    join_arrays: Callable[[], str], join_lucene: Callable[[], None], job: steps.Job
) -> str:
    def after(needed: Sequence["Future[str] | Future[None]"], step: steps.Step) -> None:
        for earlier in needed:
            earlier.result()
        step(job)

    pool = ThreadPoolExecutor(min(max(job.executor.workers, 2), _MOST_THREADS))
    try:
        joined, lucene = pool.submit(join_arrays), pool.submit(join_lucene)
        tasks: list[Future[str] | Future[None]] = [joined, lucene]
        tasks += [pool.submit(after, [joined], step) for step in steps.SIDE_BY_SIDE]
        tasks += [pool.submit(after, [joined, lucene], step) for step in steps.AFTER_LUCENE]
        for task in job.executor.bar(tasks, "Merging", len(tasks)):
            task.result()
    except KeyboardInterrupt:
        job.executor.say("Stopping once the steps that are being written have ended.")
        raise
    finally:
        pool.shutdown(cancel_futures=True)
    return joined.result()
