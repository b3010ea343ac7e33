"""A compressed file that is read whole, such as a table, as its plain bytes."""

import bz2
import gzip
import io
import lzma
import sys
import zlib
from collections.abc import Callable

from compositionality.errors import InputError
from compositionality.formats import not_text

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MAX_BYTES = 256 * 2**20
_OPENERS: dict[not_text.Kind, Callable[[io.BytesIO], io.BufferedIOBase]] = {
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
    kind = next((kind for kind in _OPENERS if kind.opens(data)), None)
    if kind is None:
        return data
    try:
        with _OPENERS[kind](io.BytesIO(data)) as file:
            plain = file.read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error, lzma.LZMAError, zstd.ZstdError) as error:
        raise InputError(
            f"{name} is {kind.name}, but is damaged or cut short. Copy or fetch it again."
        ) from error
    if len(plain) > MAX_BYTES:
        raise InputError(f"{name} unpacks to over {MAX_BYTES >> 20} MB. Split it.")
    return plain
