"""Wikipedia by name. A dump is fetched as it is read, so a build that stops early fetches little.

What has been fetched stays in the cache, and a later build goes on from there.
"""

import hashlib
import os
import re
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http import HTTPStatus
from pathlib import Path
from typing import IO, TYPE_CHECKING

from compositionality.errors import ResourceError
from compositionality.resources.cache import announce, cache_dir, locked
from compositionality.resources.transfer import _failure, _request, _TransientError
from indexer.readers.compression import Budget, compression_of
from indexer.readers.faults import UnreadableError
from indexer.readers.streams import Stream, stream_of

if TYPE_CHECKING:
    import requests

DUMPS = ("simplewiki", "enwiki")
MIRROR = "https://dumps.wikimedia.org"
TIMEOUT_SECONDS = 60.0
ATTEMPTS = 4
"""How many times in a row a transfer may bring nothing new."""

_PIECE_BYTES = 1 << 14  # A piece that a broken connection leaves unfinished is lost.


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
    with locked(path), path.open("a+b") as copy, closing(_Transfer(url, copy, path)) as transfer:
        transfer.begin()
        copy.seek(0)

        def read(size: int) -> bytes:
            data = copy.read(size) or transfer.fetch()
            budget.size = copy.tell()
            return data

        try:
            stream = stream_of(read)
            if not compression_of(stream.head):
                transfer.forget()
                raise _failure(url, "what the server sent is no dump", "Check the address.")
            yield stream
        except UnreadableError:
            transfer.forget()
            raise


class _Transfer:
    """Appends to the copy of one remote file. A note beside it holds that file's version."""

    def __init__(self, url: str, copy: IO[bytes], path: Path) -> None:
        self._url, self._copy = url, copy
        self._note = path.with_name(f"{path.name}.version")
        noted = self._note.read_text("latin-1") if self._note.exists() else ""
        total, _, self._version = noted.partition(" ")
        self._total = int(total) if total.isdecimal() else None
        self._response: requests.Response | None = None
        self._pieces: Iterator[bytes] = iter(())
        self._serving = False

    def begin(self) -> None:
        """Ask the server now, while the copy of an older dump can still be thrown away."""
        if self._size() != self._total:
            try:
                self._connect()
            except _TransientError:
                pass
            except ResourceError:
                if not self._size():
                    raise
                # What is in the cache may be enough for this build.
        self._serving = True

    def fetch(self) -> bytes:
        """The next piece, which is also added to the copy; nothing at the end."""
        import requests

        for attempt in range(ATTEMPTS + 1):
            if self._size() == self._total:
                return b""
            time.sleep(0.25 * max(attempt - 1, 0) ** 2)
            try:
                if self._response is None:
                    self._connect()
                if piece := next(self._pieces, b""):
                    self._copy.write(piece)
                    self._copy.flush()
                    return piece
                if self._total is None:
                    return b""
            except (_TransientError, requests.RequestException):
                pass
            self.close()
        raise _failure(
            self._url, "the transfer broke off or timed out", "Run the command again to resume."
        )

    def forget(self) -> None:
        self._copy.truncate(0)
        self._note.unlink(missing_ok=True)

    def close(self) -> None:
        if self._response is not None:
            self._response.close()
        self._response = None

    def _size(self) -> int:
        return os.fstat(self._copy.fileno()).st_size

    def _connect(self) -> None:
        offset = self._size()
        wanted = {"Range": f"bytes={offset}-"} if offset else {}
        response = self._response = _request(self._url, wanted, TIMEOUT_SECONDS)
        headers = response.headers
        span = re.fullmatch(r"bytes (\d+)-\d+/(\d+)", headers.get("Content-Range", ""))
        start, length = span.groups() if span else ("0", headers.get("Content-Length", ""))
        total = int(length) if length.isdecimal() else None
        version = headers.get("Last-Modified") or headers.get("ETag", "")
        refused = response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE
        if offset and (refused or (total, version) != (self._total, self._version)):
            self.close()
            self.forget()
            if self._serving:
                raise _failure(self._url, "a new dump has replaced it", "Run the command again.")
            return self._connect()
        if int(start) > offset:
            raise _failure(self._url, "the server sent another part", "Use another mirror.")
        if not self._serving:
            size = f" ({total / 1e6:,.0f} MB in all)" if total else ""
            announce(f"Downloading {self._url.rpartition('/')[2]}{size} as it is read")
        self._total, self._version = total, version
        self._note.write_text(f"{total} {version}", "latin-1")
        self._pieces = _after(response.iter_content(_PIECE_BYTES), offset - int(start))
        return None


def _after(pieces: Iterator[bytes], known: int) -> Iterator[bytes]:
    """A server that cannot resume sends again what is already known."""
    for piece in pieces:
        if known < len(piece):
            yield piece[known:]
        known = max(known - len(piece), 0)
