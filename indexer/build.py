"""A build from end to end: two maps over shards, a merge, and one atomic switch."""

import errno
import hashlib
import os
import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from datetime import UTC, datetime
from itertools import accumulate
from pathlib import Path
from typing import Any

from compositionality import __version__, text
from compositionality.english import digest, lexicon
from compositionality.errors import BuildError, InputError, SettingError
from compositionality.store import arrays
from compositionality.store.corpus import Corpus
from compositionality.store.java import JavaError
from compositionality.store.manifest import FORMAT, FormatCount, IndexInfo, NamedFile
from indexer import census, merge, publishing, segments, shard, workspace
from indexer.executors import Executor
from indexer.invert import invert_shard, inverted
from indexer.readers import KNOWN_TOTALS, ReadOptions, audit, find_inputs
from indexer.tables import steps as tables

MAX_WINDOW = 100
# Each worker needs about 0.8 GB, so more than this must be asked for.
DEFAULT_WORKERS = 3
_SPOOLED = "input"
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)

Location = str | os.PathLike[str]


def build_index(
    sources: Location | Sequence[Location],
    index: Location,
    *,
    window: int = 5,
    workers: int | None = None,
    parse: bool = False,
    keep_duplicates: bool = False,
    scheduler: str | None = None,
    progress: bool = False,
    **read_options: Any,
) -> IndexInfo:
    """Index files, folders or a named corpus (`starter`, `simplewiki`, `enwiki`) into `index`.

    An index already there stays whole and usable until the new one replaces it. An interrupted
    build resumes from its finished shards when it is run again.

    `window` is the context on each side of a word in the ranked lists. `parse` takes Lin's triples
    from spaCy's parser instead of patterns. `scheduler` is the address of a Dask scheduler whose
    workers share the file system. The other keywords say how to read the sources: `format`,
    `text_field`, `skip_bad`, `max_words` and the rest of `compositionality index --help`.
    """
    if not 1 <= window <= MAX_WINDOW:
        raise SettingError(f"window is {window}: give 1 to {MAX_WINDOW}.")
    if workers is not None and workers < 1:
        raise SettingError(f"workers is {workers}: give 1 or more.")
    given = [sources] if isinstance(sources, str | os.PathLike) else list(sources)
    named = [source if isinstance(source, str) else Path(source) for source in given]
    options = ReadOptions(**read_options)
    target = Path(index).expanduser().resolve()
    executor = Executor(workers or min(_cores(), DEFAULT_WORKERS), scheduler, progress)
    try:
        with publishing.locked_for_build(
            target, lambda: executor.say(f"Waiting for another build of {target} to end.")
        ) as work:
            job = tables.Job(work / "generation", work, executor, window, parse)
            try:
                info = _build(named, options, keep_duplicates, job)
            except BaseException:
                shutil.rmtree(job.generation, ignore_errors=True)
                shutil.rmtree(work / _SPOOLED, ignore_errors=True)
                if not any(work.glob("plan-*/*")):
                    shutil.rmtree(work, ignore_errors=True)
                raise
            publishing.publish(target, job.generation)
    except (OSError, JavaError) as error:
        raise BuildError(_write_failure(target, error)) from error
    return info


def _cores() -> int:
    from loky import cpu_count

    return int(cpu_count())


def _write_failure(target: Path, error: Exception) -> str:
    # Java gives the system's message, but no number.
    full = any(os.strerror(number) in str(error) for number in _NO_ROOM)
    remedy = (
        "The disk is full: a build needs up to eight times the text's size. Free space"
        if full
        else "Check that the folder is writable and its disk sound,"
    )
    return (
        f"The index {target} could not be written ({error}). {remedy} and run the same command, "
        "which resumes. An index that was there is unchanged."
    )


