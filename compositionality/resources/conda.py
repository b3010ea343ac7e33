"""Reads files out of a pinned conda-forge package, without installing it."""

import json
import os
import shutil
import subprocess
import zipfile
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path, PurePosixPath
from typing import IO

from backports.zstd import tarfile

from compositionality.errors import ResourceError
from compositionality.resources.cache import announce, cache_dir
from compositionality.resources.catalogue import Package
from compositionality.resources.transfer import download

Members = Generator[tuple[str, IO[bytes]], None, None]

# A mirror may have to fetch a large package itself before it sends the first byte.
_SILENCE_SECONDS = 180.0
_CLIENTS = {
    "micromamba": ("config", "list"),
    "conda": ("config", "--show"),
}
"""How each is asked for a setting."""


@contextmanager
def unpack(package: Package) -> Iterator[Members]:
    """The package's files by name, as a stream: only what the caller keeps touches the disk.

    The download is deleted once the block has succeeded.
    """
    channel = os.environ.get("COMPOSITIONALITY_CONDA_CHANNEL") or _configured_channel()
    path = download(
        f"{channel.rstrip('/')}/{package.path}",
        cache_dir() / "downloads" / PurePosixPath(package.path).name,
        sha256=package.sha256,
        timeout=_SILENCE_SECONDS,
    )
    announce(f"Unpacking {path.name}")
    with closing(_members(path)) as members:
        yield members
    path.unlink(missing_ok=True)


def _configured_channel() -> str:
    """Where this machine's own conda finds conda-forge, which may be a company's mirror."""
    remedy = "Set COMPOSITIONALITY_CONDA_CHANNEL to the address of conda-forge or of a mirror."
    for name, question in _CLIENTS.items():
        if client := shutil.which(name):
            command = [client, *question, "channel_alias", "--json"]
            try:
                answer = subprocess.run(command, capture_output=True, check=True, timeout=60)
                alias = json.loads(answer.stdout)["channel_alias"]
                if isinstance(alias, dict):  # conda gives an address in parts.
                    alias = f"{alias['scheme']}://{alias['location']}/{alias.get('name') or ''}"
            except (OSError, subprocess.SubprocessError, ValueError, LookupError) as error:
                raise ResourceError(
                    f"{name} does not say where conda-forge is. {remedy}"
                ) from error
            return f"{alias.rstrip('/')}/conda-forge"
    raise ResourceError(f"No micromamba or conda is here to say where conda-forge is. {remedy}")


def _members(path: Path) -> Members:
    """The checksum has ruled out damage, so the library's own reader will do."""
    with ExitStack() as stack:
        packed: IO[bytes] = stack.enter_context(path.open("rb"))
        if path.suffix == ".conda":
            package = stack.enter_context(zipfile.ZipFile(packed))
            packed = stack.enter_context(package.open(f"pkg-{path.stem}.tar.zst"))
        archive = stack.enter_context(tarfile.open(fileobj=packed))
        for member in archive:
            if member.isfile() and (content := archive.extractfile(member)):
                yield member.name, content
