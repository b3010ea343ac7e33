"""A compressed file, such as a table, as its plain bytes."""

import bz2
import gzip
import io
import lzma
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from compositionality.errors import InputError
from compositionality.formats import not_text

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MAX_BYTES = 256 * 2**20
_OPENERS: dict[not_text.Kind, Callable[[io.BufferedReader], io.BufferedIOBase]] = {
    not_text.GZIP: lambda file: gzip.GzipFile(fileobj=file),
    not_text.BZIP2: bz2.BZ2File,
    not_text.XZ: lzma.LZMAFile,
    not_text.ZSTD: zstd.ZstdFile,
}


def unpacked(data: bytes, name: str) -> bytes:
    """What gzip, bzip2, xz or zstd packed. Any other file comes back as it is.

    >>> unpacked(gzip.compress(b"red tape"), "a.gz"), unpacked(b"red tape", "a.txt")
    (b'red tape', b'red tape')
    """
    if not any(kind.opens(data) for kind in _OPENERS):
        return data
    with unpacking(io.BufferedReader(io.BytesIO(data)), name) as file:
        plain = file.read(MAX_BYTES + 1)
    if len(plain) > MAX_BYTES:
        raise InputError(f"{name} unpacks to over {MAX_BYTES >> 20} MB. Split it.")
    return plain


@contextmanager
def unpacking(file: io.BufferedReader, name: str) -> Iterator[io.BufferedIOBase]:
    """The same for a file of any size, which is read as a stream within the block."""
    kind = next((kind for kind in _OPENERS if kind.opens(file.peek())), None)
    if kind is None:
        yield file
        return
    try:
        with _OPENERS[kind](file) as plain:
            yield plain
    except (OSError, EOFError, zlib.error, lzma.LZMAError, zstd.ZstdError) as error:
        if isinstance(error, OSError) and error.errno:  # The disk's fault, and not the data's.
            raise
        raise InputError(
            f"{name} is {kind.name}, but is damaged or cut short. Copy or fetch it again."
        ) from error
