"""A user's file as rows of cells: text with any usual separator, or JSON."""

import csv
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from compositionality.errors import InputError
from compositionality.formats.decoding import uncoloured

SEPARATORS = "\t;|,"
"""Rarest in ordinary text first: where a semicolon and a comma both fit, the comma is decimal."""
SPACES = " "
MAX_CELLS = 5_000_000
MAX_COLUMNS = 1000
_LINES_IN_A_ROW = 30
_CELLS_A_ROW = 25
_SAMPLE_LINES = 2000

RESAVE = "Save it as CSV, plain text or .xlsx."
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?%?", re.IGNORECASE | re.ASCII)
_HINT = re.compile(rf'"?sep=([{SEPARATORS}])"?\s*', re.IGNORECASE)
_RULE = re.compile(r"[\s|:+]*[-=]{3}[-=\s|:+]*|```\w*")
# Comments, and the fence of a block that was copied from Markdown.
_BESIDE_JSON = re.compile(r"^ *(//|#|```).*", re.MULTILINE)
_JSON = re.compile(r'\s*(\{\s*"|\[\s*(["{\[]|\]\s*$))')
_JOINED_FILES = re.compile("(?<![^\n\r])\ufeff+")
_JSON_BELOW = re.compile(r'^(\[\s*)?\{\s*"[^"\n]*" *:|^\[\s*"[^"\n]*",\s*"', re.MULTILINE)


class TooLargeError(InputError):
    """A table is past its `Limits`."""


@dataclass(frozen=True)
class Limits:
    """How large a table may be."""

    rows: int | None = None
    """About how many rows of data the caller takes; None for a user's own file."""

    @property
    def cells(self) -> int:
        return MAX_CELLS if self.rows is None else min(MAX_CELLS, _CELLS_A_ROW * (self.rows + 1000))

    def check(self, name: str, *, rows: int = 0, cells: int = 0) -> None:
        """There is room for titles and padding, so the caller still counts what it gets."""
        if self.rows is not None and rows > 2 * self.rows + 100:
            raise TooLargeError(f"{name} has over {self.rows:,} rows. Split it.")
        if self.rows is not None and cells > 2 * self.cells:
            raise TooLargeError(f"{name} has over {self.cells:,} cells. Split it.")


@dataclass(frozen=True)
class Row:
    """A row of a table."""

    line: int
    """Where an editor or a spreadsheet shows it, from 1."""
    cells: tuple[str, ...]
    """Trimmed, and without empty cells at the end."""
    raw: tuple[str, ...] = field(default=(), compare=False, repr=False)
    """The cells with their spaces as written, where any differs from `cells`."""

    def written(self, column: int) -> str:
        return self.raw[column] if column < len(self.raw) else self[column]

    def __getitem__(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))


def number(cell: str) -> float | None:
    """A cell's value if it is a number, however a person writes one.

    >>> number("0,5"), number("\u22122"), number("75 %"), number("nan")
    (0.5, -2.0, 0.75, None)
    """
    if len(cell) > 40:
        return None
    text = unicodedata.normalize("NFKC", cell).lstrip("'").replace("\u2212", "-").replace(" %", "%")
    if not _NUMBER.fullmatch(text):
        return None
    value = float(text.rstrip("%").replace(",", ".")) / (100 if text.endswith("%") else 1)
    return value if abs(value) < 1e100 else None


def numeric_columns(rows: Sequence[Row]) -> list[int]:
    """The columns in which at least half of the rows have a number."""
    counts = Counter(
        i for row in rows for i, cell in enumerate(row.cells) if number(cell) is not None
    )
    return sorted(i for i, count in counts.items() if 2 * count >= len(rows))


def is_comment(row: Row) -> bool:
    """A hash alone heads a column of numbers, and "#1 fan" is a phrase."""
    return bool(re.match(r"#[# ]|//", row[0])) or row.cells == ("#",)


def mostly(flags: Sequence[bool]) -> bool:
    return 2 * sum(flags) > len(flags)


def text_lines(text: str, name: str, limits: Limits) -> list[str]:
    """The lines, with their ends made alike."""
    limits.check(name, cells=max(map(text.count, f"\n\r\u2028\u2029{SEPARATORS}")))
    text = _JOINED_FILES.sub("", uncoloured(text).rstrip("\x1a\0"))
    if _JSON.match(text):  # JSON's strings may hold these, and they end no line there.
        text = text.replace("\u2028", r"\u2028").replace("\u2029", r"\u2029")
    if control := re.search("[\0-\x08\x0e-\x1b]", text):
        line = text.count("\n", 0, control.start()) + 1
        raise InputError(
            f"{name}, line {line}: the control character {control[0]!r} is not text. {RESAVE}"
        )
    if re.match(r"\s*<(\?xml|!doctype|html|table)", text, re.IGNORECASE):
        raise InputError(f"{name} is HTML or XML. {RESAVE}")
    return [f"{line}\n" for line in re.split("\r{0,2}\n|[\r\u2028\u2029]", text)]


def split_lines(lines: list[str], separator: str | None) -> list[Row]:
    """Cut lines at a separator, as CSV is quoted. With None each line is one cell."""
    if separator == SPACES:
        return rows_of((i, _split_at_spaces(line)) for i, line in enumerate(lines, 1))
    records = []
    start = 0
    while start < len(lines):
        rest = (lines[i] for i in range(start, min(start + _LINES_IN_A_ROW, len(lines))))
        reader = csv.reader(rest, delimiter=separator or "\0", strict=True, skipinitialspace=True)
        try:
            cells, length = next(reader), reader.line_num
        except csv.Error:
            cells, length = _split_leniently(lines[start], separator), 1
        if length > 1 and _are_rows(lines[start : start + length], separator, len(cells)):
            cells, length = _split_leniently(lines[start], separator), 1
        records.append((start + 1, cells))
        start += length
    return rows_of(records)


