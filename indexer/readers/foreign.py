"""Files that hold no text that we can read, told by their first bytes."""

import re

from compositionality.formats.decoding import detect

_KINDS = (
    (rb"%PDF-", "a PDF. Extract its text first, for example with pdftotext"),
    (rb"%!PS", "a PostScript file. Extract its text first"),
    (rb"\xd0\xcf\x11\xe0|\{\\rtf", "an office document. Save it as plain text or CSV"),
    (rb"7z\xbc\xaf|Rar!\x1a", "a 7z or RAR archive. Unpack it first"),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a", "a picture"),
    (rb"version https://git-lfs", "a Git LFS pointer. Fetch the file with git lfs pull"),
)
_SAMPLE = 4096
# Tabs, line ends, form feeds, the end-of-file mark of DOS and escapes do occur in text.
_CONTROLS = bytes([*range(9), *range(14, 26), *range(28, 32)])

BINARY = "binary data, not text"


def foreign_kind(head: bytes, encoding: str | None) -> str | None:
    """What a file is, if it is not text."""
    for magic, kind in _KINDS:
        if re.match(magic, head):
            return kind
    sample = head[:_SAMPLE]
    codec = detect(sample, encoding)
    if codec != "utf-8":
        sample = sample.decode(codec, "replace").encode(errors="replace")
    controls = len(sample) - len(sample.translate(None, _CONTROLS))
    return BINARY if controls > max(2, len(sample) // 50) else None
