"""The cache folder, and how something appears in it whole or not at all."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO

import platformdirs

from compositionality import atomic
from compositionality.errors import ResourceError

OFF = "off"
"""The value of a variable that does without a source or a model."""


@dataclass(frozen=True)
class Status:
    """Whether a resource can be used without a download."""

    name: str
    ready: bool
    detail: str
    """Where it is if ready, and otherwise why not and what mends that."""
    broken: bool = False
    """Not ready, and first use will not fetch it either: a setting must change."""


def cache_dir() -> Path:
    """COMPOSITIONALITY_CACHE, else the user's cache folder. It may not exist yet."""
    chosen = os.environ.get("COMPOSITIONALITY_CACHE")
    cache = chosen or platformdirs.user_cache_path("compositionality", appauthor=False)
    return Path(cache).expanduser().resolve()


def starter_index_dir() -> Path:
    """Where the index of the starter corpus is kept, whether or not it has been built."""
    return cache_dir() / "starter-index"


def announce(message: str) -> None:
    """Explain a wait on stderr, since stdout is for results."""
    print(message, file=sys.stderr, flush=True)


@contextmanager
def locked(target: Path) -> Iterator[None]:
    """Hold the sole right to make `target`, and report a failure to write as a ResourceError."""
    import filelock

    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(target.with_name(f".{target.name}.lock"))
        try:
            lock.acquire(timeout=1)
        except filelock.Timeout:
            announce(f"Waiting for another process that is fetching {target.name}")
            lock.acquire()
        try:
            yield
        finally:
            lock.release()
    except OSError as error:
        raise ResourceError(
            f"Cannot write to {target.parent} ({error.strerror or error}). Free some space, or "
            "set COMPOSITIONALITY_CACHE to a folder that you can write to."
        ) from error


@contextmanager
def scratch(target: Path) -> Iterator[Path]:
    """An empty folder beside `target`, whose lock the caller holds."""
    atomic.remove_leftovers(target)
    with atomic.scratch_path(target) as folder:
        folder.mkdir(parents=True)
        yield folder


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """An empty folder that replaces `target` if the block ends without an exception."""
    atomic.remove_leftovers(target)
    with atomic.replacing(target) as folder:
        folder.mkdir(parents=True)
        yield folder
        # Whatever the umask: NLTK refuses data that the group may write.
        for path in (folder, *folder.rglob("*")):
            path.chmod(0o755 if path.is_dir() else 0o644)
        shutil.rmtree(target, ignore_errors=True)


def save(source: IO[bytes], folder: Path, name: str) -> None:
    """Write an archive's member below `folder`, as a plain file."""
    relative = PurePosixPath(name)
    if relative.is_absolute() or ".." in relative.parts:
        raise ResourceError(f"An archive holds the unsafe path {name!r}. Use another source.")
    path = folder / relative
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as copy:
        shutil.copyfileobj(source, copy)
