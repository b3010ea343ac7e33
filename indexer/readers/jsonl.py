"""JSON Lines, and values as programs write them: with NaN, raw tabs and half surrogate pairs."""

import json
import re
from collections.abc import Iterator
from typing import Any

import orjson

from indexer.readers.document import Document
from indexer.readers.faults import UnreadableError
from indexer.readers.options import ReadOptions
from indexer.readers.records import documents, has_text
from indexer.readers.source import Source

_OBJECT = re.compile(r'\s*\{[ \t]*("[^"\n]*"[ \t]*:|\})')
_NEXT_OBJECT = re.compile(r'[^\n]*+\n[\r\n]*+\{[ \t]*["}]')
_TOKEN = re.compile(r'"((?:[^"\\]++|\\.)*+)"?(\s*:\s*(?="))?|[\[\]{}]')
_DECODER = json.JSONDecoder(strict=False)
_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_SURROGATE = re.compile("[\ud800-\udfff]")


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


def parse(text: str) -> Any:
    """The one value that is the whole of `text`."""
    try:
        value, end = parse_at(text, 0)
        if end < len(text):
            raise json.JSONDecodeError("Extra data", text, end)
    except json.JSONDecodeError as error:
        raise invalid(error) from None
    return value


def parse_at(text: str, start: int) -> tuple[Any, int]:
    """The value at `start`, and its end. Bad syntax is a JSONDecodeError: more text may mend it."""
    try:
        value, end = _DECODER.raw_decode(text, start)
        if _ESCAPED_SURROGATE.search(text, start, end):
            value = _DECODER.decode(_SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False)))
    except json.JSONDecodeError:
        raise
    except (RecursionError, ValueError):
        raise UnreadableError(
            "a record is nested too deeply, or has too long a number. Mend the file"
        ) from None
    return value, end


def invalid(error: json.JSONDecodeError, line: int | None = None) -> UnreadableError:
    cause = error.msg.removesuffix(" at").removesuffix(" starting").lower()
    return UnreadableError(
        f"the JSON is damaged or cut short ({cause}). Mend it, or name another --format", line
    )
