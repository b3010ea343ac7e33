"""Searches kept in the cache folder, so that each is paid for once. The index is not written to."""

import contextlib
import functools
import hashlib
import os
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import orjson
from filelock import FileLock

from compositionality import resources
from compositionality.discovery.rating import Rating
from compositionality.discovery.survey import Candidate
from compositionality.results import Idiom

VERSION = 5
"""Rises with every change to what a search finds."""
MOST_BYTES = 256 * 2**20


@dataclass(frozen=True)
class Search:
    candidates: list[Candidate]
    ratings: dict[str, Rating]
    """Those of the candidates that were scored."""


def path_for(signature: str, least: int) -> Path:
    digest = hashlib.sha256(f"{VERSION} {signature} {least}".encode()).hexdigest()
    return resources.cache_dir() / "idioms" / f"{digest[:32]}.json"


def load(path: Path) -> Search | None:
    """None where the file is missing or damaged, so that the search is made again."""
    try:
        status = path.stat()
        return _read(path, status.st_mtime_ns, status.st_size)
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None


@functools.lru_cache(1)
def _read(path: Path, _changed: int, _size: int) -> Search:
    saved = orjson.loads(path.read_bytes())
    ratings = {
        phrase: Rating(Idiom(**rating["idiom"]), rating["lin_rank"])
        for phrase, rating in saved["ratings"].items()
    }
    return Search([Candidate(**fields) for fields in saved["candidates"]], ratings)


def save(path: Path, search: Search) -> None:
    """A cache that cannot be written costs the next search its time, and nothing else."""
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            partial = Path(folder) / path.name
            partial.write_bytes(orjson.dumps(search, option=orjson.OPT_SERIALIZE_NUMPY))
            partial.replace(path)
        used = 0
        for file in sorted(path.parent.glob("*.json"), key=os.path.getmtime, reverse=True):
            used += file.stat().st_size
            if used > MOST_BYTES and file != path:
                file.unlink()
                file.with_suffix(".lock").unlink(missing_ok=True)


@contextlib.contextmanager
def sole_search(path: Path) -> Iterator[None]:
    """Wait for any other process that makes this search, such as a second worker of a service."""
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(path.with_suffix(".lock")))
        yield
