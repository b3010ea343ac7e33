"""Human ratings of phrases: any phrase-and-score table, and three sets as they were published."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from compositionality.errors import InputError
from compositionality.results import Notice
from compositionality.tables.headers import key
from compositionality.tables.reading import Column, Source, Table, phrase_column, read_table
from compositionality.tables.sheets import Row, number, numeric_columns
from compositionality.tables.uses import Higher, check_higher
from compositionality.tables.words import NO_RATING_HEADER, RATING_HEADER, REVERSED_HEADER

_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_REDDY_MEAN = "cpdmean"


@dataclass(frozen=True)
class Rated:
    """One row of a gold file."""

    line: int
    phrase: str
    rating: float
    """As in the file; the mean, where it has a column for each rater."""


@dataclass(frozen=True)
class Gold:
    """A set of rated phrases."""

    rows: tuple[Rated, ...]
    higher: Higher = "literal"
    """What a higher rating means in the file."""
    description: str = "ratings"
    """The file's name, and how it was read."""
    warnings: tuple[Notice, ...] = ()

    @property
    def phrases(self) -> list[str]:
        """Each row's phrase, in the file's order."""
        return [row.phrase for row in self.rows]

    @property
    def ratings(self) -> list[float]:
        """Higher always means more literal: a reversed scale is mirrored within its range."""
        ratings = [row.rating for row in self.rows]
        if self.higher == "literal":
            return ratings
        ends = min(ratings) + max(ratings)
        return [ends - rating for rating in ratings]


def read_gold(
    source: Source,
    *,
    name: str | None = None,
    column: Column | None = None,
    rating_column: Column | Sequence[Column] | None = None,
    higher: Higher | None = None,
    sheet: str | None = None,
) -> Gold:
    """Read ratings from a path, or from a file's bytes. Raises InputError.

    The layouts of Farahmand 2015, Reddy 2011 and Ramisch 2016 are told by content. The options
    are needed only where a file leaves a doubt, and messages call them by these names:

    - `column` (`--column`): the phrases' header, or the column's number from 1.
    - `rating_column` (`--rating-column`): likewise. Several are averaged.
    - `higher` (`--higher literal|idiomatic`): what a higher rating means. The default is
      `literal`, but `idiomatic` in Farahmand's layout.
    - `sheet` (`--sheet`): the sheet of a workbook.

    >>> gold = read_gold(b"phrase;rating\\nred tape;0,5\\nred car;4,75\\n")
    >>> gold.phrases, gold.ratings
    (['red tape', 'red car'], [0.5, 4.75])
    """
    check_higher(higher)
    asked = [rating_column] if isinstance(rating_column, str | int) else list(rating_column or ())
    table = read_table(source, name=name, sheet=sheet, columns=[column, *asked], rated=True)
    table = _unpack_reddy(table)
    place = phrase_column(table, column)
    layout, columns = _published_layout(table, place)
    if asked:
        columns = [table.find(choice, "--rating-column") for choice in asked]
    columns = columns or [_rating_column(table, place)]
    higher = higher or _direction(table, columns, layout)

    ratings = zip(*(_ratings(table, i) for i in columns), strict=True)
    rows = [
        Rated(row.line, phrase.replace("_", " "), fmean(values))
        for row, phrase, values in zip(table.rows, table.phrases(place), ratings, strict=True)
    ]
    labels = ", ".join(map(table.label, columns))
    description = (
        f"{table.name}{f' in the layout of {layout}' if layout else ''}: "
        f"phrases from {table.label(place)}, "
        f"ratings from {'the mean of ' * (len(columns) > 1)}{labels}; higher means {higher}"
    )
    return Gold(tuple(rows), higher, description, tuple(_warnings(table, rows)))


def _unpack_reddy(table: Table) -> Table:
    """Reddy's file has a tab after the phrase, but spaces between the figures."""
    cells = table.header.cells if table.header else ()
    packed = [i for i, cell in enumerate(cells) if " cpd_mean " in cell.lower()]
    if not table.header or not packed:
        return table

    def unpack(row: Row) -> Row:
        others = [row[i] for i in range(len(cells)) if i != packed[0]]
        return Row(row.line, (*others, *row[packed[0]].split()))

    unpacked = replace(table, header=unpack(table.header), rows=list(map(unpack, table.rows)))
    width = len(unpack(table.header).cells)
    for row in unpacked.rows:
        if len(row.cells) != width:
            raise InputError(
                f"{table.name}, line {row.line}: {len(row.cells)} values, but the header "
                f"names {width}. Mend or delete the line."
            )
    return unpacked