def _build(
    sources: list[str | Path], options: ReadOptions, keep_duplicates: bool, job: tables.Job
) -> IndexInfo:
    executor, scratch = job.executor, job.work / _SPOOLED
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir()
    listing = find_inputs(sources, options, scratch)
    lexicon.open_lexicon()
    settings = {
        "format": FORMAT,
        "tokenizer": text.VERSION,
        "wordnet": digest.VERSION,
        "window": job.window,
        "triples": tables.triple_source(job),
    }
    stamps = [(source, _modified(source.path)) for source in listing.inputs]
    cuts = (shard.PART_BYTES, shard.SHARD_CHARACTERS)
    plan = repr((__version__, settings, options, keep_duplicates, cuts, stamps))
    job = replace(job, work=workspace.adopt(job.work, _short_hash(plan)))

    parts = shard.plan_parts(listing.inputs, options, job.work)
    if finished := sum(part.folder.exists() for part in parts):
        executor.say(f"Resuming: {finished} of {len(parts)} parts are already read.")
    try:
        executor.map(shard.read_part, [p for p in parts if not p.folder.exists()], "Reading")
        tally = shard.total_tally(parts)
        passed_over = [NamedFile(*entry) for entry in (*listing.passed_over, *tally.passed_over)]
        skipped = [NamedFile(*entry) for entry in tally.skipped]
        found = census.choose_documents(shard.shards_of(parts), keep_duplicates)
        if not found.shards:
            raise InputError(_no_documents(found.read, skipped + passed_over))
    except InputError:
        # Mending the input or the options makes another plan, so these shards are of no use.
        shutil.rmtree(job.work, ignore_errors=True)
        raise

    job.generation.mkdir()
    census.number_terms(found.shards, job.generation)
    executor.map(invert_shard, [s for s in found.shards if not inverted(s).exists()], "Indexing")
    fingerprint = _merge(found.shards, settings, job)

    corpus = Corpus(job.generation)
    info = IndexInfo(
        documents=len(corpus.bounds) - 1,
        tokens=len(corpus),
        terms=len(corpus.vocabulary),
        read=found.read,
        empty=found.empty,
        duplicates=found.duplicates,
        skipped=len(skipped),
        fingerprint=fingerprint,
        format=FORMAT,
        tokenizer=text.VERSION,
        window=job.window,
        triples=str(settings["triples"]),
        collections=found.collections,
        known_totals={n: KNOWN_TOTALS[n] for n in found.collections if n in KNOWN_TOTALS},
        sources=[_base_name(source) for source in sources],
        options=asdict(options) | {"keep_duplicates": keep_duplicates},
        skipped_files=skipped,
        passed_over=passed_over,
        fallback_decodings=list(tally.fallback_decodings),
        formats=[FormatCount(*row) for row in audit.formats_taken(tally.audits)],
        warnings=[NamedFile(*entry) for entry in audit.warnings_of(tally.audits)],
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        bytes=sum(path.stat().st_size for path in job.generation.rglob("*") if path.is_file()),
    )
    publishing.write_manifest(job.generation, info)
    return info


def _merge(shards: Sequence[Path], settings: dict[str, object], job: tables.Job) -> str:
    runs = [inverted(path) for path in shards]
    starts = [0, *accumulate(len(arrays.load(run, "tokens")) for run in runs)]
    with ThreadPoolExecutor(1) as beside:
        joined = beside.submit(
            segments.merge_segments, [run / "lucene" for run in runs], job.generation / "lucene"
        )

        def side_by_side(job: tables.Job) -> None:
            others = [beside.submit(step, job) for step in tables.BESIDE]
            for step in tables.THEN:
                step(job)
            for other in others:
                other.result()

        fingerprint = merge.merge_tokens(shards, job.generation, settings)
        steps: list[tables.Step] = [
            lambda job: merge.merge_positions(runs, starts, job.generation),
            *tables.FIRST,
            lambda _: joined.result(),
            side_by_side,
            *tables.LAST,
        ]
        try:
            for step in job.executor.bar(steps, "Merging", len(steps)):
                step(job)
        except KeyboardInterrupt:
            job.executor.say("Stopping once the step that is being written has ended.")
            raise
    return fingerprint


def _modified(path: Path) -> int | None:
    """None for a download yet to come, or for a broken link, which its reader reports."""
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return None


def _short_hash(plan: str) -> str:
    return hashlib.sha256(plan.encode(errors="backslashreplace")).hexdigest()[:16]


def _base_name(source: str | Path) -> str:
    return os.path.basename(os.path.abspath(source)).encode(errors="replace").decode()


def _no_documents(read: int, unread: list[NamedFile]) -> str:
    causes = [f"{entry.name}: {entry.reason}" for entry in unread[:5]]
    if read:
        causes.insert(0, f"all {read} records are empty")
    return (
        f"No document with a word was found ({'; '.join(causes) or 'the input is empty'}). "
        "Name files that hold text, or say how to read them with --format and --text-field."
    )
