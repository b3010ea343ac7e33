"""A build from end to end: two maps over shards, a merge, and one atomic switch."""

import contextlib
import dataclasses
import hashlib
import json
import os
import shutil
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from compositionality import __version__, resources
from compositionality.errors import BadIndexError, BuildError, InputError, SettingError
from compositionality.store import read_info
from compositionality.store.corpus import Corpus
from compositionality.store.java import JavaError
from compositionality.store.manifest import FORMAT, FormatCount, IndexInfo, NamedFile
from compositionality.text import tokens as text
from compositionality.text.language import DEFAULT, open_language
from indexer import access, census, losses, origins, publishing, revising, shard, workspace
from indexer.appending import Base
from indexer.assembly import assemble
from indexer.executors import Executor
from indexer.readers import KNOWN_TOTALS, Listing, ReadOptions, audit, find_inputs
from indexer.readers.compression import NO_ROOM
from indexer.tables import steps as tables

DEFAULT_WINDOW = 5
MAX_WINDOW = 100
# Each worker needs about 0.8 GB, so more than this must be asked for.
DEFAULT_WORKERS = 3
_SPOOLED = "input"

Location = str | os.PathLike[str]


def build_index(
    sources: Location | Sequence[Location],
    index: Location,
    *,
    append: bool = False,
    replace: bool = False,
    keep_both: bool = False,
    language: str | None = None,
    window: int | None = None,
    workers: int | None = None,
    parse: bool | None = None,
    keep_duplicates: bool | None = None,
    scheduler: str | None = None,
    progress: bool = False,
    on_replace: Callable[[str], None] | None = None,
    **read_options: Any,
) -> IndexInfo:
    """Index files, folders or a named corpus (`starter`, `simplewiki`, `enwiki`) into `index`.

    An index already there stays whole and usable until the new one replaces it. If it has a
    document whose text the sources lack, that is a `BuildError`, unless `replace` is true. An
    interrupted build resumes from its finished shards when it is run again.

    With `append`, the documents are added to the index, whose own sources are not needed. Then
    `window`, `parse` and `keep_duplicates` are the index's own, unless they are given. An id that
    the index has with other text is a `BuildError` too. With `replace` the new text takes the old
    one's place, and with `keep_both` it is added.

    `language` is the code of the corpus's language, by default `en`. The index records it, and an
    append cannot change it.

    `on_replace` lets a program decide instead. It is called with the message of either error, and
    raises to stop the build, or returns to go on as with `replace`.

    `window` is the context on each side of a word in the ranked lists. `parse` takes Lin's triples
    from spaCy's parser instead of patterns. `scheduler` is the address of a Dask scheduler whose
    workers share the file system. The other keywords say how to read the sources: `format`,
    `text_field`, `skip_bad`, `max_words` and the rest of `compositionality index --help`.
    """
    if window is not None and not 1 <= window <= MAX_WINDOW:
        raise SettingError(f"window is {window}: give 1 to {MAX_WINDOW}.")
    if workers is not None and workers < 1:
        raise SettingError(f"workers is {workers}: give 1 or more.")
    if keep_both and (replace or not append):
        raise SettingError("--keep-both goes with --append, and not with --replace.")
    ask = None if replace else on_replace or _refuse
    given = [sources] if isinstance(sources, str | os.PathLike) else list(sources)
    named = [source if isinstance(source, str) else Path(source) for source in given]
    target = Path(index).expanduser().resolve()
    origins.refuse_indexes(named, target)
    # Before the lock's own files make a mistyped folder look like an unfinished build.
    own = read_info(target).language if append else None
    options = ReadOptions(**read_options, language=language or own or DEFAULT)
    if own not in (None, options.language):
        raise SettingError(
            f"The index {target} is in the language {own}, not {language}. Leave out the "
            "language, or build another index."
        )
    executor = Executor(workers or min(_cores(), DEFAULT_WORKERS), scheduler, progress)
    is_new = not target.exists()
    try:
        with publishing.locked_for_build(
            target, lambda: executor.say(f"Waiting for another build of {target} to end.")
        ) as work:
            generation = work / "generation"
            try:
                base = Base(target) if append else None
                if base:
                    window = window or base.info.window
                    parse = base.info.triples != tables.PATTERNS if parse is None else parse
                    if keep_duplicates is None:
                        keep_duplicates = bool(base.info.options["keep_duplicates"])
                window, spoken = window or DEFAULT_WINDOW, open_language(options.language)
                job = tables.Job(generation, work, executor, window, bool(parse), spoken)
                listing = _list(named, options, work)
                barred = _barred(listing, base, work)
                access.close([work], barred)
                info = _build(
                    named, listing, options, bool(keep_duplicates), base, keep_both, ask, job
                )
            except BaseException:
                _tidy(work)
                raise
            if generation.exists():
                access.close([generation, *generation.rglob("*"), *[target] * is_new], barred)
                _publish(target, generation, info, may_lose=replace or on_replace is not None)
                if barred:
                    executor.say("Not everyone may read the sources, so the index is as private.")
            else:
                shutil.rmtree(work, ignore_errors=True)
    except (OSError, JavaError) as error:
        raise BuildError(_write_failure(target, error)) from error
    return info


