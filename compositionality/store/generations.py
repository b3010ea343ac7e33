"""An index folder: a lock, immutable generations, and `CURRENT`, which names the one in use."""

import os
import re
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout

from compositionality.errors import BadIndexError, BuildError
from compositionality.store.manifest import refusal

_T = TypeVar("_T")

CURRENT = "CURRENT"
LOCK = "compositionality.lock"
WORK = ".unfinished-build"
_GENERATION = re.compile(r"generation-[0-9a-f]{12}")
_OWN_NAMES = {CURRENT, LOCK, WORK}
_HARMLESS_NAMES = {"lost+found", ".DS_Store"}


def current_name(index: Path) -> str | None:
    """The published generation's name, if there is one."""
    try:
        name = (index / CURRENT).read_text("latin-1").strip()
    except OSError:
        return None
    return name if _GENERATION.fullmatch(name) else None


def open_current(index: Path, opener: Callable[[Path], _T]) -> _T:
    """Apply `opener` to the published generation, and again if a build replaces it meanwhile."""
    while True:
        name = current_name(index)
        if name is None:
            raise _no_index(index)
        try:
            return opener(index / name)
        except Exception:
            if current_name(index) == name:
                raise


def _no_index(index: Path) -> BadIndexError:
    command = f"compositionality index SOURCE... --index {index}"
    if not index.exists():
        return BadIndexError(f"There is no index at {index}. Build one: {command}")
    if not os.access(index, os.R_OK):
        return BadIndexError(f"{index} may not be read. Give this user read access to it.")
    if any(index.glob("segments_*")):
        return BadIndexError(
            f"{index} is a plain Lucene or pyserini index, which lacks the token arrays. Build "
            "one from the same corpus in a new folder: compositionality index SOURCE... --index DIR"
        )
    if (index / WORK).exists():
        return BadIndexError(
            f"The build of {index} has not finished. Wait, or resume it: {command}"
        )
    if any(index.glob("generation-*")):
        return refusal(index, f"is damaged: its file {CURRENT} is missing or unreadable")
    return BadIndexError(
        f"{index} is not an index. Name an index's folder, or build one in a new folder: "
        "compositionality index SOURCE... --index DIR"
    )


def _is_replaceable(index: Path) -> bool:
    if not index.exists() or current_name(index):
        return True
    return index.is_dir() and all(
        name in _OWN_NAMES | _HARMLESS_NAMES or _GENERATION.fullmatch(name)
        for name in os.listdir(index)
    )


@contextmanager
def locked_for_build(index: Path, on_wait: Callable[[], None]) -> Iterator[Path]:
    """Hold the folder's lock, and yield its work folder, which may hold earlier shards."""
    if not _is_replaceable(index):
        raise BuildError(
            f"{index} is not an index, and is left untouched. Name a new or an empty folder."
        )
    created = not index.exists()
    lock = FileLock(index / LOCK)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        on_wait()
        lock.acquire()
    try:
        (index / WORK).mkdir(parents=True, exist_ok=True)
        yield index / WORK
    finally:
        if created and set(os.listdir(index)) <= {LOCK}:
            shutil.rmtree(index, ignore_errors=True)
        lock.release()


def publish(index: Path, finished: Path) -> None:
    """Make a finished generation the current one, then remove all that is no longer needed."""
    name = f"generation-{secrets.token_hex(6)}"
    pointer = index / WORK / CURRENT
    pointer.write_text(f"{name}\n", "ascii")
    for path in (*finished.rglob("*"), finished, pointer):
        _flush(path)
    finished.rename(index / name)
    _flush(index)
    pointer.replace(index / CURRENT)
    _flush(index)
    # A process that has an old generation open keeps its files until it closes them.
    for entry in index.iterdir():
        if entry.name == WORK or (_GENERATION.fullmatch(entry.name) and entry.name != name):
            shutil.rmtree(entry, ignore_errors=True)


def _flush(path: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
