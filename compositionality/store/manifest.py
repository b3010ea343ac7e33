"""`manifest.json`: what a generation holds, and the checks that it is whole."""

import json
import os
import shlex
import threading
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from compositionality.errors import BadIndexError
from compositionality.results import Record
from compositionality.text import tokens as text
from compositionality.text.language import DEFAULT

Fields: TypeAlias = dict[str, Any]

FORMAT = 1
"""Raised only when a stored field or file changes its meaning. A new field just takes a default."""
MIGRATIONS: dict[int, Callable[[Fields], Fields]] = {}
"""For each older format, what turns its fields into those of the next. Nothing is written back."""
NAME = "manifest.json"
_BLOCK = 1 << 16
_PROBES = 32


@dataclass(frozen=True)
class NamedFile(Record):
    """An input, and what a build has to say of it."""

    name: str
    reason: str


@dataclass(frozen=True)
class FormatCount(Record):
    """The files with one suffix that were taken for one format."""

    suffix: str
    format: str
    files: int
    records: int


@dataclass(frozen=True)
class IndexInfo(Record):
    """What an index holds and how it was built. `read` = `documents` + `empty` + `duplicates`."""

    documents: int
    tokens: int
    terms: int
    """Distinct tokens."""
    read: int
    """Records read from the sources."""
    empty: int
    """Records without a word."""
    duplicates: int
    """Records dropped because an earlier one has the same text."""
    skipped: int
    """Damaged files and records that `skip_bad` let the build go past."""
    fingerprint: str
    """A hash of the tokens, the document ids and the options."""
    format: int
    """The version of the layout on disk."""
    tokenizer: int
    """The version of the tokenizer."""
    window: int
    """Tokens on each side of a word that count as its context in the ranked lists."""
    triples: str
    """Where Lin's dependency triples came from: `patterns`, or the parser's name."""
    collections: dict[str, int]
    """Documents in each named collection."""
    known_totals: dict[str, int]
    """The published document counts of those collections, where known."""
    sources: list[str]
    options: dict[str, str | int | bool | None]
    """How the sources were read."""
    skipped_files: list[NamedFile]
    passed_over: list[NamedFile]
    """Files that are not documents."""
    fallback_decodings: list[str]
    """Files that were not UTF-8, and were read in a guessed encoding."""
    created: str
    """When the build ended, in ISO 8601."""
    bytes: int
    """Size on disk."""
    formats: list[FormatCount] = field(default_factory=list)
    """Which format each kind of file was taken for."""
    warnings: list[NamedFile] = field(default_factory=list)
    """Files that may have been misread: little of their text was kept, or it reads as foreign."""
    language: str = DEFAULT
    """The code of the corpus's language."""


@dataclass(frozen=True)
class Manifest:
    info: IndexInfo
    files: dict[str, dict[str, int]]
    """Each file's size and checksums, by its path in the generation."""
    origins: list[str]
    """A hash of each source's full path, which tells sources of one name apart. It may be empty."""


_R = TypeVar("_R", IndexInfo, NamedFile, FormatCount)


def build_command(index: Path) -> str:
    return f"compositionality index SOURCE... --index {shlex.quote(str(index))}"


def refusal(index: Path, cause: str) -> BadIndexError:
    return BadIndexError(f"{index} {cause}. Rebuild it: {build_command(index)}")


def seal(stored: Fields) -> int:
    """A checksum of the manifest's own values: a changed `window` would change the scores."""
    return zlib.crc32(json.dumps(stored, sort_keys=True).encode())


def read_manifest(generation: Path, *, whole: bool = False) -> Manifest:
    """Read the manifest and hold each file against it: probes of it, or every byte if `whole`."""
    index = generation.parent
    try:
        manifest = _parse(json.loads((generation / NAME).read_bytes()), index)
        for name, expected in manifest.files.items():
            if not (generation / name).is_file():
                raise refusal(index, f"is damaged: {name} is missing")
            if fault := fault_of(generation / name, expected, whole=whole):
                raise refusal(index, f"is damaged: {name} {fault}")
        return manifest
    except PermissionError as error:
        raise BadIndexError(
            f"{error.filename} may not be read. Give this user read access to the index."
        ) from error
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise refusal(index, f"is damaged: {NAME} is missing or unreadable") from error


def _parse(stored: Fields, index: Path) -> Manifest:
    is_sealed = stored.pop("crc32", None) in (None, seal(stored))
    while stored["format"] in MIGRATIONS:
        stored = MIGRATIONS[stored["format"]](stored) | {"format": stored["format"] + 1}
    for name, known in (("format", FORMAT), ("tokenizer", text.VERSION)):
        if stored[name] != known:
            cause = f"has {name} version {stored[name]}, and this release reads {known}"
            raise refusal(index, cause)
    if not is_sealed:
        raise refusal(index, f"is damaged: {NAME} has changed since it was written")
    for name in ("skipped_files", "passed_over", "warnings"):
        stored[name] = [_record(NamedFile, entry) for entry in stored.get(name, ())]
    stored["formats"] = [_record(FormatCount, entry) for entry in stored.get("formats", ())]
    return Manifest(_record(IndexInfo, stored), stored["files"], stored.get("origins", []))


def _record(kind: type[_R], stored: Fields) -> _R:
    """A field that a later release has added is passed over; one that is absent has its default."""
    return kind(**{f.name: stored[f.name] for f in fields(kind) if f.name in stored})


def fault_of(path: Path, expected: Mapping[str, int], *, whole: bool) -> str | None:
    """How a file differs from its entry in the manifest, if it does."""
    if (size := path.stat().st_size) != expected["bytes"]:
        return f"has {size} bytes instead of {expected['bytes']}"
    if checksum(path, whole) != expected["crc32" if whole else "probe"]:
        return "has changed since it was written"
    return None


def checksum(path: Path, whole: bool) -> int:
    """Probes spread over a large file, so that opening an index takes the same time at any size."""
    size, crc = path.stat().st_size, 0
    with path.open("rb") as file:
        for offset in range(0, size, _BLOCK if whole else max(_BLOCK, size // _PROBES)):
            file.seek(offset)
            crc = zlib.crc32(file.read(_BLOCK), crc)
    return crc


class Watch:
    """A mapped file that is changed in place changes the answers. One that is removed, or replaced
    by a rename, does not: the process keeps the old one."""

    def __init__(self, generation: Path, manifest: Manifest) -> None:
        self._generation, self._files = generation, manifest.files
        self._seen = {name: (generation / name).stat() for name in manifest.files}
        self._faults: dict[str, str] = {}
        self._lock = threading.Lock()

    def damage(self) -> str | None:
        with self._lock:
            for name in self._files:
                self._look_at(name)
            return next(iter(self._faults.values()), None)

    def _look_at(self, name: str) -> None:
        path, before = self._generation / name, self._seen[name]
        try:
            now = path.stat()
            # `cp -a` puts the time of modification back, but cannot set that of the last change.
            if not os.path.samestat(now, before) or _stamp(now) == _stamp(before):
                return
            fault = fault_of(path, self._files[name], whole=True)
        except OSError:
            return
        self._seen[name] = now
        if fault:
            self._faults[name] = f"{name} {fault}"
        else:
            self._faults.pop(name, None)


def _stamp(status: os.stat_result) -> tuple[int, int, int]:
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns
