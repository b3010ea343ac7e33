"""JSON Lines: one record a line."""

import re
from collections.abc import Iterator
from typing import Any

import orjson

from indexer.readers.document import Document
from indexer.readers.faults import UnreadableError
from indexer.readers.json_values import parse
from indexer.readers.options import ReadOptions
from indexer.readers.records import documents, has_text
from indexer.readers.source import Source

_OBJECT = re.compile(r'\s*\{[ \t]*("[^"\n]*"[ \t]*:|\})')
_NEXT_OBJECT = re.compile(r'[^\n]*+\n[\r\n]*+\{[ \t]*["}]')
_TOKEN = re.compile(r'"((?:[^"\\]++|\\.)*+)"?(\s*:\s*(?="))?|[\[\]{}]')


def is_jsonl(head: str, options: ReadOptions) -> bool:
    """Whether a second object begins the next line, or else the first has a text of its own.

    One long line may instead be a whole JSON file that wraps its records.
    """
    if not _OBJECT.match(head):
        return False
    head = head.lstrip()
    if _NEXT_OBJECT.match(head):
        return True
    line, _, rest = head.partition("\n")
    if rest.strip() and not line.rstrip().endswith("}"):
        return False
    depth = 0
    for token in _TOKEN.finditer(line):
        depth += (token[0] in "[{") - (token[0] in "]}")
        if depth == 1 and token[2] and has_text([token[1]], options):
            return True
    return False


def read_jsonl(source: Source) -> Iterator[Document]:
    return documents(source, json_lines(source))


def json_lines(source: Source) -> Iterator[tuple[int, Any]]:
    for number, line in source.lines():
        try:
            record = orjson.loads(line)
        except orjson.JSONDecodeError:
            # Joined files have byte order marks in the middle, and DOS ends a file with ^Z.
            text = line.decode().strip("\ufeff\x1a\x1e \t\r\n")
            if not text:
                continue
            try:
                record = parse(text)
            except UnreadableError as fault:
                fault.line = number
                source.reject(fault)
                continue
        yield number, record
