"""Files that are not text, told by their first bytes: the one table for every reader."""

import re
from dataclasses import dataclass

from compositionality.errors import InputError
from compositionality.formats.decoding import detect


@dataclass(frozen=True)
class Kind:
    """A kind of file, and what makes text of it."""

    name: str
    remedy: str
    magic: bytes = b""
    """A pattern for its first bytes."""

    def opens(self, head: bytes) -> bool:
        return re.match(self.magic, head, re.DOTALL) is not None

    def __str__(self) -> str:
        return f"{self.name}. {self.remedy}" if self.remedy else self.name


_UNPACK = "Unpack it first"
_SAVE = "Save it as plain text or CSV"

COMPRESS = Kind("compressed with Unix compress", _UNPACK, rb"\x1f\x9d")
GZIP = Kind("compressed with gzip", _UNPACK, rb"\x1f\x8b")
BZIP2 = Kind("compressed with bzip2", _UNPACK, rb"BZh[1-9](1AY&SY|\x17rE8P\x90)")
XZ = Kind("compressed with xz", _UNPACK, rb"\xfd7zXZ\x00")
ZSTD = Kind("compressed with zstd", _UNPACK, rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18")
ZIP = Kind("a zip archive", f"{_UNPACK}, or save it as plain text", rb"PK\x03\x04|PK\x05\x06")
# The fifth byte opens the first page's header, or the footer of an empty table.
PARQUET = Kind("a Parquet file", _SAVE, rb"PAR1[\x00-\x1f]")
OFFICE = Kind("an office document", _SAVE, rb"\{\\rtf")
BINARY = Kind("binary data", "")

_KINDS = (
    *(COMPRESS, GZIP, BZIP2, XZ, ZSTD, ZIP, PARQUET, OFFICE),
    Kind("a PDF file", "Extract its text first, for example with pdftotext", rb"%PDF-"),
    Kind("a PostScript file", "Extract its text first", rb"%!PS"),
    Kind("an old or password-protected office document", _SAVE, rb"\xd0\xcf\x11\xe0"),
    Kind("a 7z or RAR archive", _UNPACK, rb"7z\xbc\xaf|Rar!\x1a"),
    Kind("a picture", "", rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF.{4}WEBP|II\*\x00|MM\x00\*"),
    Kind("a compiled property list", "Convert it with plutil", rb"bplist\d"),
    Kind("a Git LFS pointer", "Fetch the file with git lfs pull", rb"version https://git-lfs"),
)
_SAMPLE_BYTES = 4096
# Tabs, line ends, form feeds, the end-of-file mark of DOS and escapes do occur in text.
_CONTROL = re.compile("[\0-\x08\x0e-\x19\x1c-\x1f]")


def kind_of(head: bytes, encoding: str | None = None) -> Kind | None:
    r"""What a file that begins like this is, if it is not text.

    >>> kind_of(b"\x89PNG").name, kind_of(b"red tape")
    ('a picture', None)
    """
    if kind := next((kind for kind in _KINDS if kind.opens(head)), None):
        return kind
    sample = head[:_SAMPLE_BYTES]
    if not _CONTROL.search(sample.decode("latin-1")):
        return None
    text = sample.decode(detect(sample, encoding), "replace")
    return BINARY if len(_CONTROL.findall(text)) > max(2, len(text) // 50) else None


def require_text(content: bytes, name: str, encoding: str | None = None) -> None:
    """Raise an InputError that says what a file is, unless it is text."""
    if kind := kind_of(content, encoding):
        remedy = kind.remedy or "Give a file of text"
        raise InputError(f"{name} is not text: it is {kind.name}. {remedy}.")
