"""Reading files as a build does, and packing them as users do."""

import bz2
import gzip
import io
import lzma
import sys
import tarfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

import ncompress

from indexer.readers import Document, ReadOptions, Tally, find_inputs, read

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd


@dataclass(frozen=True)
class Outcome:
    documents: list[Document]
    tally: Tally

    @property
    def texts(self) -> list[tuple[str, ...]]:
        return [document.paragraphs for document in self.documents]

    @property
    def ids(self) -> list[str]:
        return [document.id for document in self.documents]


def read_all(*sources, scratch=Path(), **fields) -> Outcome:
    options = ReadOptions(**fields)
    listing = find_inputs(sources, options, scratch)
    tally = Tally(passed_over=list(listing.passed_over))
    return Outcome([d for item in listing.inputs for d in read(item, options, tally)], tally)


def write(path: Path, content: str | bytes) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def write_tree(root: Path, files: dict[str, str | bytes]) -> Path:
    for name, content in files.items():
        write(root / name, content)
    return root


def zip_of(files: dict[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def tar_of(files: dict[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return packed.getvalue()


PACKERS = {
    "compress": lambda data: ncompress.compress(data),
    "gzip": gzip.compress,
    "bzip2": bz2.compress,
    "xz": lambda data: lzma.compress(data, preset=0),
    "zstd": zstd.compress,
    "zip": lambda data: zip_of({"member": data}),
    "tar": lambda data: tar_of({"member": data}),
    "tar.gz": lambda data: gzip.compress(tar_of({"member": gzip.compress(data)})),
    "zip.xz": lambda data: lzma.compress(zip_of({"member": data}), preset=0),
}
