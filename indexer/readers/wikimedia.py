"""Wikipedia by name. A dump is fetched as it is read, so a build that stops early fetches little.

What has been fetched stays in the cache, and a later build goes on from there.
"""

import hashlib
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from compositionality.resources.cache import announce, cache_dir, locked
from compositionality.resources.transfer import ATTEMPTS, Transfer, failure
from indexer.readers.compression import Budget, compression_of
from indexer.readers.faults import UnreadableError
from indexer.readers.streams import Stream, stream_of

DUMPS = ("simplewiki", "enwiki")
MIRROR = "https://dumps.wikimedia.org"
TIMEOUT_SECONDS = 60.0


def locate(name: str) -> tuple[str, Path]:
    """A dump's address, and its file in the cache, which is empty at first."""
    mirror = os.environ.get("COMPOSITIONALITY_WIKIPEDIA_URL") or MIRROR
    url = f"{mirror.rstrip('/')}/{name}/latest/{name}-latest-pages-articles.xml.bz2"
    digest = hashlib.sha256(url.encode(errors="replace")).hexdigest()[:8]
    path = cache_dir() / "wikipedia" / f"{name}-{digest}.xml.bz2"
    if not path.exists():
        with locked(path):
            path.touch()
    return url, path


@contextmanager
def open_dump(url: str, path: Path, budget: Budget) -> Iterator[Stream]:
    """The dump's bytes: first those in the cache, then the rest from the server."""
    with (
        locked(path),
        closing(Transfer(url, path, timeout=TIMEOUT_SECONDS, attempts=ATTEMPTS)) as transfer,
        # Unbuffered, so that nothing read ahead outlives a copy that the transfer throws away.
        path.open("rb", buffering=0) as copy,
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
            return data

        try:
            stream = stream_of(read)
            if not compression_of(stream.head):
                transfer.forget()
                raise failure(url, "what the server sent is no dump", "Check the address.")
            yield stream
        except UnreadableError:
            transfer.forget()
            raise
