"""Phrase lists as people and spreadsheets save them: finds the separator, header and column.

Where two readings remain, the error names both and the option that settles it.
"""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from compositionality.errors import InputError
from compositionality.formats.decoding import decode
from compositionality.formats.not_text import ZIP, require_text
from compositionality.formats.tables import sheets
from compositionality.formats.tables.sheets import Row, number
from compositionality.tables import headers
from compositionality.tables.headers import key, mostly, numeric_columns

Source = Path | str | bytes
Column = str | int
"""A column's header, or its number from 1."""

_TAGGED = re.compile(r"\S+-[nvj]( \S+-[nvj])+")
_SAMPLE_LINES = 2000
_SEPARATOR_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)


@dataclass(frozen=True)
class Table:
    """The data rows of a file, without titles, comments and empty rows."""

    name: str
    header: Row | None
    rows: list[Row]
    skipped: list[Row]
    """Titles, comments and totals."""

    @property
    def width(self) -> int:
        return max(len(row.cells) for row in [*self.rows, self.header] if row)

    def phrases(self, column: int) -> list[str]:
        """A column without the marks that are no part of a phrase.

        Those are a spreadsheet's guard against formulas, and tags as in "red-j tape-n".
        """
        cells = [re.sub(r"^'(?=[-=+@])", "", row[column]) for row in self.rows]
        if mostly([bool(_TAGGED.fullmatch(cell[:300])) for cell in cells]):
            return [re.sub(r"-[nvj](?!\S)", "", cell) for cell in cells]
        return cells

    def label(self, column: int) -> str:
        """A column as a message names it."""
        title = self.header[column] if self.header else ""
        return repr(title) if title else f"column {column + 1}"

    def headed(self, names: Collection[str]) -> list[int]:
        """The columns whose header's `key` is among the names."""
        cells = self.header.cells if self.header else ()
        return [column for column, cell in enumerate(cells) if key(cell) in names]

    def find(self, column: Column, option: str) -> int:
        """The place of a column that the user named with an option."""
        cells = self.header.cells if self.header else ()
        found = [i for i, cell in enumerate(cells) if cell == column]
        found = found or self.headed({key(str(column))} - {""})
        if isinstance(column, int) or (not found and column.isdecimal()):
            found = [int(column) - 1] if 1 <= int(column) <= self.width else []
        if len(found) != 1:
            raise InputError(
                f"{self.name} has {len(found) or 'no'} column{'s' if found else ''} {column!r}. "
                f"It has {self.listing(range(self.width))}: give {option} a name or a number."
            )
        return found[0]

    def listing(self, columns: Sequence[int]) -> str:
        """Columns with a sample of each, for a message."""
        return ", ".join(
            f"{self.label(i)} ({next((row[i] for row in self.rows if row[i]), '')[:30]!r}, ...)"
            for i in columns[:15]
        )


def read_phrases(
    source: Source,
    *,
    name: str | None = None,
    column: Column | None = None,
    sheet: str | None = None,
) -> list[str]:
    """The phrases of a list or table, in order: from a path, or from a file's bytes.

    `name` is what messages call the file. `column` (the option `--column`) and `sheet`
    (`--sheet`) are needed only where the file leaves a doubt. Empty rows are passed over, but a
    row with only its phrase missing gives "", so results line up with the table's rows.
    Raises InputError.

    >>> read_phrases(b"Survey\\r\\n\\r\\nid;Phrase\\r\\n1;red tape\\r\\n2;\\r\\n3;hot dog\\r\\n")
    ['red tape', '', 'hot dog']
    """
    table = read_table(source, name=name, sheet=sheet, columns=[column])
    return table.phrases(phrase_column(table, column))


