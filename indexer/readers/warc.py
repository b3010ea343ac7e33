"""Web archives, through warcio: each page of a WARC file, or each text of a WET file."""

from collections.abc import Iterator
from email.message import Message
from typing import Any

from compositionality.formats.not_text import kind_of
from indexer.readers.compression import unpacking
from indexer.readers.document import Document, field_paragraphs
from indexer.readers.faults import UnreadableError, cut_short
from indexer.readers.html import page_paragraphs
from indexer.readers.source import Source
from indexer.readers.streams import CHUNK_BYTES, HEAD_BYTES, declared_encoding

MAGIC = rb"WARC/\d+\.\d+\r?\n"

_WITH_CONTENT = ("response", "resource", "conversion")
_PAGES = ("text/html", "application/xhtml+xml")


def read_warc(source: Source) -> Iterator[Document]:
    from warcio.archiveiterator import WARCIterator

    records = WARCIterator(source.stream.file, no_record_parse=True)
    records.INC_RECORD = ""  # It would print the fault that is raised below.
    with unpacking("WARC"):
        for number, record in enumerate(records, 1):
            if not record.rec_headers.get_header("Content-Length"):
                raise cut_short("inside a record's header")
            name = record.rec_headers.get_header("WARC-Target-URI") or f"{source.name}:{number}"
            # Left to itself, warcio takes a file that ends before these headers for a whole one.
            record.http_headers = records.loader.load_http_headers(
                record.rec_type, name, record.raw_stream, record.length
            )
            paragraphs = _paragraphs(record, source) if record.rec_type in _WITH_CONTENT else None
            while record.raw_stream.read(CHUNK_BYTES):
                pass
            if record.raw_stream.limit:
                raise cut_short("inside a record")
            records.read_to_end()
            if records.err_count:
                raise UnreadableError("a record is not as long as it says. Copy or fetch it again")
            if paragraphs is not None:
                yield Document(name, paragraphs)


def _paragraphs(record: Any, source: Source) -> tuple[str, ...] | None:
    content_type = Message()
    headers = record.http_headers or record.rec_headers
    content_type["Content-Type"] = headers.get_header("Content-Type") or "text/plain"
    kind = content_type.get_content_type()
    is_sound = not record.http_headers or record.http_headers.get_statuscode().startswith("2")
    data = None
    if is_sound and kind in (*_PAGES, "text/plain"):
        data = record.content_stream().read(source.ceiling + 1)
    if data is None or kind_of(data):
        source.leave_out("its redirects and errors, and what is neither a page nor plain text")
        return None
    source.budget.spend(len(data))
    if len(data) > source.ceiling:
        source.reject(source.too_large())
        return None
    declared = content_type.get_content_charset() or declared_encoding(data[:HEAD_BYTES])
    text = source.decode(data, declared)
    return page_paragraphs(text) if kind in _PAGES else tuple(field_paragraphs(text))
