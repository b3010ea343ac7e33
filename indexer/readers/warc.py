"""Web archives, through warcio: each page of a WARC file, or each text of a WET file."""

import re
from collections.abc import Iterator
from email.message import Message
from typing import Any

from compositionality.formats.not_text import kind_of
from indexer.readers.compression import unpacking
from indexer.readers.document import Document, wrapped_paragraphs
from indexer.readers.faults import UnreadableError, cut_short
from indexer.readers.html import is_page, page_paragraphs
from indexer.readers.source import Source
from indexer.readers.streams import CHUNK_BYTES, HEAD_BYTES, declared_encoding

MAGIC = rb"WARC/\d+\.\d+\r?\n"

_WITH_CONTENT = ("response", "resource", "conversion")
_PAGES = ("text/html", "application/xhtml+xml")
_UNREAD_PACKINGS = ("br", "zstd")
# Wget keeps its log and its options as plain texts.
_FOR_CRAWLERS = re.compile(r"^<?metadata:|/robots\.txt>?$")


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
            has_content = record.rec_type in _WITH_CONTENT
            paragraphs = _paragraphs(record, name, source) if has_content else None
            while record.raw_stream.read(CHUNK_BYTES):
                pass
            if record.raw_stream.limit:
                raise cut_short("inside a record")
            records.read_to_end()
            if records.err_count:
                raise UnreadableError("a record is not as long as it says. Copy or fetch it again")
            if paragraphs is not None:
                yield Document(name, paragraphs)


def _paragraphs(record: Any, name: str, source: Source) -> tuple[str, ...] | None:
    content_type = Message()
    headers = record.http_headers or record.rec_headers
    content_type["Content-Type"] = headers.get_header("Content-Type") or "text/plain"
    kind = content_type.get_content_type()
    is_sound = not record.http_headers or record.http_headers.get_statuscode().startswith("2")
    data = None
    if is_sound and kind in (*_PAGES, "text/plain") and not _FOR_CRAWLERS.search(name):
        data = record.content_stream().read(source.ceiling + 1)
        packing = headers.get_header("Content-Encoding", "").lower()
        # Some crawlers unpack a page and keep its header.
        if packing in _UNREAD_PACKINGS and not _looks_unpacked(data):
            fault = f"{name} is compressed with {packing}. Crawl with Accept-Encoding: gzip"
            source.reject(UnreadableError(fault))
            return None
    if data is None or kind_of(data):
        source.leave_out("its redirects and errors, and what is neither a page nor plain text")
        return None
    source.budget.spend(len(data))
    if len(data) > source.ceiling:
        source.reject(source.too_large())
        return None
    declared = content_type.get_content_charset() or declared_encoding(data[:HEAD_BYTES])
    text = source.decode(data, declared)
    if kind in _PAGES or is_page(text, source.options):
        return page_paragraphs(text)
    # A line of WET is a block of the page, and never a wrapped one.
    line_end = "\n\n" if record.rec_type == "conversion" else "\n"
    return tuple(wrapped_paragraphs(line_end.join(text.splitlines())))


def _looks_unpacked(data: bytes) -> bool:
    return not re.search(rb"[\0-\x08\x0e-\x1a]", data[:HEAD_BYTES])
