"""A compressed file as its plain bytes: the one unpacker, for tables, corpora and downloads."""

import bz2
import gzip
import io
import lzma
import shutil
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import IO, Any, cast

from compositionality.errors import InputError
from compositionality.formats import not_text

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MAX_BYTES = 256 * 2**20

Spend = Callable[[int], None]
"""Hears of bytes that are unpacked before anyone reads them, and raises to stop that."""

_PIECE_BYTES = 1 << 16
_SPOOLED_BYTES = 16 * 2**20
# `zstd --long=31` is usual for large text dumps, and the library's default refuses it.
_ZSTD_LIMITS: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 31}


@dataclass(frozen=True)
class Compression:
    name: str
    kind: not_text.Kind
    open: Callable[[IO[bytes], Spend], AbstractContextManager[Any]]
    """A file of the plain bytes. Damage raises the library's own error, and a cut EOFError."""


class _Streams(io.RawIOBase):
    """Joined streams as one. The libraries' own files take a damaged later stream for padding."""

    def __init__(self, file: IO[bytes], decompressor: Callable[[], Any]) -> None:
        self._file, self._new, self._stream = file, decompressor, decompressor()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while True:
            packed = b""
            if self._stream.eof:
                if not (packed := self._after_padding()):
                    return 0
                self._stream = self._new()
            elif self._stream.needs_input and not (packed := self._file.read(_PIECE_BYTES)):
                raise EOFError
            if plain := self._stream.decompress(packed, len(buffer)):
                buffer[: len(plain)] = plain
                return len(plain)

    def _after_padding(self) -> bytes:
        rest: bytes = self._stream.unused_data.lstrip(b"\0")
        while not rest and (more := self._file.read(_PIECE_BYTES)):
            rest = more.lstrip(b"\0")
        return rest


def _joined(decompressor: Callable[[], Any]) -> Callable[[IO[bytes], Spend], io.BufferedReader]:
    return lambda file, _: io.BufferedReader(_Streams(file, decompressor), _PIECE_BYTES)


class _Spool(io.RawIOBase):
    """Feeds ncompress and takes what it writes. At a fault, such as the ceiling, the input ends.

    The fault is kept for later, since an exception in ncompress's last write aborts the process.
    """

    def __init__(self, packed: IO[bytes], plain: IO[bytes], spend: Spend) -> None:
        self._packed, self._plain, self._spend = packed, plain, spend
        self.fault: BaseException | None = None

    def read(self, size: int = -1) -> bytes:
        return b"" if self.fault else self._packed.read(size)

    def write(self, data: Any) -> int:
        try:
            if not self.fault:
                self._spend(len(data))
                self._plain.write(data)
        except BaseException as error:
            self.fault = error
        return len(data)


@contextmanager
def _open_compress(file: IO[bytes], spend: Spend) -> Iterator[IO[bytes]]:
    """Unix compress. ncompress cannot pause, so it unpacks the whole file at once."""
    import ncompress

    with (
        tempfile.SpooledTemporaryFile(_SPOOLED_BYTES) as packed,
        tempfile.SpooledTemporaryFile(_SPOOLED_BYTES) as plain,
    ):
        shutil.copyfileobj(file, packed)
        packed.seek(0)
        spool = _Spool(packed, plain, spend)
        try:
            ncompress.decompress(spool, spool)
        except ValueError as error:
            raise OSError(error) from error  # As gzip and bz2 report damage.
        if spool.fault:
            raise spool.fault
        plain.seek(max(plain.tell() - 1, 0))
        if plain.read(1) != b"\n" and _ends_inside_a_code(packed, plain):
            raise EOFError
        plain.seek(0)
        yield plain


def _ends_inside_a_code(packed: IO[bytes], plain: IO[bytes]) -> bool:
    """The format has no end marker, but most cuts leave bits that packing again would not."""
    import ncompress

    packed.seek(0)
    plain.seek(0)
    with tempfile.SpooledTemporaryFile(_SPOOLED_BYTES) as again:
        ncompress.compress(plain, again)
        shared = max(again.tell() - 1, 0)
        again.seek(0)
        while shared:
            size = min(shared, _PIECE_BYTES)
            if packed.read(size) != again.read(size):
                return False  # Another program packed it another way, which shows nothing.
            shared -= size
        ours, theirs = again.read(), packed.read(3)
        return ours != theirs and len(theirs) < 3


COMPRESSIONS = (
    Compression("Unix compress", not_text.COMPRESS, _open_compress),
    Compression("gzip", not_text.GZIP, lambda file, _: gzip.GzipFile(fileobj=file, mode="rb")),
    Compression("bzip2", not_text.BZIP2, _joined(bz2.BZ2Decompressor)),
    Compression("xz", not_text.XZ, _joined(lzma.LZMADecompressor)),
    Compression(
        "zstd", not_text.ZSTD, _joined(lambda: zstd.ZstdDecompressor(options=_ZSTD_LIMITS))
    ),
)


def compression_of(head: bytes) -> Compression | None:
    return next((row for row in COMPRESSIONS if row.kind.opens(head)), None)


def unpacked(data: bytes, name: str) -> bytes:
    """What gzip, bzip2, xz, zstd or compress packed. Any other file comes back as it is.

    >>> unpacked(gzip.compress(b"red tape"), "a.gz"), unpacked(b"red tape", "a.txt")
    (b'red tape', b'red tape')
    """
    if not compression_of(data):
        return data
    spent = 0

    def spend(size: int) -> None:
        nonlocal spent
        spent += size
        if spent > MAX_BYTES:
            raise InputError(f"{name} unpacks to over {MAX_BYTES >> 20} MB. Split it.")

    with unpacking(io.BytesIO(data), name, spend) as file:
        spent = 0
        plain = file.read(MAX_BYTES + 1)
    spend(len(plain))
    return plain


@contextmanager
def unpacking(packed: IO[bytes], name: str, spend: Spend = lambda _: None) -> Iterator[IO[bytes]]:
    """The same for a file of any size, which is read as a stream within the block."""
    file: Any = packed if hasattr(packed, "peek") else io.BufferedReader(cast(Any, packed))
    compression = compression_of(file.peek(_PIECE_BYTES))
    if compression is None:
        yield file
        return
    try:
        with compression.open(file, spend) as plain:
            yield plain
    except (OSError, EOFError, zlib.error, lzma.LZMAError, zstd.ZstdError) as error:
        if isinstance(error, OSError) and error.errno:  # The disk's fault, and not the data's.
            raise
        raise InputError(
            f"{name} is {compression.kind.name}, but is damaged or cut short. "
            "Copy or fetch it again."
        ) from error
