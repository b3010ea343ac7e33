"""Tells a table's header, titles, comments and totals from its data."""

import re
from collections import Counter
from collections.abc import Sequence

from compositionality.formats.tables.sheets import Row, number

PHRASE_HEADERS = frozenset(
    {"phrase", "phrases", "expression", "expressions", "mwe", "mwes", "multiwordexpression"}
    | {"compound", "compounds", "compoundlemma", "nouncompound", "nc", "idiom", "idioms"}
    | {"collocation", "collocations", "bigram", "ngram"}
)
# These may as well head another column, so any of the above wins over them.
VAGUE_HEADERS = frozenset({"text", "term", "terms", "word", "words", "query", "item", "candidate"})
_FIGURE_HEADER = re.compile("scor|rat[ie]|mean|freq|count|comp|judg|literal|idiom|label|gold")
_MISSING = re.compile("na|nan|none|null|nil|inf|tbd|todo|unknown|missing")
_UNIT = re.compile(r"-?|\(.*\)|\[.*\]")
MAX_TITLE_ROWS = 30


def key(header: str) -> str:
    """A header without its case, punctuation and bracketed remarks.

    >>> key("Mean_Rating (0-5)")
    'meanrating'
    """
    return re.sub(r"\(.*\)|\[.*\]|[\W_]", "", header[:200].casefold())


def numeric_columns(rows: Sequence[Row]) -> list[int]:
    """The columns in which at least half of the rows have a number."""
    counts = Counter(
        i for row in rows for i, cell in enumerate(row.cells) if number(cell) is not None
    )
    return sorted(i for i, count in counts.items() if 2 * count >= len(rows))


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
            certain = keys & {"phrase", *named}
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


def is_comment(row: Row) -> bool:
    """A hash alone heads a column of numbers, and "#1 fan" is a phrase."""
    return bool(re.match(r"#[# ]|//", row[0])) or row.cells == ("#",)


def is_total(row: Row) -> bool:
    texts = [key(cell) for cell in row.cells if cell and number(cell) is None]
    return row.filled > 1 and texts in (["total"], ["sum"], ["mean"], ["average"])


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


def mostly(flags: Sequence[bool]) -> bool:
    return 2 * sum(flags) > len(flags)


def _follows_title(rows: list[Row], place: int, named: set[str]) -> bool:
    """Whether a lone word heads a list. Below phrases it is an entry, or heads a section."""
    row, above = rows[place], rows[:place]
    set_off = row.line > above[-1].line + 1 or key(row.cells[-1]) in {"phrase", *named}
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
    """Whether a row has words above numbers, or single words above phrases, as headers do."""
    below = [other for other in below[:200] if other.filled > 1]
    if numeric := numeric_columns(below):
        wordy = any(" " in cell for i, cell in enumerate(row.cells) if i not in numeric)
        worded = [i for i in numeric if _is_title(row[i], beside_phrase=wordy)]
        return 2 * len(worded) >= len([i for i in numeric if row[i]]) > 0
    return bool(below) and not any(map(is_phrase, row.cells))


def _is_title(cell: str, *, beside_phrase: bool) -> bool:
    """Whether a cell atop a column of numbers is its title, and not a mistyped number."""
    if not is_text(cell) or cell[0] == "#" or _MISSING.fullmatch(key(cell)):
        return False
    if _FIGURE_HEADER.search(key(cell)) or not beside_phrase:
        return True
    return cell[0].isupper() and not re.search(r"\d", cell)
