"""The phrases of a list or table, and the columns beside them."""

from dataclasses import dataclass

from compositionality.tables.reading import Column, Source, phrase_column, read_table


@dataclass(frozen=True)
class PhraseList:
    """A file's phrases, where they were found, and its rows, which line up with them."""

    phrases: list[str]
    column: int
    """The number of the column that was read, from 1."""
    column_name: str | None
    """Its header, if it has one."""
    sheet: str | None
    """The sheet that was read, if the file is a workbook."""
    header: list[str]
    """The header of every column; "" where there is none."""
    rows: list[list[str]]
    """All the cells of each phrase's row, as many as `header` has."""


def read_phrase_list(
    source: Source,
    *,
    name: str | None = None,
    column: Column | None = None,
    sheet: str | None = None,
    max_rows: int | None = None,
) -> PhraseList:
    r"""As `read_phrases`, with the column that was read and the file's other columns.

    >>> found = read_phrase_list(b"id;Phrase;Note\n7;red tape\n")
    >>> found.column, found.column_name, found.header, found.rows
    (2, 'Phrase', ['id', 'Phrase', 'Note'], [['7', 'red tape', '']])
    """
    table = read_table(source, name=name, sheet=sheet, columns=[column], max_rows=max_rows)
    place, columns = phrase_column(table, column), range(table.width)
    header = [table.header[i] if table.header else "" for i in columns]
    rows = [[row[i] for i in columns] for row in table.rows]
    return PhraseList(
        table.phrases(place), place + 1, header[place] or None, table.sheet, header, rows
    )


def read_phrases(
    source: Source,
    *,
    name: str | None = None,
    column: Column | None = None,
    sheet: str | None = None,
    max_rows: int | None = None,
) -> list[str]:
    r"""The phrases of a list or table, in order: from a path, or from a file's bytes.

    `name` is what messages call the file. `column` (the option `--column`) and `sheet`
    (`--sheet`) are needed only where the file leaves a doubt. Empty rows are passed over, but a
    row with only its phrase missing gives "", so results line up with the table's rows.
    `max_rows` bounds the work on a stranger's file: one that is far larger than that many rows
    need is a `TooLargeError` before it is parsed. Raises InputError.

    >>> read_phrases(b"Survey\r\n\r\nid;Phrase\r\n1;red tape\r\n2;\r\n3;hot dog\r\n")
    ['red tape', '', 'hot dog']
    """
    table = read_table(source, name=name, sheet=sheet, columns=[column], max_rows=max_rows)
    return table.phrases(phrase_column(table, column))
