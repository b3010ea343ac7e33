"""What a file's name says: its place in the order, and whether it is part of the corpus."""

import os
import re

from compositionality.formats.decoding import from_system
from indexer.readers.options import ReadOptions
from indexer.readers.words import NOTES_FILE

CR_LEFT_OUT = "the Congressional Record, left out by --exclude-cr"

_COMPRESSED = re.compile(r"\.(gz|gzip|bz2|xz|zst|zstd|z)$|(?<=\.\d)z$", re.IGNORECASE)
_ARCHIVE = re.compile(r"\.(zip|tar|tgz|tbz2?|txz)$", re.IGNORECASE)
_DISK_FILE = re.compile(
    r"(cr93[eh]\d+|fr94\d{4}|ft9\d\d_\d+|fb[34]96\d{3}|la\d{6})([.-]\d)?", re.IGNORECASE
)
_DISK_FOLDERS = {"cr", "fr94", "ft", "fbis", "latimes"}

_BESIDE_TEXT = "an index or table that comes with a corpus"
_NOT_CORPUS = tuple(
    (re.compile(pattern, re.IGNORECASE), reason)
    for pattern, reason in (
        (r"\..*|__macosx|thumbs\.db|desktop\.ini|~\$.*|_success", "hidden, or the system's own"),
        (NOTES_FILE, "notes about the corpus"),
        (r"(.*[-_.])?(md5|sha\d+)sums?(\.txt|\.json)?|.*\.(md5|sha\d+)", "checksums"),
        (r".*wik.*-index\d*\.txt(-p\d+p\d+)?|dumpstatus\.json|.*\.sql", _BESIDE_TEXT),
        # Leipzig's corpora.
        (r"\w.*_\d+[KM]-(words|word_pos\w*|co_[ns]|inv_(w|so)|sources|meta)\.txt", _BESIDE_TEXT),
        (r"dtds?|.*\.dtd|(cr[eh]|fr94|ft|fbis|la(times)?)dtd", "document type definitions"),
        (r".*\.(c|h|css|js|py|sh)", "program source"),
    )
)


def order(name: str) -> tuple[list[str], str]:
    """A sort key that is the same on every system, and for copies in either letter case."""
    return name.casefold().split("/"), name


def printable(name: str) -> str:
    """A name that can be stored, whatever bytes it has on disk and whatever the locale."""
    try:
        return from_system(name)
    except UnicodeError:
        return name.encode("utf-8", "replace").decode()


def unpacked(name: str) -> str:
    """The name without the suffix of a compression.

    >>> unpacked("part.jsonl.xz"), unpacked("FR940104.0Z")
    ('part.jsonl', 'FR940104.0')
    """
    return _COMPRESSED.sub("", name)


def suffix(name: str) -> str:
    return os.path.splitext(unpacked(name))[1].lower()


def promises_packing(name: str) -> bool:
    return bool(_COMPRESSED.search(name) or _ARCHIVE.search(name))


def is_disk_file(name: str) -> bool:
    """Whether this is the name of a data file on TREC disks 4 and 5."""
    return bool(_DISK_FILE.fullmatch(unpacked(name.rpartition("/")[2])))


def lies_on_disk(path: str) -> bool:
    """Whether this is a data file in the folder where the disks have it."""
    return is_disk_file(path) and not _DISK_FOLDERS.isdisjoint(path.lower().split("/")[:-1])


def why_passed_over(name: str, options: ReadOptions) -> str | None:
    """Why something found in a folder or archive is no part of the corpus, if its name says so."""
    if options.exclude_cr and is_disk_file(name) and name.rpartition("/")[2][:2].lower() == "cr":
        return CR_LEFT_OUT
    if name.endswith("-index.txt.bz2"):
        return _BESIDE_TEXT
    for part in unpacked(name).split("/"):
        for pattern, reason in _NOT_CORPUS:
            if pattern.fullmatch(part):
                return reason
    return None
