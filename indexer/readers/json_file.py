"""JSON: an array of records, an object that holds one, or single records. It is streamed."""

import json
import re
from collections.abc import Iterator
from typing import Any

from compositionality.tables.words import RECORD_LISTS
from indexer.readers.document import Document
from indexer.readers.faults import UnreadableError, cut_short
from indexer.readers.jsonl import invalid, parse_at
from indexer.readers.records import documents, find_fields, has_text
from indexer.readers.source import Source

OPENING = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*("(\\.|[^"\\\n])*+"\s*(,\s*"|\]\s*$))')

_SPACE = re.compile(r"[\s\ufeff\x1a]*")

Records = Iterator[tuple[int, Any]]


def read_json(source: Source) -> Iterator[Document]:
    return documents(source, _records(_Cursor(source), source))


class _Cursor:
    """A place in a JSON text of which only a window is in memory."""

    def __init__(self, source: Source) -> None:
        self.line = 1
        self.passed = 0
        """How many characters lie before the place."""
        self._source, self._chunks = source, source.chunks()
        self._text, self._at = "", 0

    def peek(self) -> str:
        """The next character that is not a space; empty at the end."""
        while True:
            if space := _SPACE.match(self._text, self._at):
                self._move_to(space.end())
            if self._at < len(self._text) or not self._grow():
                return self._text[self._at : self._at + 1]

    def take(self, *expected: str) -> str:
        found = self.peek()
        if not found:
            raise cut_short("inside a JSON array or object", self.line)
        if found not in expected:
            error = json.JSONDecodeError(f"expecting {' or '.join(expected)}", "", 0)
            raise invalid(error, self.line)
        self._move_to(self._at + 1)
        return found

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = parse_at(self._text, self._at)
            except json.JSONDecodeError as error:
                line = self.line + self._text.count("\n", self._at, error.pos)
                # No token spans lines, so more text cannot mend a fault on a finished line.
                finished = "\n" in self._text[error.pos :] and "Unterminated" not in error.msg
                if finished or not self._grow():
                    raise invalid(error, line) from None
                continue
            if end - self._at > self._source.ceiling:
                raise self._source.too_large(self.line)
            # A number near the window's edge may go on.
            if isinstance(value, int | float) and len(self._text) - end < 3 and self._grow():
                continue
            self._move_to(end)
            return value

    def items(self, opening: str, closing: str) -> Iterator[None]:
        """Stops before each item of an array or object, for the caller to read it."""
        self.take(opening)
        while self.peek() != closing:
            yield
            if self.take(",", closing) == closing:
                return
        self.take(closing)

    def _move_to(self, end: int) -> None:
        self.line += self._text.count("\n", self._at, end)
        self.passed += end - self._at
        self._at = end

    def _grow(self) -> bool:
        """Double the window, which keeps repeated attempts at one value linear."""
        parts = [self._text[self._at :]]
        if len(parts[0]) > self._source.ceiling:
            raise self._source.too_large(self.line)
        added = 0
        while added <= len(parts[0]) and (chunk := next(self._chunks, "")):
            parts.append(chunk)
            added += len(chunk)
        if added:
            self._text, self._at = "".join(parts), 0
        return bool(added)


def _records(cursor: _Cursor, source: Source) -> Records:
    while opening := cursor.peek():
        yield from _object(cursor, source) if opening == "{" else _array(cursor)


def _array(cursor: _Cursor) -> Records:
    for _ in cursor.items("[", "]"):
        yield cursor.line, cursor.value()


def _object(cursor: _Cursor, source: Source) -> Records:
    line, start = cursor.line, cursor.passed
    fields: dict[str, Any] = {}
    wrapper = False
    for _ in cursor.items("{", "}"):
        key = str(cursor.value())
        cursor.take(":")
        # Such an array is streamed. Under any other key it must fit the record ceiling.
        opens_array = cursor.peek() == "["
        if (
            opens_array
            and key.lower() in RECORD_LISTS
            and not has_text([*fields, key], source.options)
        ):
            wrapper = True
            yield from _array(cursor)
            start = cursor.passed
        else:
            fields[key] = cursor.value()
        if cursor.passed - start > source.ceiling:
            raise source.too_large(line)
    if not wrapper:
        yield from ((line, record) for record in _unfold(fields, source))
    elif has_text(fields, source.options):
        raise UnreadableError("an object has both a text and a list of records. Keep one", line)


def _is_column(value: Any, first: Any) -> bool:
    """A list of objects is not one: it holds the paragraphs of a single record."""
    is_list = isinstance(value, list) and isinstance(first, list) and len(value) == len(first)
    return is_list and not any(isinstance(item, dict) for item in value[:1])


def _unfold(fields: dict[str, Any], source: Source) -> list[Any]:
    """The records in an object: itself, its rows if it holds columns, or what it wraps."""
    values = list(fields.values())
    all_objects = bool(values) and all(isinstance(value, dict) for value in values)
    if has_text(fields, source.options):
        text_keys = find_fields(tuple(fields), source.options).text[0]
        if all_objects and len(text_keys) == 1 and all(map(str.isdigit, values[0])):
            return [{key: column.get(row) for key, column in fields.items()} for row in values[0]]
        if values[1:] and all(_is_column(value, values[0]) for value in values):
            return [dict(zip(fields, row, strict=True)) for row in zip(*values, strict=True)]
        return [fields]
    if all_objects:
        return [{"id": key, **record} for key, record in fields.items()]
    lists = [value for value in values if isinstance(value, list) and value]
    lists = [value for value in lists if isinstance(value[0], dict)]
    return lists[0] if len(lists) == 1 else [fields]
