"""A corpus table's separator and header, and whether a text is a table at all."""

import csv
import re
import statistics
from collections import Counter
from dataclasses import dataclass
from functools import partial

from compositionality.tables.sheets import Row, find_separator, is_comment, mostly, split_lines
from indexer.readers.options import ReadOptions
from indexer.readers.records import has_text
from indexer.readers.text import nearly_all, sample_lines

SAMPLE_LINES = 50
ID_AND_TEXT = ("id", "text")

_TITLE_LINES = 20
_TITLE_CHARACTERS = 300
_LINE_CHARACTERS = 10_000
_SENTENCE_SPACES = 7
_FIRST_CELL = re.compile(r'"?([^\s,;|"]{1,100})"?[\t,;|]')
_NUMBERED = re.compile(r"[^\s\d]*+\d\S*+\t[^\t]++")


@dataclass(frozen=True)
class Layout:
    separator: str
    columns: tuple[str, ...]
    """Empty if nothing says which column holds the text."""
    skipped_lines: int = 0
    """The title rows and the header."""


def find_layout(lines: list[str], options: ReadOptions) -> Layout:
    """From a table's first lines. Without a header, columns go by number or are id and text."""
    short = [f"{line[:_LINE_CHARACTERS].rstrip(chr(13) + chr(10))}\n" for line in lines]
    find_header = partial(_find_header, options, _first_row_with_id(short))
    # Without a separator the table has one column, and its commas are text.
    separator = find_separator(short, find_header) or "\t"
    rows = split_lines(short, separator)
    if (top := find_header(rows)) is not None:
        cells = cells_of(short[rows[top].line - 1], separator)
        return Layout(separator, tuple(cell.strip("# \t\r\n") for cell in cells), rows[top].line)
    # Columns that go by number may be empty. Beside an id and a text, they are only padding.
    ends = "\r\n" if options.text_field else None
    filled = [line.rstrip(ends) for line in lines if line.strip() and not line.startswith("# ")]
    table = [
        line.split("\t") if separator == "\t" else cells_of(line, separator) for line in filled
    ]
    width = statistics.mode(map(len, table or [[]]))
    numbers = tuple(str(number) for number in range(1, width + 1))
    if options.text_field:
        return Layout(separator, numbers if has_text(numbers, options) else ())
    is_numbered = width == 2 and mostly([_is_id(cells[0]) for cells in table if cells])
    return Layout(separator, ID_AND_TEXT if is_numbered else ())


def is_table(head: str, options: ReadOptions) -> bool:
    """Whether one layout fits the whole sample. A line that looks like a header proves nothing."""
    lines = head.split("\n")
    if not any(map(str.strip, lines[:SAMPLE_LINES])):
        return False
    layout = find_layout(lines[:SAMPLE_LINES], options)
    separator, width = layout.separator, len(layout.columns)
    if width < 2:
        return False
    if layout.columns == ID_AND_TEXT and not layout.skipped_lines:
        filled = [line for line in sample_lines(head) if not line.startswith("# ")]
        numbered = [bool(_NUMBERED.fullmatch(line)) for line in filled]
        return nearly_all(numbered) or (len(numbered) > 2 and numbered.count(False) == 1)
    above, below = lines[: max(layout.skipped_lines - 1, 0)], lines[layout.skipped_lines :]
    titles = [row for row in split_lines(above, None) if not is_comment(row)]
    if sum(len(row[0].strip(separator)) for row in titles) > _TITLE_CHARACTERS:
        return False
    body = "\n".join(below)
    is_prose = separator in ",;" and not re.search(rf'{separator}(?![ \n]|$)|\d{separator}|"', body)
    if is_prose or (separator == "|" and re.match(r"[|: ]*---", body)):
        return False
    try:
        rows = csv.reader(below, delimiter=separator, skipinitialspace=True)
        quoted = [len(row) == width for row in rows if any(row)]
    except csv.Error:
        quoted = []
    plain = [line.count(separator) == width - 1 for line in below if line.strip()]
    return mostly(quoted) or (separator == "\t" and mostly(plain))


def cells_of(line: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return []


def _is_id(cell: str) -> bool:
    return " " not in cell.strip() and any(map(str.isdigit, cell))


def _first_row_with_id(lines: list[str]) -> int:
    """The number of the first line that opens with an id like those below. No header follows it."""
    cells = {n: found[1] for n, line in enumerate(lines, 1) if (found := _FIRST_CELL.match(line))}
    # Long ids are hashes, which have only their length in common.
    shapes = {
        n: len(cell) if len(cell) > 15 else re.sub(r"\d+", "0", cell)
        for n, cell in cells.items()
        if _is_id(cell)
    }
    if 2 * len(shapes) < len(cells) or not shapes:
        return len(lines) + 1
    usual = Counter(reversed(shapes.values())).most_common(1)[0][0]
    return next(n for n, shape in shapes.items() if shape == usual)


def _find_header(options: ReadOptions, first_data: int, rows: list[Row]) -> int | None:
    """The first row that names a text column. A title of one cell yields to a wider header."""
    wanted = (options.text_field or "").split(",")[0].strip()
    if wanted.isdecimal() and rows and int(wanted[:9]) <= max(len(row.cells) for row in rows):
        # It is a column's number, unless the header is numbers too, as a data frame's may be.
        is_header = wanted in rows[0].cells and "".join(rows[0].cells).isdecimal()
        return 0 if is_header else None
    lone = None
    for place, row in enumerate(rows):
        if row.line > _TITLE_LINES or (lone is not None and place > lone + 2):
            break
        if row.line >= first_data:
            # Rows with ids have two columns, which one word above them cannot head.
            return None if rows[place:] and len(row.cells) > 1 else lone
        if has_text([cell.strip("# ") for cell in row.cells], options):
            if any(_is_like_data(above, row) for above in rows[:place]):
                break
            if row.filled > 1:
                return place
            lone = place if lone is None else lone
    return lone


def _is_like_data(above: Row, header: Row) -> bool:
    is_sentence = above[len(header.cells) - 1].count(" ") >= _SENTENCE_SPACES
    return is_sentence and len(above.cells) == len(header.cells) and not is_comment(above)
