"""wiktextract's dump, line by line: from a local copy, or as it is downloaded."""

import hashlib
import io
import os
import re
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import orjson
from tqdm import tqdm

from compositionality.dictionaries.wiktionary import Record
from compositionality.dictionaries.words import LANGUAGE_CODE
from compositionality.errors import InputError
from compositionality.formats.unpacking import unpacking
from compositionality.resources.cache import announce, cache_dir, locked
from compositionality.resources.transfer import Transfer, failure

LONGEST_LINE_BYTES = 32 * 2**20

_BUFFER_BYTES = 1 << 16
# Most lines are of other languages, and need not be parsed.
_MAYBE_ENGLISH = re.compile(rb'"lang_code"\s*:\s*"%s"' % LANGUAGE_CODE.encode())
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"

Read = Callable[[int], bytes]


def local_records(path: Path, *, progress: bool = True) -> Iterator[Record]:
    """The English records of a file, which may be compressed."""
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size or None
            yield from _records(file.read, size, path.name, progress)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def remote_records(url: str, *, progress: bool = True) -> Iterator[Record]:
    """The same from a server. The cache keeps what has come, for resuming, until all is read."""
    path = cache_dir() / "downloads" / f"wiktionary-{hashlib.sha256(url.encode()).hexdigest()[:8]}"
    with locked(path):
        try:
            yield from _downloaded_records(url, path, progress)
        finally:
            # Windows deletes no file that is open, so this waits for the transfer to close.
            if path.exists() and not path.stat().st_size:
                path.unlink()


def _downloaded_records(url: str, path: Path, progress: bool) -> Iterator[Record]:
    with (
        closing(Transfer(url, path)) as transfer,
        # Unbuffered, so that nothing read ahead outlives a copy that the transfer throws away.
        path.open("rb", buffering=0) as copy,
    ):

        def read(size: int) -> bytes:
            if copy.tell() == transfer.size:
                transfer.fetch()
            return copy.read(size)

        try:
            transfer.begin()
            if progress and transfer.total and transfer.total >= 1e6:
                announce(f"Downloading Wiktionary ({transfer.total / 1e6:,.0f} MB) as it is read")
            yield from _records(read, transfer.total, "what the server sent", progress)
            transfer.forget()
        except InputError as error:
            transfer.forget()
            raise failure(url, str(error).rstrip("."), "Check the address.") from error


def is_dump(path: Path) -> bool:
    """Whether a file opens with one of wiktextract's records. A pipe is left unread."""
    with suppress(OSError, InputError, ValueError):
        if path.is_file():
            with path.open("rb") as file, unpacking(file, path.name) as plain:
                first = _parsed(plain.readline(LONGEST_LINE_BYTES))
            return {"word", "lang_code", "senses"} <= first.keys()
    return False


def _records(read: Read, size: int | None, name: str, progress: bool) -> Iterator[Record]:
    found = False
    with _counted(read, size, progress) as file, unpacking(file, name) as plain:
        for number, line in enumerate(iter(lambda: plain.readline(LONGEST_LINE_BYTES), b""), 1):
            # A line without its end is the last or far too long, and may show a cut.
            if _MAYBE_ENGLISH.search(line) or (not line.endswith(b"\n") and line.strip()):
                try:
                    record = _parsed(line)
                except ValueError:
                    raise InputError(
                        f"{name}, line {number:,}: this is no whole JSON object, so the file is "
                        "cut short or is not wiktextract's JSON Lines. Copy or fetch it again."
                    ) from None
                if record.get("lang_code") == LANGUAGE_CODE and isinstance(record.get("word"), str):
                    found = True
                    yield record
    if not found:
        raise InputError(f"{name} holds no English entries as wiktextract writes them, one a line.")


def _parsed(line: bytes) -> Record:
    record = orjson.loads(line.removeprefix(_BYTE_ORDER_MARK))
    if not isinstance(record, dict):
        raise ValueError("not an object")
    return record


class _Reader(io.RawIOBase):
    def __init__(self, read: Read, on_read: Callable[[int], object]) -> None:
        self._read, self._on_read = read, on_read

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._read(len(buffer))
        buffer[: len(data)] = data
        self._on_read(len(data))
        return len(data)


@contextmanager
def _counted(read: Read, size: int | None, progress: bool) -> Iterator[io.BufferedReader]:
    """A file whose reading moves a bar, if stderr is a terminal."""
    hidden = None if progress else True
    with tqdm(total=size, unit="B", unit_scale=True, leave=False, disable=hidden) as bar:
        yield io.BufferedReader(_Reader(read, bar.update), _BUFFER_BYTES)
