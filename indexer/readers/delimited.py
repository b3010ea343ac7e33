"""CSV and TSV as spreadsheets and scripts write them: one row is one document."""

import csv
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from indexer.readers.document import Document
from indexer.readers.faults import UnreadableError, cut_short
from indexer.readers.records import documents, find_fields, missing_field
from indexer.readers.source import Source
from indexer.readers.table_layout import ID_AND_TEXT, SAMPLE_LINES, Layout, cells_of, find_layout


def read_table(source: Source) -> Iterator[Document]:
    # The limit is the whole process's, and `_Lines` enforces our own.
    csv.field_size_limit(2**31 - 1)
    # A space after a row's last quotation mark would count as misplaced.
    lines = (line.decode().lstrip("\ufeff").rstrip(" \r\n") + "\n" for _, line in source.lines())
    first = list(islice(lines, SAMPLE_LINES))
    if any(map(str.strip, first)):
        layout = find_layout(first, source.options)
        if not layout.columns:
            cells = cells_of(next(filter(str.strip, first))[:10_000], layout.separator)
            raise missing_field(tuple(cells), source.options.text_field or "", "--text-field")
        rest = _Lines(chain(first[layout.skipped_lines :], lines), layout.skipped_lines, source)
        yield from documents(source, _records(rest, layout, source))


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


def _records(lines: _Lines, layout: Layout, source: Source) -> Iterator[tuple[int, Any]]:
    columns = layout.columns
    is_numbered = layout == Layout("\t", ID_AND_TEXT)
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
            if is_numbered and line.startswith("# "):
                continue
            if is_numbered:
                # A heading has no id, and a tab in the text needs no quotes.
                cells = [cells[0], " ".join(cells[1:])] if cells[1:] else ["", *cells]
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


def _row(line: str, lines: _Lines, layout: Layout) -> list[str]:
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
