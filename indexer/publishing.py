"""A build's hold on the index folder: its lock, and the switch to a finished generation."""

import errno
import json
import os
import secrets
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from compositionality.errors import BuildError
from compositionality.store import manifest
from compositionality.store.generations import CURRENT, GENERATION, LOCK, WORK, current_name
from compositionality.store.manifest import NAME as MANIFEST

_HARMLESS_NAMES = {"lost+found", ".DS_Store"}
_POLL_SECONDS = 0.1


def _is_replaceable(index: Path) -> bool:
    """A build removes nothing but its own names, so a user's notes may lie in an index."""
    if not index.exists() or current_name(index):
        return True
    if not index.is_dir():
        return False
    names = set(os.listdir(index)) - _HARMLESS_NAMES
    if any((index / name / MANIFEST).is_file() for name in filter(GENERATION.fullmatch, names)):
        return True
    # Other programs have a file named CURRENT too, so that name proves nothing.
    others = {name for name in names - {LOCK, WORK} if not GENERATION.fullmatch(name)}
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


def write_manifest(generation: Path, info: manifest.IndexInfo, origins: Sequence[str] = ()) -> None:
    def described(path: Path) -> tuple[str, dict[str, int]]:
        return path.relative_to(generation).as_posix(), {
            "bytes": path.stat().st_size,
            "probe": manifest.checksum(path, whole=False),
            "crc32": manifest.checksum(path, whole=True),
        }

    with ThreadPoolExecutor() as pool:
        files = dict(pool.map(described, filter(Path.is_file, sorted(generation.rglob("*")))))
    fields = asdict(info) | {"files": files, "origins": list(origins)}
    (generation / MANIFEST).write_text(
        json.dumps(fields | {"crc32": manifest.seal(fields)}, indent=1), "ascii"
    )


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
        if GENERATION.fullmatch(entry.name) and entry.name != but:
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
