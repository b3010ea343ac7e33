"""Reads files out of a pinned conda-forge package, with no conda installed."""

import bz2
import os
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import IO

from compositionality.resources.cache import announce, cache_dir
from compositionality.resources.transfer import download

Members = Iterator[tuple[str, IO[bytes]]]

# A mirror may have to fetch a large package itself before it sends the first byte.
_SILENCE_SECONDS = 180.0


@dataclass(frozen=True)
class Package:
    """One build of a package of data, which is the same on every platform."""

    path: str
    """Below the channel's address."""
    sha256: str


@contextmanager
def unpack(package: Package) -> Iterator[Members]:
    """The package's files by name, as a stream: only what the caller keeps touches the disk.

    The download is deleted once the block has succeeded.
    """
    import rattler
    import zstandard
    from tqdm import tqdm

    channel = rattler.Channel(os.environ.get("COMPOSITIONALITY_CONDA_CHANNEL") or "conda-forge")
    path = download(
        f"{channel.base_url.rstrip('/')}/{package.path}",
        cache_dir() / "downloads" / PurePosixPath(package.path).name,
        sha256=package.sha256,
        timeout=_SILENCE_SECONDS,
    )
    announce(f"Unpacking {path.name}")
    size = path.stat().st_size
    with ExitStack() as stack:
        enter = stack.enter_context
        file = enter(path.open("rb"))
        bar = enter(tqdm(total=size, unit="B", unit_scale=True, leave=False, disable=None))
        stream: zstandard.ZstdDecompressionReader | bz2.BZ2File
        if path.suffix == ".conda":
            outer = enter(zipfile.ZipFile(file))
            inner = enter(outer.open(f"pkg-{path.stem}.tar.zst"))
            stream = enter(zstandard.ZstdDecompressor().stream_reader(inner))
        else:
            stream = enter(bz2.open(file))
        archive = enter(tarfile.open(fileobj=stream, mode="r|"))

        def members() -> Members:
            for member in archive:
                bar.update(file.tell() - bar.n)
                if member.isfile() and (content := archive.extractfile(member)):
                    yield member.name, content

        yield members()
    path.unlink()
