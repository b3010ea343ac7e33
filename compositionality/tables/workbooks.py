"""Excel's workbooks as rows. A few kilobytes can stand for gigabytes, so each step is bounded."""

import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator
from datetime import datetime, time
from typing import IO, Any

from compositionality.errors import InputError
from compositionality.tables.sheets import RESAVE, Limits, Row, TooLargeError, rows_of

_TAGS_A_CELL = 6
_BYTES_A_CELL = 200
_CHARACTERS_A_CELL = 80
MAX_UNPACKED_BYTES = 100 << 20
MAX_CHARACTERS = 100_000_000
MAX_GRID_CELLS = 5_000_000
"""Empty ones too, between the first cell and the last that has a value or a style."""
# openpyxl makes an object of each tag in the other parts, which is many times slower.
_CELL_PARTS = re.compile(r"worksheets/[^/]+$|sharedstrings", re.IGNORECASE)
_MAX_OTHER_TAGS = 50_000
_FORMULA = re.compile(rb"</(?:\w{1,20}:)?f>")

_Cells = dict[tuple[str, int], tuple[Any, ...]]
"""The rows that have a value, by their sheet's title and their number."""


def workbook_sheets(data: bytes, name: str, limits: Limits) -> dict[str, list[Row]]:
    """The rows of each visible sheet that has any."""
    try:
        with warnings.catch_warnings(action="ignore"):  # openpyxl warns of styles it ignores.
            archive = _Archive(data, name, limits)
            cells = _cells(archive, data_only=True)
            if archive.has_formulas:
                cells = _with_formulas(cells, _cells(_Archive(data, name, limits), data_only=False))
    # openpyxl passes on whatever its zip and XML parsers raise, and wraps some of it.
    except Exception as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"{name} is a damaged workbook. {RESAVE}") from error
    sheets: dict[str, list[Row]] = {}
    for (title, line), values in cells.items():
        if rows := rows_of([(line, map(_shown, values))]):
            sheets.setdefault(title, []).extend(rows)
    return sheets


class _Archive(zipfile.ZipFile):
    """Measures each part when openpyxl asks for it, before any of it is parsed."""

    def __init__(self, data: bytes, name: str, limits: Limits) -> None:
        super().__init__(io.BytesIO(data))
        self.data, self.name, self.limits = data, name, limits
        self.has_formulas = False
        self._opened: Counter[str] = Counter()
        self._bytes = self._cell_tags = self._other_tags = 0
        if not any(member.startswith("xl/") for member in self.namelist()):
            raise InputError(f"{name} is a zip file but no .xlsx workbook. {RESAVE}")

    def open(self, name: Any, *arguments: Any, **keywords: Any) -> IO[bytes]:
        self._opened[name] += 1
        if self._opened[name] == 1:
            self._measure(name)
        elif self._opened[name] > 3:
            raise ValueError("several sheets share one part")
        return super().open(name)

    def too_large(self, what: str) -> TooLargeError:
        return TooLargeError(
            f"{self.name} {what}. Split it, or copy the phrases to a new workbook."
        )

    def _measure(self, part: str) -> None:
        self._bytes += self.getinfo(part).file_size
        most = min(MAX_UNPACKED_BYTES, (4 << 20) + _BYTES_A_CELL * self.limits.cells)
        if self._bytes > most:
            raise self.too_large(f"unpacks to over {most >> 20} MB")
        with super().open(part) as file:
            xml = file.read(most)
        if b"<!ENTITY" in xml[:100_000].replace(b"\0", b""):
            raise ValueError("no spreadsheet declares entities")
        tags = xml.count(b"<")
        if _CELL_PARTS.search(part):
            self._cell_tags += tags
            self.has_formulas = self.has_formulas or bool(_FORMULA.search(xml))
        elif tags > _MAX_OTHER_TAGS // 2 and part.endswith("styles.xml"):
            raise KeyError(part)  # As if it had none. They only tell a date from a number.
        else:
            self._other_tags += tags
        if self._cell_tags > _TAGS_A_CELL * self.limits.cells:
            raise self.too_large(f"has over {self.limits.cells:,} cells")
        if self._other_tags > _MAX_OTHER_TAGS:
            raise self.too_large("has too many sheets, names or charts")


def _cells(archive: _Archive, *, data_only: bool) -> _Cells:
    cells: _Cells = {}
    grid = filled = characters = 0
    limits = archive.limits
    most_characters = min(MAX_CHARACTERS, _CHARACTERS_A_CELL * limits.cells)
    for title, line, row in _grid(archive, data_only):
        grid += len(row) + 1
        if count := len(row) - row.count(None):
            filled += count
            # One stored string may stand in every cell.
            characters += sum(len(value) for value in row if isinstance(value, str))
            cells[title, line] = row
        if grid > MAX_GRID_CELLS or filled > limits.cells:
            raise archive.too_large(f"has over {limits.cells:,} cells")
        if characters > most_characters:
            raise archive.too_large(f"has over {most_characters:,} characters in its cells")
    return cells


def _grid(archive: _Archive, data_only: bool) -> Iterator[tuple[str, int, tuple[Any, ...]]]:
    from openpyxl.reader.excel import ExcelReader

    reader = ExcelReader(
        io.BytesIO(archive.data), read_only=True, data_only=data_only, keep_links=False
    )
    reader.archive = archive
    reader.read()
    for sheet in reader.wb.worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # Some writers state a wrong size, which would cut rows off.
            for line, row in enumerate(sheet.iter_rows(values_only=True), 1):
                yield sheet.title, line, row


def _with_formulas(values: _Cells, formulas: _Cells) -> _Cells:
    """A formula has no value until a spreadsheet has computed it; then its text is all there is."""
    return {
        place: tuple(
            b if a is None else a for a, b in zip(values.get(place, row), row, strict=True)
        )
        for place, row in formulas.items()
    }


def _shown(value: object) -> object:
    return value.date() if isinstance(value, datetime) and value.time() == time() else value
