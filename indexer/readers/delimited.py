"""CSV and TSV as spreadsheets and scripts write them: one row is one document."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from indexer.readers.document import Document
from indexer.readers.faults import UnreadableError, cut_short
from indexer.readers.options import ReadOptions
from indexer.readers.records import documents, find_fields, has_text, missing_field
from indexer.readers.source import Source

_SEPARATORS = "\t,;|"
_TITLE_LINES = 20
_CHECKED_ROWS = 5
_ID_AND_TEXT = re.compile(r"[^\s,;\d]*+\d[^\s,;]*+[\t,;][^\t]*+")


@dataclass(frozen=True)
class _Layout:
    separator: str
    columns: tuple[str, ...]
    skipped_lines: int
    """The title rows and the header."""


def is_table(head: str, options: ReadOptions) -> bool:
    """Whether a header names a text column, and the rows below it are as wide."""
    lines = head.split("\n")
    layout = _header(lines, options)
    if layout is None or len(layout.columns) < 2:
        return False
    below = lines[layout.skipped_lines :]
    try:
        rows = csv.reader(below, delimiter=layout.separator, skipinitialspace=True)
        widths = [len(row) for row in islice(filter(any, rows), _CHECKED_ROWS)]
    except csv.Error:
        return False
    return 2 * widths.count(len(layout.columns)) > len(widths)


def read_table(source: Source) -> Iterator[Document]:
    # The limit is the whole process's, and `_Lines` enforces our own.
    csv.field_size_limit(2**31 - 1)
    lines = (line.decode().lstrip("\ufeff") for _, line in source.lines())
    first = list(islice(lines, _TITLE_LINES))
    if any(map(str.strip, first)):
        layout = _header(first, source.options) or _without_header(first, source.options)
        rest = _Lines(chain(first[layout.skipped_lines :], lines), layout.skipped_lines, source)
        yield from documents(source, _records(rest, layout, source))


def _cells(line: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return []


def _header(lines: list[str], options: ReadOptions) -> _Layout | None:
    """The first line that names a text column. A title of one cell yields to a wider header."""
    narrow = None
    for number, line in enumerate(lines[:_TITLE_LINES], 1):
        if len(line) > 10_000:
            break
        # Without a separator the table has one column, and its commas are text.
        for separator in [each for each in _SEPARATORS if each in line] or ["\t"]:
            columns = tuple(cell.strip("# \t\r\n") for cell in _cells(line, separator))
            if has_text(columns, options):
                if sum(map(bool, columns)) > 1 and (
                    not narrow or number < narrow.skipped_lines + 3
                ):
                    return _Layout(separator, columns, number)
                narrow = narrow or _Layout(separator, columns, number)
    return narrow


def _without_header(lines: list[str], options: ReadOptions) -> _Layout:
    """Columns named by number, or the two of `id<TAB>text`. Otherwise an error lists the cells."""
    line = next(filter(str.strip, lines)).rstrip("\r\n")
    separator = "\t" if "\t" in line else max(_SEPARATORS, key=line.count)
    cells = line.split("\t") if separator == "\t" else _cells(line, separator)
    numbers = tuple(str(number) for number in range(1, len(cells) + 1))
    if options.text_field and has_text(numbers, options):
        return _Layout(separator, numbers, 0)
    if len(cells) == 2 and _ID_AND_TEXT.fullmatch(line) and not options.text_field:
        return _Layout(separator, ("id", "text"), 0)
    raise missing_field(tuple(cells), options.text_field or "", "--text-field")


class _Lines:
    """The lines of a table, counted, with one of look-ahead and a ceiling on each row."""

    def __init__(self, lines: Iterator[str], number: int, source: Source) -> None:
        self.number, self.row_size = number, 0
        self._lines, self._source = lines, source
        self.next = next(lines, None)

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        if self.next is None:
            raise StopIteration
        line, self.next = self.next, next(self._lines, None)
        self.number += 1
        self.row_size += len(line)
        if self.row_size > self._source.ceiling:
            raise self._source.too_large(self.number)
        return line


def _records(lines: _Lines, layout: _Layout, source: Source) -> Iterator[tuple[int, Any]]:
    columns = layout.columns
    fields = find_fields(columns, source.options)
    needed = 1 + max(columns.index(keys[0]) for keys in fields.text)
    if any(columns.count(keys[0]) > 1 for keys in fields.text):
        raise UnreadableError("two columns have the text's name. Rename one", layout.skipped_lines)
    for line in lines:
        number = lines.number
        try:
            cells = _row(line, lines, layout)
            if not "".join(cells).strip("\x1a \t") or tuple(cells) == columns:
                continue
            if len(cells) < needed or "".join(cells[len(columns) :]).strip():
                raise UnreadableError(
                    f"a row has {len(cells)} cells, and the header {len(columns)}. "
                    "Put quotation marks around a text that holds a separator or a line end"
                )
        except UnreadableError as fault:
            fault.line = number
            source.reject(fault)
        else:
            yield number, dict(zip(columns, chain(cells, [""] * len(columns)), strict=False))
        finally:
            lines.row_size = 0


def _row(line: str, lines: _Lines, layout: _Layout) -> list[str]:
    """The cells of the row that begins with `line`."""
    separator, width = layout.separator, len(layout.columns)
    plain = line.rstrip("\r\n").split(separator)
    if '"' not in line:
        return plain
    # Many TSV files quote nothing: a mark that opens a cell is then text, and may never close.
    whole = separator == "\t" and len(plain) == width
    alone = whole and (lines.next is None or (width > 1 and lines.next.count("\t") == width - 1))
    start = lines.number
    rows = csv.reader(
        [line] if alone else chain([line], lines),
        delimiter=separator,
        skipinitialspace=True,
        strict=True,
    )
    try:
        return next(rows)
    except csv.Error as error:
        if whole and lines.number == start:
            return plain
        if "end of data" in str(error):
            raise cut_short("inside a quoted cell") from None
        raise UnreadableError(
            'a quotation mark is out of place. Inside a quoted cell, write it twice ("")'
        ) from None
