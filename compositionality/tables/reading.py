"""Tables as people and spreadsheets save them: finds the sheet, the header and the phrases.

Where two readings remain, the error names both and the option that settles it.
"""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from pathlib import Path

from compositionality.errors import InputError
from compositionality.formats.decoding import decode
from compositionality.formats.not_text import ZIP, require_text
from compositionality.formats.tagged_text import from_tokens, tag_remover
from compositionality.formats.unpacking import unpacked
from compositionality.results import Notice
from compositionality.tables import headers, sheets
from compositionality.tables.headers import key
from compositionality.tables.sheets import Limits, Row, is_comment, mostly, number, numeric_columns
from compositionality.tables.words import PHRASE_HEADERS, SHEETS_OF_NOTES, VAGUE_HEADERS
from compositionality.tables.workbooks import workbook_sheets

Source = Path | str | bytes
Column = str | int
"""A column's header, or its number from 1."""

_TAGGED = re.compile(r"\S+-[nvj]( \S+-[nvj])+")
# The guard of a spreadsheet against formulas, and an item's bullet or number.
_LEADING_MARK = re.compile(
    r"'(?=[-=+@])|(?:[-*+•◦▪‣·–—]|\(?(?:\d{1,6}(?:\.\d+)*|[a-z])\)|\[\d+\]|\d{1,6}(?:\.\d+)*[.:]"
    r"|\d{1,6} [-–]) (?=\S)|\d{1,6}[.)](?=[^\W\d]{2})"
)


@dataclass(frozen=True)
class Table:
    """The data rows of a file, without titles, comments and empty rows."""

    name: str
    header: Row | None
    rows: list[Row]
    skipped: list[Row]
    """Titles, comments and totals."""
    sheet: str | None = None

    @property
    def width(self) -> int:
        return max(len(row.cells) for row in [*self.rows, self.header] if row)

    @property
    def notices(self) -> list[Notice]:
        """What a user should know of how the file was read."""
        lines = "; ".join(
            f"line {row.line}, {' '.join(row.cells).strip()[:40]!r}" for row in self.skipped[:5]
        )
        more = f"; and {len(self.skipped) - 5} more" * (len(self.skipped) > 5)
        message = f"Read as title, comment or total: {lines}{more}."
        return [Notice("skipped_lines", message)] if self.skipped else []

    def phrases(self, column: int) -> list[str]:
        """A column without the marks that are no part of a phrase.

        Those are a guard against formulas, bullets, numbering, and tags as in "red_JJ tape_NN".
        """
        cells = [row[column] for row in self.rows]
        cells = [cell[m.end() :] if (m := _LEADING_MARK.match(cell)) else cell for cell in cells]
        if cells[1:] and all(cell.startswith(f"{n} ") for n, cell in enumerate(cells, 1)):
            cells = [cell.partition(" ")[2] for cell in cells]
        sample = cells[:200]
        if mostly([" " in cell for cell in sample if cell]) and (
            untag := tag_remover(" ".join(sample))
        ):
            return [from_tokens(untag(cell)) for cell in cells]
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


