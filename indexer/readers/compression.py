"""Compression, told by a file's first bytes, under a ceiling on what may come out."""

import bz2
import copy
import errno
import gzip
import io
import lzma
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from typing import IO, Any

from compositionality.errors import CompositionalityError
from compositionality.formats import not_text
from indexer.readers.faults import PackingError, UnreadableError
from indexer.readers.options import MEGABYTE
from indexer.readers.streams import Read, Stream, stream_of

# Small repetitive files do pack a thousandfold, and do no harm.
ALWAYS_ALLOWED = 128 * MEGABYTE
# `zstd --long=31` is usual for large text dumps, and the library's default refuses it.
_ZSTD_WINDOW_LOG = 31
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class Budget:
    """How many bytes one input may unpack to, over all its layers."""

    def __init__(self, size: int, expansion: int) -> None:
        self.size = size
        """Of the input. It grows while the input is downloaded."""
        self._expansion, self._spent = expansion, 0

    def spend(self, size: int) -> None:
        self._spent += size
        if self._spent > max(ALWAYS_ALLOWED, self.size * self._expansion):
            raise UnreadableError(
                f"the file unpacks to more than {self._expansion} times its size. "
                "If that is right, raise --max-expansion"
            )

    def stream(self, read: Read, packing: str) -> Stream:
        """What `read` unpacks, counted, and with its faults in our own words."""

        def counted(size: int) -> bytes:
            with unpacking(packing):
                data = read(size)
            self.spend(len(data))
            return data

        return stream_of(counted)


@contextmanager
def unpacking(packing: str) -> Iterator[None]:
    """Report a library's failure to unpack as damage."""
    try:
        yield
    except (UnreadableError, CompositionalityError):
        raise
    # Each library has error types of its own, and damaged headers provoke built-in ones too.
    except Exception as error:
        if is_full_disk(error):
            raise
        cause = " ".join(str(error).split())[:200]
        state = "cut short" if isinstance(error, EOFError) else f"damaged or cut short ({cause})"
        raise PackingError(f"the {packing} data is {state}. Copy or fetch it again") from None


def is_full_disk(error: Exception) -> bool:
    """A failure to write a temporary file is no fault of the corpus, and must not be skipped."""
    return isinstance(error, OSError) and error.errno in _NO_ROOM


class _Spool(io.RawIOBase):
    """Takes what ncompress writes, and stops it at the ceiling."""

    def __init__(self, file: IO[bytes], budget: Budget) -> None:
        self._file, self._budget = file, copy.copy(budget)

    def write(self, data: Any) -> int:
        self._budget.spend(len(data))
        return self._file.write(data)


@contextmanager
def _open_compress(file: IO[bytes], budget: Budget) -> Iterator[IO[bytes]]:
    """Unix compress. ncompress cannot pause, so it unpacks the whole file at once."""
    import ncompress

    with (
        tempfile.SpooledTemporaryFile(16 * MEGABYTE) as packed,
        tempfile.SpooledTemporaryFile(16 * MEGABYTE) as plain,
    ):
        shutil.copyfileobj(file, packed)
        packed.seek(0)
        ncompress.decompress(packed, _Spool(plain, budget))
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
    with tempfile.SpooledTemporaryFile(16 * MEGABYTE) as again:
        ncompress.compress(plain, again)
        shared = max(again.tell() - 1, 0)
        again.seek(0)
        while shared:
            size = min(shared, MEGABYTE)
            if packed.read(size) != again.read(size):
                return False  # Another program packed it another way, which shows nothing.
            shared -= size
        ours, theirs = again.read(), packed.read(3)
        return ours != theirs and len(theirs) < 3


def _open_zstd(file: IO[bytes], _: Budget) -> io.BufferedIOBase:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    limits: dict[int, int] = {zstd.DecompressionParameter.window_log_max: _ZSTD_WINDOW_LOG}
    return zstd.ZstdFile(file, options=limits)


@dataclass(frozen=True)
class Compression:
    name: str
    kind: not_text.Kind
    open: Callable[[IO[bytes], Budget], AbstractContextManager[Any]]


COMPRESSIONS = (
    Compression("Unix compress", not_text.COMPRESS, _open_compress),
    Compression("gzip", not_text.GZIP, lambda file, _: gzip.GzipFile(fileobj=file, mode="rb")),
    Compression("bzip2", not_text.BZIP2, lambda file, _: bz2.BZ2File(file)),
    Compression("xz", not_text.XZ, lambda file, _: lzma.LZMAFile(file)),  # noqa: SIM115
    Compression("zstd", not_text.ZSTD, _open_zstd),
)


def compression_of(head: bytes) -> Compression | None:
    return next((row for row in COMPRESSIONS if row.kind.opens(head)), None)


@contextmanager
def decompressed(stream: Stream, kind: Compression, budget: Budget) -> Iterator[Stream]:
    with ExitStack() as stack:
        with unpacking(kind.name):
            file = stack.enter_context(kind.open(stream.file, budget))

        def read(size: int) -> bytes:
            # `read` would throw away what it had unpacked before it met a cut.
            data: bytes = file.read1(size)
            # bz2 and lzma take a damaged later stream for padding, and stop without a word.
            if not data and stream.file.read(MEGABYTE).strip(b"\0"):
                raise ValueError("more follows its end")
            return data

        yield budget.stream(read, kind.name)
