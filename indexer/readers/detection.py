"""Which reader a file goes to, or why it goes to none."""

import re
from collections.abc import Callable

from compositionality.formats.not_text import BINARY, kind_of
from indexer.readers import names
from indexer.readers.archives import is_archive
from indexer.readers.compression import compression_of
from indexer.readers.faults import ForeignError, UnreadableError
from indexer.readers.formats import (
    FORMATS,
    Format,
    binary_format,
    format_by_content,
    format_by_suffix,
)
from indexer.readers.options import ReadOptions
from indexer.readers.streams import Stream, as_utf8

_XML = re.compile(r"\s*<(\?xml|svg)\s")


def why_foreign(name: str, head: bytes, options: ReadOptions) -> str | None:
    """What a file is, if it is sound but no corpus. Damage is not foreign: it must not pass."""
    if compression_of(head) or is_archive(head) or binary_format(head):
        return None
    kind = kind_of(head, options.encoding)
    return None if kind is None or (kind == BINARY and _promises_corpus(name)) else str(kind)


def choose(
    name: str, stream: Stream, options: ReadOptions, on_guess: Callable[[], None]
) -> tuple[Format, Stream]:
    """The format of an unpacked file, and its stream as that format's reader wants it."""
    named = FORMATS[options.format] if options.format else None
    if binary := binary_format(stream.head):
        return binary, stream
    if kind := why_foreign(name, stream.head, options):
        raise ForeignError(kind)
    if kind_of(stream.head, options.encoding):
        raise UnreadableError("the file is damaged: it holds binary data. Copy or fetch it again")
    stream = as_utf8(stream, options.encoding, on_guess)
    head = stream.head.decode(errors="replace")
    found = named or format_by_content(head, options) or format_by_suffix(names.suffix(name))
    if found is None and names.is_disk_file(name):
        found = FORMATS["trec"]
    if found in (None, FORMATS["text"]) and not named and _XML.match(head):
        raise ForeignError("XML of an unknown kind. To read all its text, use --format html")
    return found or FORMATS["text"], stream


def _promises_corpus(name: str) -> bool:
    suffix = names.suffix(name)
    if names.is_disk_file(name) or format_by_suffix(suffix):
        return True
    return names.promises_packing(name) and suffix in ("", ".tar", ".zip", ".tgz", ".xml")
