"""An index folder: a lock, immutable generations, and `CURRENT`, which names the one in use."""

import errno
import os
import re
import secrets
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from filelock import BaseFileLock, FileLock, Timeout

from compositionality.errors import BadIndexError, BuildError
from compositionality.store.manifest import NAME as MANIFEST
from compositionality.store.manifest import build_command, refusal

_T = TypeVar("_T")

CURRENT = "CURRENT"
LOCK = "compositionality.lock"
WORK = ".unfinished-build"
_GENERATION = re.compile(r"generation-[0-9a-f]{12}")
_HARMLESS_NAMES = {"lost+found", ".DS_Store"}
_POLL_SECONDS = 0.1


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
        except Exception as error:
            if current_name(index) != name:
                continue
            if isinstance(error, FileNotFoundError) and name in str(error.filename):
                raise refusal(index, f"lacks {Path(error.filename).name}") from error
            raise


def _no_index(index: Path) -> BadIndexError:
    command = build_command(index)
    if not index.exists():
        return BadIndexError(f"There is no index at {index}. Build one: {command}")
    if not all(os.access(path, os.R_OK) for path in (index, *index.glob(CURRENT))):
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
    """A build removes nothing but its own names, so a user's notes may lie in an index."""
    if not index.exists() or current_name(index):
        return True
    if not index.is_dir():
        return False
    names = set(os.listdir(index)) - _HARMLESS_NAMES
    if any((index / name / MANIFEST).is_file() for name in filter(_GENERATION.fullmatch, names)):
        return True
    # Other programs have a file named CURRENT too, so that name proves nothing.
    others = {name for name in names - {LOCK, WORK} if not _GENERATION.fullmatch(name)}
    return others <= ({CURRENT} if LOCK in names else set())


@contextmanager
def locked_for_build(index: Path, on_wait: Callable[[], None]) -> Iterator[Path]:
    """Hold the folder's lock, and yield its work folder, which may hold earlier shards."""
    if not _is_replaceable(index):
        raise BuildError(
            f"{index} is not an index, and is left untouched. Name a new or an empty folder."
        )
    created = not index.exists()
    lock = FileLock(index / LOCK)
    if not _try_lock(lock, index):
        on_wait()
        while not _try_lock(lock, index):
            time.sleep(_POLL_SECONDS)
    try:
        (index / WORK).mkdir(parents=True, exist_ok=True)
        if current := current_name(index):
            _remove_generations(index, but=current)
        yield index / WORK
    finally:
        # A first build that leaves nothing to resume leaves the folder as it found it.
        with suppress(OSError):
            if set(os.listdir(index)) - _HARMLESS_NAMES <= {LOCK}:
                (index / LOCK).unlink(missing_ok=True)
                if created:
                    index.rmdir()
        lock.release()


def _try_lock(lock: BaseFileLock, index: Path) -> bool:
    """A rival whose first build fails removes the folder, so each attempt makes it again."""
    index.mkdir(parents=True, exist_ok=True)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        return False
    except FileNotFoundError:
        if index.exists():
            raise
        return False
    return True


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
    _remove_generations(index, but=name)
    shutil.rmtree(index / WORK, ignore_errors=True)


def _remove_generations(index: Path, but: str) -> None:
    """A process that has one open keeps its files until it closes them."""
    for entry in index.iterdir():
        if _GENERATION.fullmatch(entry.name) and entry.name != but:
            shutil.rmtree(entry, ignore_errors=True)


def _flush(path: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        except OSError as error:
            if error.errno != errno.EINVAL:  # Some network file systems cannot flush a folder.
                raise
        finally:
            os.close(descriptor)
