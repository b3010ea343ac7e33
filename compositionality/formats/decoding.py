"""Bytes to text, for corpora, phrase lists and running text alike. chardet tells the encoding."""

import codecs
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from compositionality.errors import InputError, SettingError

LEGACY = "cp1252"
"""What is no Unicode is taken for this. Given all its encodings, chardet misreads short English."""
NARROW = ("ascii", "utf-8", "utf-8-sig", LEGACY)
WIDE = ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")

_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
# chardet gives up on a short text with a terminal's escapes or the end-of-file mark of DOS.
_BLANKED = bytes.maketrans(b"\x1a\x1b", b"  ")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*[mK]")
_STRAY_BYTE = re.compile("[\udc80-\udcff]")


@dataclass(frozen=True)
class Decoded:
    """A text without its byte order mark, and how it was read."""

    text: str
    encoding: str
    fallback: bool
    """Whether it is no Unicode, and was read as Windows-1252."""


def decode(data: bytes, encoding: str | None = None, *, name: str = "The input") -> Decoded:
    r"""Decode a whole file. Its line ends stay as they are.

    >>> decode(b"caf\xe9")
    Decoded(text='café', encoding='cp1252', fallback=True)
    >>> decode("café".encode("utf-16")).text
    'café'
    """
    codec = detect(data, encoding)
    try:
        text = data.decode(codec, "strict" if encoding or codec in WIDE else "replace")
    except UnicodeError as error:
        raise InputError(
            f"{name} is cut short or is not {codec} ({error}). Save it as UTF-8."
        ) from None
    return Decoded(text.removeprefix("\ufeff"), codec, encoding is None and codec == LEGACY)


def detect(data: bytes, encoding: str | None = None, among: Sequence[str] = NARROW + WIDE) -> str:
    r"""The codec of some bytes. A byte order mark outranks an `encoding` that is named or declared.

    >>> detect("red tape".encode("utf-16-le")), detect(b"red"), detect(b"red", "latin1")
    ('utf-16-le', 'utf-8', 'iso8859-1')
    """
    if encoding is not None and not data.startswith(_BYTE_ORDER_MARKS):
        return codec_name(encoding)
    import chardet

    found = chardet.detect(
        data.translate(_BLANKED),
        max_bytes=len(data) + 1,
        include_encodings=among,
        compat_names=False,
    )["encoding"]
    return found if found and found in (LEGACY, *WIDE) else "utf-8"


def declared_codec(label: str | None) -> str | None:
    """The codec that a page or a message declares. None where that leaves it to `detect`.

    >>> declared_codec("KOI8-R"), declared_codec("latin1"), declared_codec("us-ascii")
    ('koi8-r', 'cp1252', None)
    """
    with suppress(SettingError):
        codec = codec_name(label or "ascii")
        # Unicode proves itself, and the others are Python's own, which no file is written in.
        if not codec.startswith(("ascii", "utf", "idna", "punycode", "unicode", "raw")):
            # As in browsers, Latin-1 stands for its superset.
            return LEGACY if codec == "iso8859-1" else codec
    return None


def from_system(text: str) -> str:
    r"""A file's name or an argument as text: Python keeps bytes beyond the locale as surrogates.

    >>> from_system("caf\udcc3\udca9"), from_system("caf\udce9")
    ('café', 'café')
    """
    return decode(text.encode(errors="surrogateescape")).text if _STRAY_BYTE.search(text) else text


def codec_name(encoding: str) -> str:
    """Python's own name for a text encoding."""
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise SettingError(
            f"Unknown encoding {encoding!r}: use a name such as utf-8, cp1252 or mac-roman."
        ) from None
    return codecs.lookup(encoding).name


def uncoloured(text: str) -> str:
    """Text that was saved from a terminal has codes, whose letters would cling to words."""
    return _COLOUR_CODE.sub("", text) if "\x1b" in text else text
