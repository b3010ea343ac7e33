"""Bytes to text: the one encoding detector, for corpora, phrase lists and running text.

A byte order mark decides. Without one, UTF-16 and UTF-32 are told by their zero bytes, and all
else is UTF-8. A byte that is no UTF-8 is read as Windows-1252, which has Latin-1's letters. Going
byte by byte keeps a file right that was joined from parts in both encodings.
"""

import codecs
import re
from dataclasses import dataclass

from compositionality.errors import InputError, SettingError

# UTF-32 goes first, as its little-endian mark begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
# Where the letter lies in each unit of mostly Latin text, the other bytes being zero.
_WIDE = (("utf-32-le", 4, 0), ("utf-32-be", 4, 3), ("utf-16-le", 2, 0), ("utf-16-be", 2, 1))
_SAMPLE = 4096
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*[mK]")
_FALLBACK = "compositionality-windows-1252"
_WINDOWS_1252 = "".join(bytes([b]).decode("cp1252", "ignore") or chr(b) for b in range(256))


@dataclass(frozen=True)
class Decoded:
    """A text without its byte order mark, and how it was read."""

    text: str
    encoding: str
    fallback: bool
    """Whether some bytes were no UTF-8, and were read as Windows-1252."""


class Decoder:
    """Decodes UTF-8 piece by piece, and remembers whether it had to fall back."""

    def __init__(self) -> None:
        self.fallback = False
        self._unfinished = b""

    def decode(self, data: bytes, final: bool = True) -> str:
        """Unless `final`, a character that is cut in two waits for the next piece."""
        data = self._unfinished + data
        try:
            text, used = codecs.utf_8_decode(data, "strict", final)
        except UnicodeDecodeError:
            self.fallback = True
            text, used = codecs.utf_8_decode(data, _FALLBACK, final)
        self._unfinished = data[used:]
        return text


def decode(data: bytes, encoding: str | None = None, *, name: str = "The input") -> Decoded:
    r"""Decode a whole file. Its line ends stay as they are.

    >>> decode(b"caf\xe9")
    Decoded(text='café', encoding='utf-8', fallback=True)
    >>> decode("café".encode("utf-16")).text
    'café'
    """
    chosen = detect(data, encoding)
    if encoding is None and chosen == "utf-8":
        decoder = Decoder()
        text = decoder.decode(data.removeprefix(codecs.BOM_UTF8))
        return Decoded(text, chosen, decoder.fallback)
    try:
        return Decoded(data.decode(chosen).removeprefix("\ufeff"), chosen, False)
    except UnicodeError as error:
        raise InputError(
            f"{name} is cut short or is not {chosen} ({error}). Save it as UTF-8."
        ) from None


def detect(head: bytes, encoding: str | None = None) -> str:
    r"""The codec of a file that begins with `head`. A byte order mark outranks `encoding`.

    >>> detect(b"r\x00e\x00d\x00"), detect(b"red"), detect(b"red", "latin1")
    ('utf-16-le', 'utf-8', 'iso8859-1')
    """
    for mark, marked in _MARKS:
        if head.startswith(mark):
            return marked
    if encoding is not None:
        return codec_name(encoding)
    sample = head[:_SAMPLE]
    if b"\0" in sample:
        for wide, width, letter in _WIDE:
            units = len(sample) // width
            zeros = [sample[at::width].count(0) for at in range(width)]
            if zeros.pop(letter) < 0.1 * units and min(zeros) > 0.6 * units:
                return wide
    return "utf-8"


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


def _read_as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return _WINDOWS_1252[error.object[error.start]], error.start + 1


codecs.register_error(_FALLBACK, _read_as_windows_1252)
