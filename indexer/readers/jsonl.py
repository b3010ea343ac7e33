"""JSON Lines: one record a line."""

import re
from collections.abc import Iterator
from typing import Any

import orjson

from indexer.readers.document import Document
from indexer.readers.faults import UnreadableError
from indexer.readers.json_values import parse
from indexer.readers.records import documents
from indexer.readers.source import Source

_OBJECT = re.compile(r'\s*\{[ \t]*("[^"\n]*"[ \t]*:|\})')


def is_jsonl(head: str) -> bool:
    return bool(_OBJECT.match(head))


def read_jsonl(source: Source) -> Iterator[Document]:
    return documents(source, _records(source))


def _records(source: Source) -> Iterator[tuple[int, Any]]:
    for number, line in source.lines():
        try:
            record = orjson.loads(line)
        except orjson.JSONDecodeError:
            # Joined files have byte order marks in the middle, and DOS ends a file with ^Z.
            text = source.decoder.decode(line).strip("\ufeff\x1a\x1e \t\r\n")
            if not text:
                continue
            try:
                record = parse(text)
            except UnreadableError as fault:
                fault.line = number
                source.reject(fault)
                continue
        yield number, record
