"""Which reader a file goes to, or why it goes to none.

The evidence is weighed in this order: `--format`, a content that only one format has, a known
suffix, and last a guess that fits the whole sample. `.txt` and `.xml` name no format.
"""

import re
from collections.abc import Callable

from compositionality.formats.decoding import WIDE, detect
from compositionality.formats.not_text import BINARY, ZIP, kind_of
from compositionality.formats.unpacking import compression_of
from indexer.readers import names
from indexer.readers.archives import is_archive
from indexer.readers.faults import ForeignError, UnreadableError
from indexer.readers.formats import FORMATS, FileType
from indexer.readers.options import ReadOptions
from indexer.readers.streams import Stream, as_utf8, head_text
from indexer.readers.text import nearly_all, sample_lines

_XML = re.compile(r"\s*<(\?xml|svg|!DOCTYPE)\s")
_TAG = re.compile(r"\s*<[A-Za-z][-\w:.]*[\s>]")

# As plain text or a table, their codes would be indexed as words.
_WITHOUT_READER = {
    r"\[Script Info\]": "SubStation subtitles. Convert them to SRT",
    r"\d:\d\d:\d\d\.\d+,\d:\d\d:\d\d\.\d+\n": "SubViewer subtitles. Convert them to SRT",
    r"(?:@\w[^\n]*+\n){0,9}@Begin\b": "a CHAT transcript. Export its utterances as plain text",
    r'File type = "ooTextFile': "a file of Praat. Export its words as plain text",
    r"\( ?(?:ROOT|TOP)?\s*+\([A-Z][-=A-Z\d]*+\s*+\(": "a bracketed treebank. Convert it to CoNLL-U",
}


def why_foreign(name: str, head: bytes, options: ReadOptions) -> str | None:
    """What a file is, if it is sound but no corpus. Damage is not foreign: it must not pass."""
    if compression_of(head) or is_archive(head) or binary_format(name, head):
        return None
    kind = kind_of(head, options.encoding)
    return None if kind is None or (kind == BINARY and _promises_corpus(name)) else str(kind)


def binary_format(name: str, head: bytes) -> FileType | None:
    if ZIP.opens(head) and names.suffix(name) == ".docx":
        return FORMATS["docx"]
    return next((row for row in FORMATS.values() if row.magic and re.match(row.magic, head)), None)


def choose(
    name: str, stream: Stream, options: ReadOptions, on_guess: Callable[[], None]
) -> tuple[FileType, Stream]:
    """The format of an unpacked file, and its stream as that format's reader wants it."""
    named = FORMATS[options.format] if options.format else None
    is_text = kind_of(stream.head, options.encoding) is None
    if (binary := binary_format(name, stream.head)) and not (named and is_text):
        return binary, stream
    if kind := why_foreign(name, stream.head, options):
        raise ForeignError(kind)
    if not is_text:
        raise UnreadableError("the file is damaged: it holds binary data. Copy or fetch it again")
    codec = detect(stream.head, options.encoding)
    found = named or _text_format(name, head_text(stream.head, codec), options)
    if found.decodes_itself and codec not in WIDE and b"\n" in stream.head:
        return found, stream
    return found, as_utf8(stream, codec, options.encoding is not None, on_guess)


def _text_format(name: str, head: str, options: ReadOptions) -> FileType:
    by_name = _format_by_name(name)
    if by_name and by_name.quotes_others:
        return by_name
    rows = FORMATS.values()
    proven = next((row for row in rows if row.proves and row.proves(head, options)), None)
    if known := proven or by_name:
        return known
    for opening, kind in _WITHOUT_READER.items():
        if re.match(rf"\s*+{opening}", head):
            raise ForeignError(f"{kind}, or use --format text")
    found = next((row for row in rows if row.suggests and row.suggests(head, options)), None)
    if found is None and _is_xml(name, head):
        raise ForeignError("XML of an unknown kind. To read all its text, use --format html")
    return found or FORMATS["text"]


def _format_by_name(name: str) -> FileType | None:
    ending = names.unpacked(name).lower().endswith
    found = next((row for row in FORMATS.values() if ending(row.suffixes)), None)
    return found or (FORMATS["trec"] if names.is_disk_file(name) else None)


def _is_xml(name: str, head: str) -> bool:
    if _XML.match(head):
        return True
    if not _TAG.match(head) or "</" not in head:
        return False
    is_marked_up = nearly_all([line.startswith("<") for line in sample_lines(head)])
    return names.suffix(name) == ".xml" or (is_marked_up and 3 * head.count("</") > head.count("<"))


def _promises_corpus(name: str) -> bool:
    suffix = names.suffix(name)
    if suffix == ".txt" or _format_by_name(name):
        return True
    return names.promises_packing(name) and suffix in ("", ".tar", ".zip", ".tgz", ".xml")