def _refuse(warning: str) -> None:
    raise BuildError(f"{warning} The index is left as it is.")


def _publish(target: Path, generation: Path, info: IndexInfo, *, may_lose: bool) -> None:
    """The saved searches of the index that was there quote its text, so they go with it."""
    old = None
    with contextlib.suppress(BadIndexError):
        old = read_info(target).fingerprint
    publishing.publish(target, generation)
    # Texts that differ only in their signs have one fingerprint.
    if old and (may_lose or old != info.fingerprint):
        from compositionality.discovery import cache

        cache.forget(old)


def _cores() -> int:
    from loky import cpu_count

    return int(cpu_count())


def _write_failure(target: Path, error: Exception) -> str:
    # Java gives the system's message, but no number.
    full = any(os.strerror(number) in str(error) for number in NO_ROOM)
    remedy = (
        "The disk is full: a build needs up to eight times the text's size. Free space"
        if full
        else "Check that the folder is writable and its disk sound,"
    )
    return (
        f"The index {target} could not be written ({error}). {remedy} and run the same command, "
        "which resumes. An index that was there is unchanged."
    )


def _tidy(work: Path) -> None:
    """Keep only what a later build can resume from."""
    for name in ("generation", _SPOOLED):
        shutil.rmtree(work / name, ignore_errors=True)
    if not any(work.glob("plan-*/*")):
        shutil.rmtree(work, ignore_errors=True)


def _list(sources: list[str | Path], options: ReadOptions, work: Path) -> Listing:
    scratch = work / _SPOOLED
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(mode=0o700)
    return find_inputs(sources, options, scratch)


def _barred(listing: Listing, base: Base | None, work: Path) -> int:
    """A pipe may carry anything, and a corpus that is downloaded is public."""
    if any(source.piped for source in listing.inputs):
        return access.ALL_BUT_OWNER
    files = [source.path for source in listing.inputs if not source.starter and not source.remote]
    return access.barred_from([base.folder, *files] if base else files, work)


