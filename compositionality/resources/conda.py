"""Reads files out of a pinned conda-forge package, with no conda installed."""

import bz2
import io
import os
import sys
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO

from compositionality.resources.cache import announce, cache_dir
from compositionality.resources.catalogue import Package
from compositionality.resources.transfer import download

Members = Iterator[tuple[str, IO[bytes]]]

# A mirror may have to fetch a large package itself before it sends the first byte.
_SILENCE_SECONDS = 180.0


@contextmanager
def unpack(package: Package) -> Iterator[Members]:
    """The package's files by name, as a stream: only what the caller keeps touches the disk.

    The download is deleted once the block has succeeded.
    """
    import rattler
    from tqdm import tqdm

    channel = rattler.Channel(os.environ.get("COMPOSITIONALITY_CONDA_CHANNEL") or "conda-forge")
    path = download(
        f"{channel.base_url.rstrip('/')}/{package.path}",
        cache_dir() / "downloads" / PurePosixPath(package.path).name,
        sha256=package.sha256,
        timeout=_SILENCE_SECONDS,
    )
    size = path.stat().st_size
    announce(f"Unpacking {path.name}{', once, which takes minutes' if size > 1e8 else ''}")
    pause = 0.1 if sys.stderr.isatty() else 20
    with (
        path.open("rb") as file,
        tqdm(
            total=size, unit="B", unit_scale=True, leave=False, mininterval=pause, delay=pause
        ) as bar,
        _decompress(file, path) as stream,
        tarfile.open(fileobj=stream, mode="r|") as archive,
    ):

        def members() -> Members:
            for member in archive:
                bar.update(file.tell() - bar.n)
                if member.isfile() and (content := archive.extractfile(member)):
                    yield member.name, content

        yield members()
    path.unlink(missing_ok=True)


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
