"""Reads files out of a pinned conda-forge package, with no conda installed."""

import bz2
import functools
import io
import sys
import tarfile
import zipfile
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path, PurePosixPath
from typing import IO

from compositionality import cores
from compositionality.resources.cache import announce
from compositionality.resources.catalogue import Package, Stretch
from compositionality.resources.settings import ResourceSettings, settled
from compositionality.resources.transfer import download

Members = Generator[tuple[str, IO[bytes]], None, None]

# A mirror may have to fetch a large package itself before it sends the first byte.
_SILENCE_SECONDS = 180.0


@contextmanager
def unpack(
    package: Package, settings: ResourceSettings | None = None, stretches: Sequence[Stretch] = ()
) -> Iterator[Members]:
    """The package's files by name, as a stream: only what the caller keeps touches the disk.

    With `stretches`, only their files. The download is deleted once the block has succeeded.
    """
    settings = settled(settings)
    path = download(
        f"{(settings.conda_channel or _conda_forge()).rstrip('/')}/{package.path}",
        settings.cache / "downloads" / PurePosixPath(package.path).name,
        sha256=package.sha256,
        timeout=_SILENCE_SECONDS,
        contact=settings.contact,
    )
    announce(f"Unpacking {path.name}")
    with closing(_of_stretches(path, stretches) if stretches else _of_whole(path)) as members:
        yield members
    path.unlink(missing_ok=True)


def _conda_forge() -> str:
    import rattler

    return rattler.Channel("conda-forge").base_url


def _of_whole(path: Path) -> Members:
    with path.open("rb") as file, _decompress(file, path) as stream:
        yield from _members(stream)


def _of_stretches(path: Path, stretches: Sequence[Stretch]) -> Members:
    with ThreadPoolExecutor(cores.threads()) as pool:
        for tar in pool.map(functools.partial(_unpack_stretch, path), stretches):
            yield from _members(io.BytesIO(tar))


def _members(tar: io.BufferedIOBase) -> Members:
    with tarfile.open(fileobj=tar, mode="r|") as archive:
        for member in archive:
            if member.isfile() and (content := archive.extractfile(member)):
                yield member.name, content


def _unpack_stretch(path: Path, stretch: Stretch) -> bytes:
    """bzip2's blocks are independent, so any run of them is a stream once it has a header."""
    first, shift = divmod(stretch.first_bit, 8)
    with path.open("rb") as file:
        header = file.read(len(b"BZh9"))
        file.seek(first)
        packed = file.read(stretch.end_bit // 8 - first + 2)
    blocks = (int.from_bytes(packed) << shift).to_bytes(len(packed) + 1)[1:]
    end = stretch.skip + stretch.length
    return bz2.BZ2Decompressor().decompress(header + blocks, end)[stretch.skip :]


def _decompress(file: IO[bytes], path: Path) -> io.BufferedIOBase:
    """The tar file inside a package of either format."""
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    if path.suffix != ".conda":
        return bz2.open(file)
    with zipfile.ZipFile(file) as package:
        return zstd.open(package.open(f"pkg-{path.stem}.tar.zst"))