def read_table(
    source: Source,
    *,
    name: str | None = None,
    sheet: str | None = None,
    columns: Sequence[Column | None] = (),
    rated: bool = False,
    max_rows: int | None = None,
) -> Table:
    """Read a file that has at least one row of data.

    `columns` are those that the user named, which help to find the header. With `rated`, the
    file is known to hold numbers beside the phrases. `max_rows` bounds the work.
    """
    name = name or ("the file" if isinstance(source, bytes) else Path(source).name)
    data = source if isinstance(source, bytes) else read_bytes(Path(source))
    if max_rows is None:  # A limit on the work is one on the bytes that came, too.
        data = unpacked(data, name)
    named = {key(c) for c in columns if isinstance(c, str) and not c.isdecimal()} - {""}
    limits, separator, blank = Limits(max_rows), None, None
    if ZIP.opens(data):
        book = workbook_sheets(data, name, limits)
        sheet = _choose_sheet(book, sheet, named, rated, name)
        rows = book.get(sheet or "", [])
    elif sheet is not None:
        raise InputError(f"{name} is not a workbook, so it has no sheets: leave out --sheet.")
    else:
        require_text(data, name)
        lines = sheets.text_lines(decode(data, name=name).text, name, limits)
        rows, separator = _split_text(lines, named, rated, name, limits)
        blank = {number for number, line in enumerate(lines, 1) if line == '""\n'}
    width = max((len(row.cells) for row in rows), default=0)
    limits.check(name, rows=len(rows), cells=len(rows) * width)
    if width > sheets.MAX_COLUMNS:
        raise InputError(f"{name} has over {sheets.MAX_COLUMNS} columns. Give each phrase a row.")
    table = _tidy(name, rows, named)
    if not table.rows:
        raise InputError(f"{name} holds no phrases. Put one on each line.")
    if separator and separator != "\t":
        _check_widths(table, separator)
    if all(row.filled == 1 for row in rows):
        table = _with_blank_cells(table, {row.line for row in rows}, blank, limits)
    return replace(table, sheet=sheet)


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
    vague = [i for i in table.headed(VAGUE_HEADERS) if i in phrases]
    short = [
        i
        for i in phrases
        if not mostly([headers.is_sentence(row[i]) for row in table.rows if row[i]])
    ]
    if short:  # Then a column of sentences under "Text" may well hold their examples.
        vague = [i for i in vague if i in short]
    found = table.headed(PHRASE_HEADERS) or vague or phrases or texts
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


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def _choose_sheet(
    book: dict[str, list[Row]], sheet: str | None, named: set[str], rated: bool, name: str
) -> str | None:
    """The sheet that was named, or else the only one that can be meant."""
    found = list(book)
    if sheet is not None:
        found = [title for title in book if title.casefold() == sheet.casefold()]
    elif len(book) > 1:
        tops = {title: book[title][: headers.MAX_TITLE_ROWS] for title in book}
        found = [t for t in book if any(named & set(map(key, row.cells)) for row in tops[t])]
        found = found or [t for t in book if _may_hold_phrases(t, book[t][:200], rated)]
    if len(found) != 1 and book:
        titles = ", ".join(map(repr, book))
        raise InputError(f"{name} has data on the sheets {titles}. Choose one with --sheet.")
    return found[0] if book else None


def _may_hold_phrases(title: str, rows: list[Row], rated: bool) -> bool:
    if headers.known_header(rows, set()) is not None:
        return True
    if key(title) in SHEETS_OF_NOTES or (rated and not numeric_columns(rows)):
        return False
    return any(headers.is_phrase(cell) for row in rows for cell in row.cells)


def _split_text(
    lines: list[str], named: set[str], rated: bool, name: str, limits: Limits
) -> tuple[list[Row], str | None]:
    if (rows := sheets.json_rows("".join(lines), name, limits)) is not None:
        return rows, None
    split = partial(_split, named=named)
    find_header = partial(headers.known_header, named=named)
    separator = sheets.find_separator(lines, find_header, split=split, spaces=True, rated=rated)
    hinted = sheets.hinted_separator(lines[0])
    return split(["\n", *lines[1:]] if hinted else lines, separator), separator


def _with_blank_cells(
    table: Table, used: set[int], blank: set[int] | None, limits: Limits
) -> Table:
    """In a single column, an empty row is a missing phrase. Text marks one as `""`."""
    lines = range((table.header or table.rows[0]).line, table.rows[-1].line)
    gaps = [line for line in lines if line not in used and (blank is None or line in blank)]
    limits.check(table.name, rows=len(gaps))
    rows = sorted([*table.rows, *(Row(line, ()) for line in gaps)], key=lambda row: row.line)
    return replace(table, rows=rows)


def _split(lines: list[str], separator: str | None, named: set[str]) -> list[Row]:
    rows = sheets.split_lines(lines, separator)
    if separator == sheets.SPACES:
        # Only the row below shows that a line of words is a header and not one phrase.
        for i, (row, below) in enumerate(pairwise(rows[: headers.MAX_TITLE_ROWS])):
            words = tuple(row[0].split())
            known = key(words[0] if words else "") in PHRASE_HEADERS | VAGUE_HEADERS | named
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
    extra = {row for row in body if is_comment(row) or row.cells in repeated}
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
