"""Which separator a table has: the one step for phrase lists, gold files and corpora."""

import re
from collections.abc import Callable

from compositionality.tables.sheets import (
    SEPARATORS,
    SPACES,
    Row,
    is_comment,
    mostly,
    numeric_columns,
    split_lines,
)

_SAMPLE_LINES = 2000
_HINT = re.compile(rf'"?sep=([{SEPARATORS}])"?\s*', re.IGNORECASE)

Split = Callable[[list[str], str | None], list[Row]]


def hinted_separator(line: str) -> str | None:
    """The separator that Excel's first line `sep=;` names."""
    return hint[1] if (hint := _HINT.fullmatch(line)) else None


def find_separator(
    lines: list[str],
    find_header: Callable[[list[Row]], int | None],
    *,
    split: Split = split_lines,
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