def _published_layout(table: Table, place: int) -> tuple[str | None, list[int]]:
    if columns := table.headed({_REDDY_MEAN}):
        return "Reddy 2011", columns[:1]
    if table.headed({"compoundlemma"}) and (columns := table.headed({"compositionality"})):
        return "Ramisch 2016", columns[:1]
    votes = [i for i in numeric_columns(table.rows) if i > place]
    binary = all(number(row[i]) in (0, 1, None) for row in table.rows for i in votes)
    if not table.header and len(votes) == 4 and binary:
        return "Farahmand 2015", votes
    return None, []


def _rating_column(table: Table, place: int) -> int:
    others = [i for i in range(table.width) if i != place]
    titles = {i: key(table.header[i]) if table.header else None for i in others}
    numeric = [i for i in numeric_columns(table.rows) if i != place]
    found = [i for i in others if RATING_HEADER.fullmatch(titles[i] or "")]
    found += [i for i in numeric if REVERSED_HEADER.search(titles[i] or "")]
    if len(found) > 1:
        found = [i for i in found if i in numeric] or found
    found = found or [i for i in numeric if _may_be_ratings(table, i, place)]
    if len(found) > 1:
        raise InputError(
            f"{table.name}: the ratings could be in {table.listing(found)}. "
            "Choose with --rating-column; repeat it to average several."
        )
    if not found:
        raise InputError(
            f"{table.name} has no ratings, only {table.listing(range(table.width))}. "
            "Put a number beside each phrase, or choose a column with --rating-column."
        )
    return found[0]


def _may_be_ratings(table: Table, column: int, place: int) -> bool:
    if table.header:
        return not NO_RATING_HEADER.fullmatch(key(table.header[column]))
    cells = [row[column] for row in table.rows]
    numbering = any(cells == [str(first + i) for i in range(len(cells))] for first in (0, 1))
    return not (numbering and column < place)


def _direction(table: Table, columns: list[int], layout: str | None) -> Higher:
    if layout == "Farahmand 2015":
        return "idiomatic"
    for column in columns:
        title = table.header[column].lower() if table.header else ""
        if REVERSED_HEADER.search(re.sub(r"[\W_]", "", title)):
            raise InputError(
                f"{table.name}: the header {table.label(column)} suggests that a higher rating "
                "may mean more idiomatic. Say which with --higher idiomatic or --higher literal."
            )
    return "literal"


def _ratings(table: Table, column: int) -> list[float]:
    values = []
    for row in table.rows:
        value = number(row[column])
        if value is None:
            fault = f"{row[column][:40]!r}, not a number" if row[column] else "empty"
            raise InputError(
                f"{table.name}, line {row.line}: the rating in {table.label(column)} is {fault}. "
                "Give one number, or delete the line."
            )
        values.append(value)
    _check_marks(table, column)
    return values


def _check_marks(table: Table, column: int) -> None:
    """Refuse 1,234 or 1.234 where the rest of the column suggests that it means thousands."""
    cells = [row[column] for row in table.rows]
    decimal = {m for m in ".," for c in cells if m in c and not _THOUSANDS.fullmatch(c)}
    large = any(cell.isdecimal() and float(cell) > 100 for cell in cells)
    for row, cell in zip(table.rows, cells, strict=True):
        if _THOUSANDS.fullmatch(cell) and cell[-4] not in decimal and (decimal or large):
            raise InputError(
                f"{table.name}, line {row.line}: {cell!r} could be a fraction or thousands. "
                "Use one decimal mark in the column, and no thousands separator."
            )


def _warnings(table: Table, rows: list[Rated]) -> list[Notice]:
    warnings = table.notices
    counts = Counter(row.phrase.casefold() for row in rows if row.phrase)
    if repeated := [phrase for phrase, count in counts.items() if count > 1]:
        message = f"Phrases rated more than once: {len(repeated)}, first {repeated[0]!r}."
        warnings.append(Notice("repeated_phrases", f"{message} Every row counts."))
    return warnings