def hinted_separator(line: str) -> str | None:
    """The separator that Excel's first line `sep=;` names."""
    return hint[1] if (hint := _HINT.fullmatch(line)) else None


def find_separator(
    lines: list[str],
    find_header: Callable[[list[Row]], int | None],
    *,
    split: Callable[[list[str], str | None], list[Row]] = split_lines,
    spaces: bool = False,
    rated: bool = False,
) -> str | None:
    r"""The separator that makes the best table of these lines; None for a single column.

    `find_header` gives the place of a header that the caller knows. With `spaces`, they too may
    part a text from its numbers. With `rated`, the table is known to hold numbers.

    >>> find_separator(["red tape;0,5\n", "hot dog;1,5\n"], lambda rows: None)
    ';'
    """
    lines = lines[:_SAMPLE_LINES]
    if lines and (hint := hinted_separator(lines[0])):
        return hint
    is_list = find_header(split(lines, None)) is not None and not rated
    readings = []
    # Spaces go before the comma, or "red tape 0,5" would be "red tape 0" and 5.
    for separator in [*SEPARATORS[:-1], *SPACES * spaces, ","]:
        if not any(separator in line for line in lines):
            continue
        rows = split(lines, separator)
        top = find_header(rows)
        headed = top is not None and len(rows[top].cells) > 1
        body = [row for row in rows[0 if top is None else top + 1 :] if not is_comment(row)]
        numbers = bool(numeric_columns([row for row in body if len(row.cells) > 1]))
        # Empty cells count: a spreadsheet pads a single column with separators.
        cut = [len(row.cells) > 1 or lines[row.line - 1][-2:-1] == separator for row in body]
        if separator == SPACES:
            clean = mostly([not set(row[0]) & set(SEPARATORS) for row in body])
            fits = numbers and clean and (headed or rated) and mostly(cut)
        elif is_list and not numbers and any(len(row.cells) > 1 for row in body):
            fits = headed
        else:
            fits = headed or mostly(cut) or (any(cut) and (rated or separator == "\t"))
        if fits:
            readings.append(
                ((headed, mostly(cut), separator == "\t" and mostly(cut), numbers), separator)
            )
    return max(readings, key=lambda reading: reading[0])[1] if readings else None


def json_rows(text: str, name: str, limits: Limits) -> list[Row] | None:
    """The rows of a JSON array, a request's body or JSON Lines; None for any other text."""
    text = _BESIDE_JSON.sub("", text)
    if not _JSON.match(text):
        if below := _JSON_BELOW.search(text[:2000]):
            line = text.count("\n", 0, below.start()) + 1
            raise InputError(f"{name}, line {line}: JSON starts here. Delete the lines above it.")
        return None
    try:
        try:
            items = json.loads(text)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise
            items = [json.loads(line) for line in text.split("\n") if line.strip()]
        json.dumps(items, ensure_ascii=False).encode()  # An escape may be half a character.
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} starts like JSON but is not valid. {RESAVE}") from error
    if isinstance(items, dict):
        listed = items.get("phrases", items.get("uses", items.get("results")))
        items = listed if isinstance(listed, list) else [items]
    if all(isinstance(item, dict) for item in items):
        keys = list(dict.fromkeys(key for item in items for key in item))
        if len(keys) * len(items) > limits.cells:
            raise TooLargeError(f"{name} has over {limits.cells:,} cells. Split it.")
        return rows_of(enumerate([keys, *([item.get(key) for key in keys] for item in items)]))
    return rows_of(enumerate((item if isinstance(item, list) else [item] for item in items), 1))


def rows_of(records: Iterable[tuple[int, Iterable[object]]]) -> list[Row]:
    """The row of each line's values, unless it is empty or a ruled line."""
    rows = []
    for line, values in records:
        raw = ["" if value is None else str(value) for value in values]
        cells = [" ".join(uncoloured(cell).replace("\ufeff", "").split()) for cell in raw]
        kept = () if raw == cells else tuple(raw)
        while cells and not cells[-1]:
            cells.pop()
        if cells and not _RULE.fullmatch(" ".join(cells)):
            rows.append(Row(line, tuple(cells), kept))
    return rows


def _are_rows(lines: list[str], separator: str | None, width: int) -> bool:
    """Whether lines that quotation marks join are each a row: then the marks are stray ones."""
    if separator and width > 1:
        return all(line.count(separator) >= width - 1 for line in lines)
    return len(lines) > 3


def _split_leniently(line: str, separator: str | None) -> list[str]:
    """Cut one line whose quoting is broken, so that the fault cannot swallow the next."""
    if separator is None:
        return [line]
    pattern = rf' *"((?:[^"]|"")*)" *[{separator}\n]|([^{separator}\n]*)[{separator}\n]'
    return [quoted.replace('""', '"') or bare for quoted, bare in re.findall(pattern, line)]


def _split_at_spaces(line: str) -> list[str]:
    """Cut aligned columns at their gaps, or else take the numbers off the line's end."""
    aligned = re.split("  +", line.strip())
    words = line.split()
    end = len(words)
    while end > 1 and number(words[end - 1]) is not None:
        end -= 1
    if end == len(words) or (len(aligned) > 1 and number(aligned[-1]) is not None):
        return aligned
    return [" ".join(words[:end]).strip('"'), *words[end:]]