def read_table(
    source: Source,
    *,
    name: str | None = None,
    sheet: str | None = None,
    columns: Sequence[Column | None] = (),
    rated: bool = False,
) -> Table:
    """Read a file that has at least one row of data.

    `columns` are those that the user named, which help to find the header. With `rated`, the
    file is known to hold numbers beside the phrases.
    """
    name = name or ("the file" if isinstance(source, bytes) else Path(source).name)
    data = source if isinstance(source, bytes) else _read_bytes(Path(source))
    named = {key(c) for c in columns if isinstance(c, str) and not c.isdecimal()} - {""}
    if ZIP.opens(data):
        rows = _choose_sheet(sheets.workbook_sheets(data, name), sheet, named, name)
        separator = None
    elif sheet is not None:
        raise InputError(f"{name} is not a workbook, so it has no sheets: leave out --sheet.")
    else:
        require_text(data, name)
        rows, separator = _split_text(decode(data, name=name).text, named, rated, name)
    if any(len(row.cells) > sheets.MAX_COLUMNS for row in rows):
        raise InputError(f"{name} has over {sheets.MAX_COLUMNS} columns. Give each phrase a row.")
    table = _tidy(name, rows, named)
    if not table.rows:
        raise InputError(f"{name} holds no phrases. Put one on each line.")
    if separator and separator != "\t":
        _check_widths(table, separator)
    return table


def phrase_column(table: Table, column: Column | None) -> int:
    """The place of the phrases: as named, else by header, else the one column that has any."""
    place = _likely_phrases(table) if column is None else table.find(column, "--column")
    if not any(row[place] for row in table.rows):
        raise InputError(
            f"{table.name}: {table.label(place)} is empty. Choose another with --column."
        )
    return place


def _likely_phrases(table: Table) -> int:
    everything = range(table.width)
    texts = [i for i in everything if any(headers.is_text(row[i]) for row in table.rows)]
    phrases = [
        i for i in texts if mostly([headers.is_phrase(row[i]) for row in table.rows if row[i]])
    ]
    # A column of figures is no list of phrases for having a title.
    texts = [i for i in texts if not mostly([number(row[i]) is not None for row in table.rows])]
    vague = [i for i in table.headed(headers.VAGUE_HEADERS) if i in phrases]
    found = table.headed(headers.PHRASE_HEADERS) or vague or phrases or texts
    if len(found) > 1:  # As where `phrase` holds the phrases, and `idiom` holds yes or no.
        found = [i for i in found if i in phrases] or found
    if not found:
        raise InputError(f"{table.name} holds no phrases, only {table.listing(everything)}.")
    if len(found) > 1:
        whole = "" if table.header else ", or add the header 'phrase' to take each line whole"
        raise InputError(
            f"{table.name}: the phrases could be in {table.listing(found)}. "
            f"Choose one with --column{whole}."
        )
    return found[0]


def _read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Name a readable file.") from error


def _choose_sheet(
    book: dict[str, list[Row]], sheet: str | None, named: set[str], name: str
) -> list[Row]:
    if sheet is not None:
        found = [title for title in book if title.casefold() == sheet.casefold()]
    else:
        found = [title for title in book if headers.known_header(book[title], named) is not None]
        found = found or [title for title in book if numeric_columns(book[title])] or list(book)
    if len(found) != 1 and book:
        titles = ", ".join(map(repr, book))
        raise InputError(f"{name} has data on the sheets {titles}. Choose one with --sheet.")
    return book[found[0]] if book else []


def _split_text(text: str, named: set[str], rated: bool, name: str) -> tuple[list[Row], str | None]:
    lines = sheets.text_lines(text, name)
    if (rows := sheets.json_rows("".join(lines), name)) is not None:
        return rows, None
    if (hint := _SEPARATOR_HINT.fullmatch(lines[0])) and hint[1] in sheets.SEPARATORS:
        return sheets.split_lines(["\n", *lines[1:]], hint[1]), hint[1]
    separator = _separator(lines[:_SAMPLE_LINES], named, rated)
    return _split(lines, separator, named), separator


