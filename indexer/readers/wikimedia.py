"""Wikipedia by name. A dump is fetched as it is read, so a build that stops early fetches little.

What has been fetched stays in the cache, and a later build goes on from there.
"""

import hashlib
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from compositionality.errors import ResourceError
from compositionality.formats.unpacking import compression_of
from compositionality.resources.cache import announce, cache_dir, locked
from compositionality.resources.transfer import ATTEMPTS, AbsentError, Transfer, failure
from indexer.readers.compression import Budget
from indexer.readers.faults import PackingError
from indexer.readers.streams import Stream, stream_of

DUMPS = ("simplewiki", "enwiki")
MIRROR = "https://dumps.wikimedia.org"
TIMEOUT_SECONDS = 60.0

_SUMS = "SHA256SUMS"
"""It lists a month's shards, and is written when the last of them is."""
_SHARD = re.compile(r"^([0-9a-fA-F]{64}) +\*?(?:\S*/)?(\w[-\w.]*\.xml\S*\.bz2)\s*$", re.MULTILINE)
_MONTH = re.compile(r"(\d{4}-\d\d-\d\d)/")
_MONTHS_TRIED = 6
_LARGEST_LISTING = 1 << 20


@dataclass(frozen=True)
class Remote:
    """One file of a dump."""

    url: str
    path: Path
    """Its copy in the cache, which may be missing or unfinished."""
    sha256: str | None = None


def locate(name: str) -> list[Remote]:
    """A dump's files: of a whole dump in the cache, or else of the newest finished month.

    A mirror without monthly dumps is asked for the single file of the older layout.
    """
    mirror = (os.environ.get("COMPOSITIONALITY_WIKIPEDIA_URL") or MIRROR).rstrip("/")
    months = f"{mirror}/other/mediawiki_content_current/{name}/"
    folder = _cached(name, months)
    url = f"{mirror}/{name}/latest/{name}-latest-pages-articles.xml.bz2"
    single = [Remote(url, _cached(name, url).with_suffix(".xml.bz2"))]
    known = [
        _shards(months, sums.parent, sums.read_text("latin-1"))
        for sums in sorted(folder.glob(f"*/{_SUMS}"), reverse=True)
    ]
    begun = [dump for dump in (*known, single) if dump and dump[0].path.exists()]
    if whole := next((dump for dump in begun if all(map(_is_whole, dump))), None):
        return whole
    try:
        return _newest_month(months, folder) or single
    except ResourceError:
        if not begun:
            raise
        return begun[0]  # What is there may be all that the build needs.


def _cached(name: str, url: str) -> Path:
    digest = hashlib.sha256(url.encode(errors="replace")).hexdigest()[:8]
    return cache_dir() / "wikipedia" / f"{name}-{digest}"


def _is_whole(remote: Remote) -> bool:
    if not remote.path.exists():
        return False
    with closing(_transfer(remote.url, remote.path)) as transfer:
        return transfer.size == transfer.total


def _transfer(url: str, path: Path) -> Transfer:
    return Transfer(url, path, timeout=TIMEOUT_SECONDS, attempts=ATTEMPTS)


def _newest_month(months: str, folder: Path) -> list[Remote]:
    listed = sorted(set(_MONTH.findall(_small_text(months))), reverse=True)
    for month in listed[:_MONTHS_TRIED] or _recent_months():
        sums = _small_text(f"{months}{month}/xml/bzip2/{_SUMS}")
        if shards := _shards(months, folder / month, sums):
            with locked(folder / month / _SUMS):
                (folder / month / _SUMS).write_text(sums, "latin-1")
            return shards
    return []


def _recent_months() -> list[str]:
    """For a mirror that lists no folders."""
    today = datetime.now(UTC)
    now = 12 * today.year + today.month - 1
    return [f"{n // 12}-{n % 12 + 1:02}-01" for n in range(now, now - _MONTHS_TRIED, -1)]


def _small_text(url: str) -> str:
    """A listing, or nothing if the server has none."""
    with tempfile.TemporaryDirectory() as scratch, suppress(AbsentError):
        path = Path(scratch, "listing")
        with closing(_transfer(url, path)) as transfer:
            transfer.begin()
            while transfer.size < _LARGEST_LISTING and transfer.fetch():
                pass
        return path.read_text("latin-1")
    return ""


def _shards(months: str, folder: Path, sums: str) -> list[Remote]:
    """In the order of their pages' numbers, which their names hold."""
    checksums = {file: checksum.lower() for checksum, file in _SHARD.findall(sums)}
    files = sorted(checksums, key=lambda file: re.sub(r"\d+", lambda n: n[0].zfill(12), file))
    url = f"{months}{folder.name}/xml/bzip2/"
    return [Remote(url + file, folder / file, checksums[file]) for file in files]


@contextmanager
def open_dump(remote: Remote, budget: Budget) -> Iterator[Stream]:
    """The file's bytes: first those in the cache, then the rest from the server."""
    url, digest = remote.url, hashlib.sha256()
    with (
        locked(remote.path),
        closing(_transfer(url, remote.path)) as transfer,
        # Unbuffered, so that nothing read ahead outlives a copy that the transfer throws away.
        remote.path.open("rb", buffering=0) as copy,
    ):
        transfer.begin()
        if transfer.size != transfer.total:
            size = f" ({transfer.total / 1e6:,.0f} MB in all)" if transfer.total else ""
            announce(f"Downloading {url.rpartition('/')[2]}{size} as it is read")

        def read(size: int) -> bytes:
            if copy.tell() == transfer.size:
                transfer.fetch()
            data = copy.read(size)
            budget.size = copy.tell()
            digest.update(data)
            if not data and remote.sha256 not in (None, digest.hexdigest()):
                transfer.forget()
                raise failure(url, "its checksum is wrong", "Run the command again.")
            return data

        try:
            stream = stream_of(read)
            if not compression_of(stream.head):
                transfer.forget()
                raise failure(url, "what the server sent is no dump", "Check the address.")
            yield stream
        # A fault in a page is the dump's own, and fetching it again would not mend it.
        except PackingError:
            transfer.forget()
            raise
