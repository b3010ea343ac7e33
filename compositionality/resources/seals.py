"""Checksums of what is made in the cache, so that damage is noticed before it gives answers.

A model or a database with a run of zeros in it still loads. CRC-32 is enough against accidents,
and is quick enough to be checked at every start.
"""

import json
import zlib
from pathlib import Path
from typing import Literal

from compositionality import atomic

NAME = ".checksums"


def seal(path: Path) -> None:
    """Record what a file or a folder holds now. A folder holds its own record."""
    with atomic.replacing(_record(path)) as partial:
        partial.write_text(json.dumps(_checksums(path)))


def check(path: Path) -> Literal["whole", "broken", "unsealed"]:
    """Whether it is as it was when it was sealed."""
    try:
        if not _record(path).exists():
            return "unsealed"
        sealed = json.loads(_record(path).read_bytes())
        return "whole" if sealed.items() <= _checksums(path).items() else "broken"
    except (OSError, ValueError):
        return "broken"


def crc_of(file: Path) -> int:
    crc, buffer = 0, memoryview(bytearray(1 << 20))
    with file.open("rb", buffering=0) as stream:
        while size := stream.readinto(buffer):
            crc = zlib.crc32(buffer[:size], crc)
    return crc


def _record(path: Path) -> Path:
    return path / NAME if path.is_dir() else path.with_name(f".{path.name}{NAME}")


def _checksums(path: Path) -> dict[str, int]:
    if not path.is_dir():
        return {path.name: crc_of(path)}
    files = (file for file in path.rglob("[!.]*") if file.is_file())
    return {file.relative_to(path).as_posix(): crc_of(file) for file in files}