def _separator(lines: list[str], named: set[str], rated: bool) -> str | None:
    """The separator that makes the best table of these lines; None for a plain list."""
    whole = sheets.split_lines(lines, None)
    is_list = headers.known_header(whole, named) is not None and not rated
    readings = []
    # Spaces go before the comma, or "red tape 0,5" would be "red tape 0" and 5.
    for separator in [*sheets.SEPARATORS[:-1], sheets.SPACES, ","]:
        if not any(separator in line for line in lines):
            continue
        rows = _split(lines, separator, named)
        top = headers.known_header(rows, named)
        headed = top is not None and len(rows[top].cells) > 1
        body = [row for row in rows[0 if top is None else top + 1 :] if not headers.is_comment(row)]
        numbers = bool(numeric_columns([row for row in body if len(row.cells) > 1]))
        # Empty cells count: a spreadsheet pads a single column with separators.
        cut = [len(row.cells) > 1 or lines[row.line - 1][-2:-1] == separator for row in body]
        if separator == sheets.SPACES:
            clean = mostly([not set(row[0]) & set(sheets.SEPARATORS) for row in body])
            fits = numbers and clean and (headed or rated) and mostly(cut)
        elif is_list and not numbers and any(len(row.cells) > 1 for row in body):
            fits = headed
        else:
            fits = headed or mostly(cut) or (any(cut) and (rated or separator == "\t"))
        if fits:
            readings.append(((headed, mostly(cut), numbers), separator))
    return max(readings, key=lambda reading: reading[0])[1] if readings else None


def _split(lines: list[str], separator: str | None, named: set[str]) -> list[Row]:
    rows = sheets.split_lines(lines, separator)
    if separator == sheets.SPACES:
        # Only the row below shows that a line of words is a header and not one phrase.
        for i, (row, below) in enumerate(pairwise(rows[: headers.MAX_TITLE_ROWS])):
            words = tuple(row[0].split())
            known = (
                key(words[0] if words else "")
                in headers.PHRASE_HEADERS | headers.VAGUE_HEADERS | named
            )
            if len(row.cells) == 1 and known and len(words) == len(below.cells):
                rows[i] = Row(row.line, words)
                break
    return rows


def _tidy(name: str, rows: list[Row], named: set[str]) -> Table:
    top = headers.find_header(rows, named)
    if top is None:
        header, start = None, headers.count_titles(rows)
    else:
        header, start = rows[top], top + 1
    skipped = [row for row in rows[:start] if row is not header]
    body = rows[start:]
    if header and skipped and headers.is_data(skipped[-1], header, body):
        raise InputError(
            f"{name}, line {header.line}: this looks like the header, yet line "
            f"{skipped[-1].line} above it looks like data. Move the header to the top."
        )
    repeated = {header.cells} if header else set()
    extra = {row for row in body if headers.is_comment(row) or row.cells in repeated}
    if len(body) > 1 and headers.is_total(body[-1]):
        extra.add(body[-1])
    if header and body and headers.is_units(body[0]) and numeric_columns(body):
        extra.add(body[0])
    skipped += [row for row in body if row in extra]
    body = [row for row in body if row not in extra]
    if header and body and headers.has_row_names(header, body):
        header = Row(header.line, ("", *header.cells))
    return Table(name, header, body, skipped)


def _check_widths(table: Table, separator: str) -> None:
    """Refuse a row whose cells have shifted, as they do at an unquoted separator."""
    numeric = numeric_columns(table.rows)
    if table.header:
        width = len(table.header.cells)
    else:
        counts = Counter(len(row.cells) for row in table.rows)
        width = min(counts, key=lambda size: (-counts[size], size))
    for row in table.rows:
        if separator == sheets.SPACES and 1 < len(row.cells) < width:
            raise InputError(
                f"{table.name}, line {row.line}: {len(row.cells)} values, but the table has "
                f"{width} columns, and spaces cannot show which is empty. Mend or delete the line."
            )
        shifted = table.header or any(row[i] and number(row[i]) is None for i in numeric)
        if len(row.cells) > width and (shifted or (numeric and row[width].isdecimal())):
            raise InputError(
                f"{table.name}, line {row.line}: {len(row.cells)} cells, but the table has "
                f"{width} column{'s' * (width > 1)}. Name every column in the header, and put "
                f"any cell that holds {separator!r} in double quotes."
            )
