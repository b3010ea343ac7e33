"""Whether a build would lose a document of the index that it replaces."""

import json
import shutil
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np

from compositionality.errors import BadIndexError, InputError
from compositionality.store import manifest
from compositionality.store.generations import GENERATION, current_name
from compositionality.text import tokens as text
from indexer import comparing, origins, shard
from indexer.appending import Base
from indexer.readers import Input, ReadOptions, find_inputs
from indexer.tables.steps import Job

_REMEDY = "To add to the index, give --append. To replace it all the same, give --replace."
_SHARED_WORDS = 0.6
"""Two readings of one record have at least this share of their words in common."""


@dataclass(frozen=True)
class Reading:
    """What a build has read."""

    sources: Sequence[str | Path]
    inputs: Sequence[Input]
    options: ReadOptions
    shards: Sequence[Path]


def loss(index: Path, reading: Reading, job: Job) -> str | None:
    """What the index holds and the sources lack, with the remedy. None if there is nothing."""
    try:
        old = Base(index)
    except BadIndexError:
        return _loss_by_sources(index, reading.sources)
    hashes = comparing.hashes_of_index(old.folder)
    lost = ~np.isin(hashes, comparing.hashes_of_shards(reading.shards))
    shards = list(reading.shards)
    if lost.any():
        shards += (again := _read_as_before(old, reading, job))
        lost &= ~np.isin(hashes, comparing.hashes_of_shards(again))
    numbers: list[int] = np.flatnonzero(lost).tolist()
    if numbers and _is_untouched(old, reading):
        numbers = _without_rereadings(old, numbers, shards)
    if not numbers:
        return None
    return (
        f"This build would lose {len(numbers):,} of the {old.info.documents:,} documents in "
        f"{index}, whose text is not in these sources: "
        f"{origins.some([old.ids[number] for number in numbers])}. {_REMEDY}"
    )


def _read_as_before(old: Base, reading: Reading, job: Job) -> list[Path]:
    """Other options cut the same files into other documents, or leave some out on purpose."""
    stored: dict[str, Any] = old.info.options
    names = stored.keys() & {field.name for field in fields(ReadOptions)}
    options = ReadOptions(**{name: stored[name] for name in names}, language=old.info.language)
    if options == reading.options:
        return []
    # A pipe is read only once, and a source that is new to the index may be huge.
    piped = [source for source in reading.inputs if source.piped]
    known = [
        source
        for source in reading.sources
        if origins.name_of(source) in old.info.sources and not origins.is_pipe(source)
    ]
    work = job.work / "as-before"
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir()
    try:
        inputs = piped + (find_inputs(known, options, work).inputs if known else [])
        lenient = replace(options, skip_bad=True)
        parts = shard.plan_parts(inputs, lenient, work, job.executor.workers)
        job.executor.map(shard.read_part, parts, "Comparing")
    except InputError:
        return []
    return shard.shards_of(parts)


def _is_untouched(old: Base, reading: Reading) -> bool:
    """Whether these are the index's own sources, and none of their files has changed since."""
    if origins.missing(old.info.sources, old.manifest.origins, reading.sources):
        return False
    # The manifest's own time is finer than `created`, but is later in a copy.
    created = datetime.fromisoformat(old.info.created).timestamp() + 1
    built = min(created, (old.folder / manifest.NAME).stat().st_mtime)
    times = (source.path.stat() for source in reading.inputs if source.path.exists())
    return all(max(time.st_mtime, time.st_ctime) <= built for time in times)


def _without_rereadings(old: Base, numbers: list[int], shards: Sequence[Path]) -> list[int]:
    """Another release may keep more or less of a record, such as a label of its markup."""
    left: dict[str, list[int]] = {}
    for number in numbers:
        left.setdefault(old.ids[number], []).append(number)
    for new in shard.stored(shards):
        if new.id in left:
            words = new.text()
            left[new.id] = [n for n in left[new.id] if not _alike(old.lucene.document(n)[1], words)]
    return sorted(number for group in left.values() for number in group)


def _alike(one: str, other: str) -> bool:
    first, second = Counter(text.words(one)), Counter(text.words(other))
    return (first & second).total() >= _SHARED_WORDS * max(first.total(), second.total())


def _loss_by_sources(index: Path, sources: Sequence[str | Path]) -> str | None:
    """An index that does not open may still be mended, so only its own sources replace it."""
    current = current_name(index)
    names = [current] if current else [path.name for path in index.iterdir()]
    for name in filter(GENERATION.fullmatch, names):
        try:
            stored = json.loads((index / name / manifest.NAME).read_bytes())
            lost = origins.missing(stored["sources"], stored.get("origins", []), sources)
        except PermissionError:
            return f"{index} holds an index that this user may not read. {_REMEDY}"
        except (OSError, ValueError, KeyError, TypeError):
            continue
        if lost:
            return (
                f"{index} holds an index that does not open, and was made from other sources "
                f"({origins.some(lost)}). To replace it all the same, give --replace."
            )
    return None
