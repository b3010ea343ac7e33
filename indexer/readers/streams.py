"""Byte streams whose first bytes can be looked at before they are read."""

import codecs
import io
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, Any

from compositionality.formats.decoding import detect
from indexer.readers.faults import UnreadableError

HEAD_BYTES = 1 << 16
CHUNK_BYTES = 1 << 18

Read = Callable[[int], bytes]


@dataclass(frozen=True)
class Stream:
    """A file at its start, and a copy of its first `HEAD_BYTES`."""

    head: bytes
    file: IO[bytes]

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """The file itself, or a temporary copy if it can only be read forwards."""
        if self.file.seekable():
            yield self.file
            return
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(self.file, copy)
            copy.seek(0)
            yield copy


class _Replay(io.RawIOBase):
    """Gives the bytes that were read ahead, then the rest."""

    def __init__(self, ahead: bytes, read: Read) -> None:
        self._ahead = memoryview(ahead)
        self._read = read

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._ahead:
            self._ahead = memoryview(self._read(CHUNK_BYTES))
        size = min(len(buffer), len(self._ahead))
        buffer[:size] = self._ahead[:size]
        self._ahead = self._ahead[size:]
        return size


def stream_of(read: Read) -> Stream:
    """A stream over a function that returns about as many bytes as asked, and none at the end."""
    ahead = b""
    while len(ahead) < HEAD_BYTES and (more := read(HEAD_BYTES - len(ahead))):
        ahead += more
    return Stream(ahead[:HEAD_BYTES], io.BufferedReader(_Replay(ahead, read), CHUNK_BYTES))


def as_utf8(stream: Stream, encoding: str | None) -> Stream:
    """Recode a text so that every reader sees UTF-8 with no byte order mark, in lines.

    Bytes that are no UTF-8 pass unchanged unless `encoding` is given: readers decode them by
    fallback, which spares the usual file a pass.
    """
    codec = detect(stream.head, encoding)
    if encoding is not None or codec != "utf-8":
        stream = stream_of(_recoder(stream.file, codec))
    if stream.head.startswith(codecs.BOM_UTF8):
        stream.file.read(len(codecs.BOM_UTF8))
        stream = stream_of(stream.file.read)
    if b"\r" in stream.head[:-1] and b"\n" not in stream.head:
        file = stream.file
        stream = stream_of(lambda size: file.read(size).replace(b"\r", b"\n"))
    return stream


def _recoder(file: IO[bytes], codec: str) -> Read:
    decoder = codecs.getincrementaldecoder(codec)()

    def read(size: int) -> bytes:
        try:
            while data := file.read(size):
                if text := decoder.decode(data):
                    return text.encode()
            return decoder.decode(b"", True).encode()
        except UnicodeError:
            raise UnreadableError(
                f"the file is cut short or is not {codec}. Name its encoding with --encoding"
            ) from None

    return read