def _build(
    sources: list[str | Path],
    listing: Listing,
    options: ReadOptions,
    keep_duplicates: bool,
    base: Base | None,
    keep_both: bool,
    ask: Callable[[str], None] | None,
    job: tables.Job,
) -> IndexInfo:
    """Write `job.generation`, unless there is nothing to add to `base`.

    `ask` hears of documents that would be lost, and raises to keep them. None lets them go.
    """
    executor = job.executor
    # On first use this digests WordNet, which need not hold up the reading.
    (words,) = resources.start_fetching([lambda: job.language.morphology])
    settings = {
        "format": FORMAT,
        "tokenizer": text.VERSION,
        "wordnet": job.language.wordnet_version,
        "window": job.window,
        "triples": tables.triple_source(job),
    }
    if job.language.code != DEFAULT:
        settings["language"] = job.language.code
    stamps = [(source, _modified(source.path)) for source in listing.inputs]
    cuts = (shard.PART_BYTES, shard.SHARD_CHARACTERS)
    added_to = base and (base.folder, keep_both)
    plan = repr((__version__, settings, options, keep_duplicates, cuts, stamps, added_to))
    index = job.work.parent
    job = dataclasses.replace(job, work=workspace.adopt(job.work, _short_hash(plan)))

    parts = shard.plan_parts(listing.inputs, options, job.work, executor.workers)
    if finished := sum(part.folder.exists() for part in parts):
        executor.say(f"Resuming: {finished} of {len(parts)} parts are already read.")
    try:
        executor.map(shard.read_part, [p for p in parts if not p.folder.exists()], "Reading")
        tally = shard.total_tally(parts)
        passed_over = [NamedFile(*entry) for entry in (*listing.passed_over, *tally.passed_over)]
        skipped = [NamedFile(*entry) for entry in tally.skipped]
        shards = shard.shards_of(parts)
        removed = revising.outdated(base, shards, tally) if base and not keep_both else []
        earlier = base.digests_like(shards, removed) if base and not keep_duplicates else None
        found = census.choose_documents(shards, keep_duplicates, earlier)
        if base and found.duplicates and not found.shards and not removed:
            executor.say("The index has all of these documents already, and is left as it is.")
            return base.info
        if not found.shards and not (base and 0 < len(removed) < base.info.documents):
            raise InputError(_no_documents(found.read, skipped + passed_over))
    except InputError:
        # Mending the input or the options makes another plan, so these shards are of no use.
        shutil.rmtree(job.work, ignore_errors=True)
        raise

    if base:
        warning = revising.clash(base, removed) if removed else None
    else:
        reading = losses.Reading(sources, listing.inputs, options, shards)
        warning = losses.loss(index, reading, job) if ask else None
    if warning and ask:
        try:
            ask(warning)
        except BaseException:
            # The user may never come back, so no copy of the refused text stays in the index.
            shutil.rmtree(job.work, ignore_errors=True)
            raise

    if words.done():
        words.result()
    if base and removed:
        executor.say(f"Taking out the old text of {len(removed):,} documents.")
        whole = revising.revised(base, removed, shards, job.work)
        fingerprint = assemble(whole, None, settings, job)
    else:
        fingerprint = assemble(found.shards, base, settings, job)
    corpus = Corpus(job.generation)
    # Through JSON, since a number may be NumPy's.
    how_read = json.loads(json.dumps(asdict(options), default=int))
    del how_read["language"]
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
        sources=[origins.name_of(source) for source in sources],
        options=how_read | {"keep_duplicates": keep_duplicates},
        language=job.language.code,
        skipped_files=skipped,
        passed_over=passed_over,
        fallback_decodings=list(tally.fallback_decodings),
        formats=[FormatCount(*row) for row in audit.formats_taken(tally.audits)],
        warnings=[NamedFile(*entry) for entry in audit.warnings_of(tally.audits, job.language)],
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        bytes=sum(path.stat().st_size for path in job.generation.rglob("*") if path.is_file()),
    )
    places = [origins.origin_of(source) for source in sources]
    if base:
        executor.say(f"Added {info.documents - base.info.documents + len(removed):,} documents.")
        gone = revising.collections_of(base, removed, shards) if removed else Counter()
        info = base.with_history(info, len(removed), gone)
        places = base.manifest.origins and base.manifest.origins + places
    publishing.write_manifest(job.generation, info, places)
    return info


def _modified(path: Path) -> int | None:
    """None for a download yet to come, or for a broken link, which its reader reports."""
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return None


def _short_hash(plan: str) -> str:
    return hashlib.sha256(plan.encode(errors="backslashreplace")).hexdigest()[:16]


def _no_documents(read: int, unread: list[NamedFile]) -> str:
    causes = [f"{entry.name}: {entry.reason}" for entry in unread[:5]]
    if read:
        causes.insert(0, f"all {read} records are empty")
    return (
        f"No document with a word was found ({'; '.join(causes) or 'the input is empty'}). "
        "Name files that hold text, or say how to read them with --format and --text-field."
    )
