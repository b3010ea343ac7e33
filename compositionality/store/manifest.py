"""`manifest.json`: what a generation holds, and the checks that it is whole."""

import json
import shlex
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from compositionality import text
from compositionality.errors import BadIndexError
from compositionality.results import Record

FORMAT = 1
NAME = "manifest.json"
_BLOCK = 1 << 16
_PROBES = 32


@dataclass(frozen=True)
class NamedFile(Record):
    """An input that gave no documents, or not all of them."""

    name: str
    reason: str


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


def build_command(index: Path) -> str:
    return f"compositionality index SOURCE... --index {shlex.quote(str(index))}"


def refusal(index: Path, cause: str) -> BadIndexError:
    return BadIndexError(f"{index} {cause}. Rebuild it: {build_command(index)}")


def seal(fields: dict[str, Any]) -> int:
    """A checksum of the manifest's own values: a changed `window` would change the scores."""
    return zlib.crc32(json.dumps(fields, sort_keys=True).encode())


def read_manifest(generation: Path, *, whole: bool = False) -> IndexInfo:
    """Read the manifest and hold each file against it: probes of it, or every byte if `whole`."""
    index = generation.parent
    try:
        fields = json.loads((generation / NAME).read_bytes())
        for name, known in (("format", FORMAT), ("tokenizer", text.VERSION)):
            if fields[name] != known:
                raise refusal(
                    index, f"has {name} version {fields[name]}, and this release reads {known}"
                )
        if fields.pop("crc32", None) not in (None, seal(fields)):
            raise refusal(index, f"is damaged: {NAME} has changed since it was written")
        for name, expected in fields.pop("files").items():
            _check(generation, name, expected, whole)
        for name in ("skipped_files", "passed_over"):
            fields[name] = [NamedFile(**entry) for entry in fields[name]]
        return IndexInfo(**fields)
    except PermissionError as error:
        raise BadIndexError(
            f"{error.filename} may not be read. Give this user read access to the index."
        ) from error
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise refusal(index, f"is damaged: {NAME} is missing or unreadable") from error


def _check(generation: Path, name: str, expected: dict[str, Any], whole: bool) -> None:
    path = generation / name
    if not path.is_file():
        fault = "is missing"
    elif (size := path.stat().st_size) != expected["bytes"]:
        fault = f"has {size} bytes instead of {expected['bytes']}"
    elif checksum(path, whole) != expected["crc32" if whole else "probe"]:
        fault = "has changed since it was written"
    else:
        return
    raise refusal(generation.parent, f"is damaged: {name} {fault}")


def checksum(path: Path, whole: bool) -> int:
    """Probes spread over a large file, so that opening an index takes the same time at any size."""
    size, crc = path.stat().st_size, 0
    with path.open("rb") as file:
        for offset in range(0, size, _BLOCK if whole else max(_BLOCK, size // _PROBES)):
            file.seek(offset)
            crc = zlib.crc32(file.read(_BLOCK), crc)
    return crc
