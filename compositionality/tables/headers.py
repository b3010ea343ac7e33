"""Tells a table's header, titles, comments and totals from its data."""

import re

from compositionality.tables import words
from compositionality.tables.sheets import Row, is_comment, mostly, number, numeric_columns
from compositionality.tables.words import PHRASE_HEADERS, VAGUE_HEADERS

_UNIT = re.compile(r"-?|\(.*\)|\[.*\]")
MAX_TITLE_ROWS = 30


def key(header: str) -> str:
    """A header without its case, punctuation and bracketed remarks.

    >>> key("Mean_Rating (0-5)")
    'meanrating'
    """
    return re.sub(r"\(.*\)|\[.*\]|[\W_]", "", header[:200].casefold())


def find_header(rows: list[Row], named: set[str]) -> int | None:
    """The place of the header, whatever it calls the columns."""
    top = known_header(rows, named)
    if top is None or rows[top].filled == 1:
        for i, row in enumerate(rows[:MAX_TITLE_ROWS]):
            if row.filled > 1 and not is_comment(row):
                if _stands_out(row, rows[i + 1 :]):
                    top = i
                break
    return top


def known_header(rows: list[Row], named: set[str]) -> int | None:
    """The place of the first row that names a column as we or the user would."""
    lone = None
    for i, row in enumerate(rows[:MAX_TITLE_ROWS]):
        keys = set(map(key, row.cells))
        sure = keys & (PHRASE_HEADERS | named)
        if not (sure or keys & VAGUE_HEADERS):
            continue
        if row.filled > 1:
            below = rows[i + 1 :]
            if not keys & named and _is_labelled_phrase(row, below):
                continue
            certain = keys & {words.PHRASE, *named}
            plain = all(number(cell) is None for cell in row.cells)
            if (certain and plain) or ((certain or plain) and (i == 0 or _stands_out(row, below))):
                return i
        elif lone is None and (i == 0 or (sure and _follows_title(rows, i, named))):
            lone = i
    return lone


def count_titles(rows: list[Row]) -> int:
    """How many rows open a table without a header. In a plain list every row is a phrase."""
    start = next((i for i, row in enumerate(rows) if row.filled > 1 and not is_comment(row)), 0)
    if not start or not mostly([row.filled > 1 for row in rows[start:]]):
        return 0
    last = rows[start - 1]
    text = max(last.cells, key=len)
    capitals = any(cell[:1].isupper() for row in rows[start:] for cell in row.cells)
    unlike = re.search(r"[\d:#]", text) or (text[0].isupper() and not capitals)
    return start if unlike or rows[start].line > last.line + 1 else 0


def is_data(row: Row, header: Row, body: list[Row]) -> bool:
    """Whether the row above a header is like those below, as after sorting a whole sheet."""
    numeric = numeric_columns(body)
    alike = row.filled == header.filled > 1 and all(number(row[i]) is not None for i in numeric)
    return bool(numeric) and alike and row.line + 1 == header.line and not row[0].endswith(":")


def is_total(row: Row) -> bool:
    texts = [key(cell) for cell in row.cells if cell and number(cell) is None]
    return row.filled > 1 and len(texts) == 1 and texts[0] in words.TOTALS


def is_units(row: Row) -> bool:
    """Whether a row has only the dashes and bracketed remarks that stand under a header."""
    return all(map(_UNIT.fullmatch, row.cells))


def has_row_names(header: Row, body: list[Row]) -> bool:
    """R writes a number before each row, and no header above them."""
    return all(len(row.cells) == len(header.cells) + 1 and row[0].isdecimal() for row in body)


def is_text(cell: str) -> bool:
    return number(cell) is None and any(map(str.isalpha, cell))


def is_phrase(cell: str) -> bool:
    return re.search(r"[^\W\d_].*?[ _-].*[^\W\d_]", cell[:300]) is not None


def is_sentence(cell: str) -> bool:
    """Whether a cell reads more like an example or a remark than like a phrase."""
    return cell.count(" ") >= (2 if cell.rstrip("\"'”’").endswith((".", "!", "?")) else 8)


def _follows_title(rows: list[Row], place: int, named: set[str]) -> bool:
    """Whether a lone word heads a list. Below phrases it is an entry, or heads a section."""
    row, above = rows[place], rows[:place]
    set_off = row.line > above[-1].line + 1 or key(row.cells[-1]) in {words.PHRASE, *named}
    titles = all(other.filled == 1 and not other.cells[-1][0].islower() for other in above)
    return set_off and titles and place <= 3 and place + 1 < len(rows) and not is_comment(row)


def _is_labelled_phrase(row: Row, below: list[Row]) -> bool:
    """Whether a row such as "red tape, idiom" is data: the phrases stand in another column."""
    phrases = [
        i
        for i in range(len(row.cells))
        if mostly([is_phrase(other[i]) for other in below[:200] if other[i]])
    ]
    titled = any(key(row[i]) in PHRASE_HEADERS | VAGUE_HEADERS for i in phrases)
    return not titled and any(" " in row[i] for i in phrases)


def _stands_out(row: Row, below: list[Row]) -> bool:
    """Whether a row has words above numbers, or labels above phrases, as headers do."""
    below = [other for other in below[:200] if other.filled > 1]
    if numeric := numeric_columns(below):
        texts = [cell for i, cell in enumerate(row.cells) if i not in numeric]
        wordy = any(" " in cell and key(cell) not in PHRASE_HEADERS for cell in texts)
        worded = [i for i in numeric if _is_title(row[i], beside_phrase=wordy)]
        return 2 * len(worded) >= len([i for i in numeric if row[i]]) > 0
    titled = any(
        key(cell) in words.OTHER_HEADERS and all(key(other[i]) != key(cell) for other in below)
        for i, cell in enumerate(row.cells)
    )
    return bool(below) and (titled or not any(map(is_phrase, row.cells)))


def _is_title(cell: str, *, beside_phrase: bool) -> bool:
    """Whether a cell atop a column of numbers is its title, and not a mistyped number."""
    if not is_text(cell) or cell[0] == "#" or words.MISSING_VALUE.fullmatch(key(cell)):
        return False
    if words.FIGURE_HEADER.search(key(cell)) or not beside_phrase:
        return True
    return cell[0].isupper() and not re.search(r"\d", cell)
