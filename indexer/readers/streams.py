"""Byte streams whose first bytes can be looked at before they are read."""

import codecs
import io
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, Any, cast

from compositionality.formats.decoding import LEGACY, NARROW, WIDE, declared_codec, detect
from indexer.readers.faults import UnreadableError

HEAD_BYTES = 1 << 16
CHUNK_BYTES = 1 << 18

_XML_DECLARATION = re.compile(rb"""\s*<\?xml[^<>]*?encoding\s*=\s*["']([-\w]+)""")
_PAGE = re.compile(rb"(?i)(?:\s|<[?!][^<>]*>)*+<(?:html|head|meta|title)\b")
_META = re.compile(rb"""(?i)<meta[^<>]*?charset\s*=\s*["']?([-\w]+)""")
# Bytes that may be a part of a character. A text can be cut after any other.
_IN_CHARACTER = bytes(range(0x3A, 0x100))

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
        self._given = 0

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._given

    def readinto(self, buffer: Any) -> int:
        if not self._ahead:
            self._ahead = memoryview(self._read(CHUNK_BYTES))
        size = min(len(buffer), len(self._ahead))
        buffer[:size] = self._ahead[:size]
        self._ahead = self._ahead[size:]
        self._given += size
        return size


def stream_of(read: Read) -> Stream:
    """A stream over a function that returns about as many bytes as asked, and none at the end."""
    ahead = b""
    while len(ahead) < HEAD_BYTES and (more := read(HEAD_BYTES - len(ahead))):
        ahead += more
    return Stream(ahead[:HEAD_BYTES], io.BufferedReader(_Replay(ahead, read), CHUNK_BYTES))


def head_text(head: bytes, codec: str) -> str:
    """A file's first bytes as text, with every line end as a newline."""
    text = head.decode(codec, "replace").removeprefix("\ufeff")
    return re.sub(r"\r{1,2}\n|\r", "\n", text) if "\r" in text else text


def as_utf8(stream: Stream, codec: str, is_named: bool, on_guess: Callable[[], None]) -> Stream:
    """Recode a text so that every reader sees UTF-8 with no byte order mark, in lines."""
    if is_named or codec in WIDE:
        stream = stream_of(_recoder(stream.file, codec))
    elif (declared := declared_codec(declared_encoding(stream.head))) and not _is_resaved(stream):
        stream = stream_of(_recoder(stream.file, declared, "replace"))
    else:
        blocks = _narrow_blocks(stream.file, on_guess)
        stream = stream_of(lambda _: next(blocks, b""))
    if stream.head.startswith(codecs.BOM_UTF8):
        stream.file.read(len(codecs.BOM_UTF8))
        stream = stream_of(stream.file.read)
    if b"\r" in stream.head[:-1] and b"\n" not in stream.head:
        file = stream.file
        stream = stream_of(lambda size: file.read(size).replace(b"\r", b"\n"))
    return stream


def _is_resaved(stream: Stream) -> bool:
    """An editor that saves a page as UTF-8 leaves its old declaration standing."""
    return not stream.head.isascii() and "\ufffd" not in stream.head.decode(errors="replace")[:-1]


def declared_encoding(head: bytes) -> str | None:
    """The encoding that a page of HTML or XML claims. One within a file speaks only for itself."""
    found = _XML_DECLARATION.match(head) or (_PAGE.match(head) and _META.search(head))
    return found[1].decode() if found else None


def _narrow_blocks(file: IO[bytes], on_guess: Callable[[], None]) -> Iterator[bytes]:
    """Each block is told apart, as the first byte beyond ASCII may come after gigabytes."""
    rest, chunks = b"", _full_chunks(cast(io.BufferedReader, file))
    while data := rest + (more := next(chunks, b"")):
        block = data.rstrip(_IN_CHARACTER) if more and len(rest) < CHUNK_BYTES else data
        rest = data[len(block) :]
        if not block:
            continue
        codec = detect(block, among=NARROW)
        if codec == LEGACY:
            on_guess()
        yield block.decode(codec, "replace").encode()


def _full_chunks(file: io.BufferedReader) -> Iterator[bytes]:
    """Unpacking gives a few kB at a time, and chardet takes a millisecond however few they are."""
    held = bytearray()
    try:
        # `read` would throw away what it had got before it met damage.
        while more := file.read1(CHUNK_BYTES - len(held)):
            held += more
            if len(held) == CHUNK_BYTES:
                yield bytes(held)
                held.clear()
    except UnreadableError:
        if held:
            yield bytes(held)
        raise
    if held:
        yield bytes(held)


def _recoder(file: IO[bytes], codec: str, errors: str = "strict") -> Read:
    decoder = codecs.getincrementaldecoder(codec)(errors)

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
