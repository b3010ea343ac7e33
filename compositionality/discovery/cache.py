"""Searches kept in the cache folder, so that each is paid for once. The index is not written to."""

import contextlib
import functools
import hashlib
import logging
import os
import threading
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import orjson
from cachetools import LRUCache
from filelock import FileLock

from compositionality import atomic, resources
from compositionality.discovery import weights
from compositionality.discovery.candidate import Prospect
from compositionality.results import Example, Idiom

VERSION = 8
"""Rises with every change to the code that changes what a search finds."""
MOST_BYTES = 256 * 2**20

_UNSAVED = (
    "The search cannot be saved in %s (%s), so the next start repeats it. "
    "Set COMPOSITIONALITY_CACHE to a folder that you can write to."
)

_log = logging.getLogger(__name__)
_unsaved: LRUCache[Path, "SavedSearch"] = LRUCache(4)
_unsaved_lock = threading.Lock()


@dataclass(frozen=True)
class SavedSearch:
    """The candidates, and by phrase whatever some request has needed to know of them."""

    candidates: list[Prospect]
    estimates: dict[str, float] = field(default_factory=dict)
    """The score without the model of uses."""
    lin_ranks: dict[str, list[float] | None] = field(default_factory=dict)
    """Sorts by Lin's rule. None where the rule finds the phrase compositional, or no triple."""
    rows: dict[str, Idiom | None] = field(default_factory=dict)
    """None for a phrase that got no score."""


def path_for(fingerprint: str, signature: str, least: int) -> Path:
    digest = hashlib.sha256(f"{VERSION} {weights.NAME} {signature} {least}".encode()).hexdigest()
    return _folder() / f"{fingerprint[:12]}-{digest[:32]}.json"


def forget(fingerprint: str) -> None:
    """Delete an index's searches, and those whose names do not tell their index."""
    for file in _folder().glob("*.json"):
        if file.name.startswith(f"{fingerprint[:12]}-") or "-" not in file.name:
            with contextlib.suppress(OSError):
                file.unlink()
    with _unsaved_lock:
        _unsaved.clear()


def _folder() -> Path:
    return resources.cache_dir() / "idioms"


def load(path: Path) -> SavedSearch | None:
    """None where the file is missing or damaged, so that the search is made again."""
    if search := unsaved().get(path):
        return search
    try:
        status = path.stat()
        return _read(path, status.st_mtime_ns, status.st_size)
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None


@functools.lru_cache(2)
def _read(path: Path, _changed: int, _size: int) -> SavedSearch:
    saved = orjson.loads(path.read_bytes())
    rows = {
        phrase: row and Idiom(**row | {"example": row["example"] and Example(**row["example"])})
        for phrase, row in saved["rows"].items()
    }
    candidates = [Prospect(**fields) for fields in saved["candidates"]]
    return SavedSearch(candidates, dict(saved["estimates"]), dict(saved["lin_ranks"]), rows)


def save(path: Path, search: SavedSearch) -> None:
    """Where the folder cannot be written, the search lasts as long as this process."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # A search quotes its corpus.
        with atomic.replacing(path, private=True) as partial:
            partial.write_bytes(orjson.dumps(search, option=orjson.OPT_SERIALIZE_NUMPY))
    except OSError as error:
        if path not in unsaved():
            _log.warning(_UNSAVED, path.parent, error.strerror)
        adopt({path: search})
        return
    with _unsaved_lock:
        _unsaved.pop(path, None)
    with contextlib.suppress(OSError):
        used = 0
        for file in sorted(path.parent.glob("*.json"), key=os.path.getmtime, reverse=True):
            used += file.stat().st_size
            file.chmod(atomic.PRIVATE)
            if used > MOST_BYTES and file != path:
                file.unlink()
                file.with_suffix(".lock").unlink(missing_ok=True)


def unsaved() -> dict[Path, SavedSearch]:
    """The searches that this process holds only in memory."""
    with _unsaved_lock:
        return dict(_unsaved)


def adopt(searches: Mapping[Path, SavedSearch]) -> None:
    """Take over searches that could not be saved, such as those of a child process."""
    with _unsaved_lock:
        _unsaved.update(searches)


@contextlib.contextmanager
def sole_search(path: Path) -> Iterator[None]:
    """Wait for any other process that makes this search, such as a second worker of a service."""
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(path.with_suffix(".lock")))
        yield
