"""The members of zip and tar archives. Nothing is extracted, so a member's name does no harm."""

import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import IO, Self, cast

from compositionality.formats.not_text import OFFICE, ZIP
from indexer.readers.compression import Budget, unpacking
from indexer.readers.faults import ForeignError, UnreadableError
from indexer.readers.names import order, printable
from indexer.readers.streams import CHUNK_BYTES, Stream

_OFFICE_PARTS = {"[Content_Types].xml", "content.xml"}


@dataclass(frozen=True)
class Member:
    name: str
    open: Callable[[], AbstractContextManager[Stream]]


def members(stream: Stream, budget: Budget) -> Iterator[Member]:
    """The files in an archive, each to be read before the next is asked for."""
    return (_tar_members if _is_tar(stream.head) else _zip_members)(stream, budget)


def is_archive(head: bytes) -> bool:
    return ZIP.opens(head) or _is_tar(head)


def _is_tar(head: bytes) -> bool:
    """The oldest tar has no magic number, but every header has a checksum."""
    if b"\0" not in head[: tarfile.BLOCKSIZE]:
        return False
    try:
        tarfile.TarInfo.frombuf(head[: tarfile.BLOCKSIZE], "utf-8", "surrogateescape")
    except (tarfile.TarError, ValueError):
        return False
    return True


def _zip_members(stream: Stream, budget: Budget) -> Iterator[Member]:
    with stream.seekable() as file:
        with unpacking("zip"):
            archive = zipfile.ZipFile(file)
        if _OFFICE_PARTS & set(archive.namelist()):
            raise ForeignError(str(OFFICE))
        for entry in sorted(archive.infolist(), key=lambda entry: order(entry.filename)):
            if not entry.filename.endswith("/"):
                yield Member(_relative(entry.filename), partial(_open_zip, archive, entry, budget))


@contextmanager
def _open_zip(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, budget: Budget) -> Iterator[Stream]:
    if entry.flag_bits & 1:
        raise UnreadableError("the member is encrypted. Unpack the archive first")
    with unpacking("zip"):
        file = archive.open(entry)
    with file:
        yield budget.stream(file.read, "zip")


class _StrictHeader(tarfile.TarInfo):
    """tarfile takes a missing or damaged header for the archive's end."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if type(error).__name__ == "EOFHeaderError":
                raise
            raise tarfile.ReadError(str(error)) from None


def _tar_members(stream: Stream, budget: Budget) -> Iterator[Member]:
    broken = False

    @contextmanager
    def opened(entry: tarfile.TarInfo) -> Iterator[Stream]:
        if not entry.isfile():
            raise ForeignError("a link or device in an archive")
        file = cast(IO[bytes], archive.extractfile(entry))

        def read(size: int) -> bytes:
            nonlocal broken
            broken = True
            data = file.read(size)
            broken = False
            return data

        yield budget.stream(read, "tar")

    with (
        unpacking("tar"),
        tarfile.open(None, "r|", stream.file, tarinfo=_StrictHeader, encoding="utf-8") as archive,
    ):
        while entry := archive.next():
            if not entry.isdir():
                yield Member(_relative(entry.name), partial(opened, entry))
            if broken:
                return  # It broke off inside this member, under whose name that is reported.
            archive.members.clear()  # type: ignore[attr-defined]  # It would grow without bound.
    # A compression around the archive checks its sum only at the very end.
    while stream.file.read(CHUNK_BYTES):
        pass


def _relative(name: str) -> str:
    parts = printable(name).replace("\\", "/").split("/")
    return "/".join(part for part in parts if part not in ("", ".", "..")) or "unnamed"
